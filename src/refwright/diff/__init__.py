"""Compares the public API and its docs in two states of a project, such as a commit and the working tree.

Build a :class:`~refwright.diff.sides.Side` for each state and pass both to :func:`~refwright.diff.compare.compare`.
Python symbols, C++ declarations and operators all become an ``Item`` first, so one comparison serves all three.
Nothing here runs git or prints. A name that may come from code that was not read must not be reported as removed.
"""
