"""The Markdown of Hugging Face's doc-builder, in pages and in docstrings.

Start at :class:`~refwright.markup.doc_builder.reader.DocBuilderReader`. ``syntax`` finds where the dialect's own markup
stands, ``tags`` takes a component such as ``<Tip>`` apart, and ``components`` says what each one shows. What needs the
project, such as ``[[autodoc]]`` or a link, becomes a directive that ``pages.doc_builder`` expands.
"""
