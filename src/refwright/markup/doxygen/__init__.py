"""Doxygen comments, which are Markdown with commands.

Start at :class:`~refwright.markup.doxygen.reader.DoxygenReader`. It is given a comment without its ``///`` or ``*``
marks. It turns whatever looks like a C++ name into a reference, and must not look any of them up.
"""
