"""What MkDocs' plugins and extensions do to a text before it is read as Markdown.

Start at :func:`~refwright.pages.preprocessing.steps.preprocessed`. Each step turns a mapped text into another, so that
a fault in an included file is still reported in that file. No step knows the structure of Markdown: they work inside
code fences too, as the originals do.
"""
