"""The kinds of file that a page can be written in.

``table`` lists them by their suffix, and :func:`~refwright.pages.formats.table.file_page` picks one. A format only
turns a file into nodes. It does not decide which files are pages: the pipeline does.
"""
