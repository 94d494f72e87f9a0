"""The frozen data that the other packages exchange.

Start at :class:`~refwright.model.symbols.Symbol` for what the code declares, :mod:`~refwright.model.tree` for what the
docs say, and :class:`~refwright.model.pages.Page` for a finished page. These values are cached and sent between
processes, so they must be plain data. Nothing here reads a file or looks a name up.
"""
