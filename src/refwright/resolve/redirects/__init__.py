"""Old addresses that forward to new ones.

Each way of asking for a redirect has a file, which turns the request into a
:class:`~refwright.resolve.redirects.request.Request`. Start at :mod:`~refwright.resolve.redirects.follow`, which checks
the requests of all of them and follows each to its end. Nothing here writes a file.
"""
