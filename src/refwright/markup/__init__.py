"""Readers that turn reST, Markdown, doc comments and docstring sections into the document tree.

Start at :func:`~refwright.markup.read.reader_for`, which gives the :class:`~refwright.markup.reader.Reader` of a
markup. A reader sees one text and a few settings, so its result can be cached by that text. It must not open a file or
look a name up. Whatever needs the project stays in the tree as a directive, role or reference, for ``pages`` to expand.
"""
