"""Markdown: CommonMark, and the extensions of GitHub, MyST and MkDocs.

Start at :class:`~refwright.markup.markdown.reader.MarkdownReader`. markdown-it finds the structure, with the extra
rules in ``syntax``. Those rules only mark where a construct starts and ends, and must leave its meaning to the reader.
"""
