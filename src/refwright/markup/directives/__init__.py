"""The directives whose meaning is the same on every page, and the reading of all the others."""
