"""Sphinx extensions: which are supported, and the markup of those that add some.

Start at :mod:`~refwright.pages.extensions.table`. Each extension that adds directives or roles is one file that ends in
an :class:`~refwright.pages.extensions.extension.Extension`. Nothing here imports or runs the extension itself.
"""
