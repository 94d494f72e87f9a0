"""Frozen data that the other packages exchange: symbols, the document tree, pages and options."""
