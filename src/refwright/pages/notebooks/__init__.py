"""A notebook as a page, as myst-nb, nbsphinx or a plugin of MkDocs would show it.

Start at :func:`~refwright.pages.notebooks.page.notebook_page`. The tools differ in the dialect of their Markdown and in
what hides a cell, which ``tools`` knows. Nothing is run here: outputs come from the file, or from an earlier ``--run``.
"""
