"""Placing ordinary nodes on a page: headings, links, images, code blocks and footnotes.

Each function takes the draft and one parsed node, and returns the finished nodes. ``assemble`` chooses the function.
Directives are not here, but in ``directives``.
"""
