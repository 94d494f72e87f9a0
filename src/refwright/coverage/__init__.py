"""How much of the public API is described, published and shown by example."""
