"""The rules of ``check``, one to a file. Each has an ``ABOUT`` for the manual, and yields diagnostics.

Start at :mod:`~refwright.rules.catalogue`, which lists the rules and the functions that one may have. A rule never runs
the project's code and never writes a file: a fix is only a proposal. It does not report what it cannot know.
"""
