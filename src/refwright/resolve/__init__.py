"""What needs all the pages at once: addresses, navigation, cross-references and inventories.

An :class:`~refwright.resolve.index.Index` is made from the finished pages. With it, a
:class:`~refwright.resolve.references.Resolver` turns one page's references into links. Nothing here adds content to a
page, or writes HTML.
"""
