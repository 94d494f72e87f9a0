"""A project's files, text that remembers where it came from, and diagnostics.

Start at :class:`refwright.source.files.Files`. Every fact about a project's files comes from there, so that the cache
learns what each result depends on. It hides refwright's own output, tells what lies outside the project, and decodes
text. This package is the lowest layer: it imports no other part of refwright and never runs a project's code. Only
``edits`` writes to a project's files.
"""
