"""Turns finished results into text: HTML, Markdown, JSON, SARIF and what a terminal shows.

Start at :class:`~refwright.render.shell.Shell` for a site's pages. The results of a command each have a module, such as
``findings``, ``changes`` and ``results``. Nothing here reads a project's files, prints, or decides what is wrong: it is
given resolved data, and returns text. A project's own words are escaped on their way into every format.
"""
