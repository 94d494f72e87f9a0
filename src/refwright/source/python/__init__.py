"""Parses Python up to 3.14, whichever Python is running. Start at ``parsing``.

The running Python parses whatever it can, so that there is one kind of tree and errors have their usual words. Only
code that it refuses goes to ``newer``, which replaces each newer construct by an older one of the same size, and puts
the real nodes into the tree afterwards.
"""
