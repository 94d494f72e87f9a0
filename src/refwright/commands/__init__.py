"""What each command does, one file for each.

A command takes a :class:`~refwright.pipeline.context.Context` and plain values, runs the passes that it needs, and
returns data. Parsing arguments and printing are left to ``cli``.
"""
