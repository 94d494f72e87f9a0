"""Cuts a notebook's file into cells, each of which still knows where it was written.

There is a reader for each kind of file: ``ipynb``, ``myst`` and ``percent``. They do not parse the Markdown in a cell,
and do not decide what is shown: that depends on the project's tool, and is done in :mod:`refwright.pages.notebooks`.
"""
