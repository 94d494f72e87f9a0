"""Readers that turn source code into symbols without running it."""
