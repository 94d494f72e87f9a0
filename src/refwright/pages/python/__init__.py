"""Entries for Python objects, and the reference that is generated where no page shows them.

Autodoc, mkdocstrings and the generated layout all go through :func:`~refwright.pages.python.entries.make_entry`, so an
object looks the same however it was asked for. What a name means is asked of ``api``, and not worked out here.
"""
