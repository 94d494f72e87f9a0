"""Reads one Python module with ``ast``: its definitions, docstrings, imports and ``__all__``.

Start at :func:`~refwright.extract.python.module.read_module`. Nothing here may import the module or look at any file
but its source and its stub, which is what lets each module be cached by itself. ``api`` follows the imports, and
``evaluate`` works out computed docstrings.
"""
