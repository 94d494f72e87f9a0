"""Readers that turn reST, Markdown and docstring sections into the document tree."""
