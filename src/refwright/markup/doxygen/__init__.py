"""Doxygen comments: Markdown with commands."""
