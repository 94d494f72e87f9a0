"""The sections of Google, NumPy and field-list docstrings.

Start at :func:`~refwright.markup.docstring.sections.read_sections`. The prose inside a section goes back to the reader
that called it, so the same sections work in reST and in Markdown. Nothing here sees the signature: ``pages`` and
``rules`` compare the two.
"""
