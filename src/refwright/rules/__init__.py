"""The rules of ``check``, one to a file. Each has an ``ABOUT`` for the manual, and a ``check`` that yields diagnostics.

Start at :func:`~refwright.rules.run.run_rules`; :mod:`~refwright.rules.catalogue` lists the rules. A rule never runs
the project's code and never writes a file: a fix is only a proposal. It does not report what it cannot know.
"""
