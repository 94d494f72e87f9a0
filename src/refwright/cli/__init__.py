"""The command line: parses the arguments, prints the results, and chooses the exit status.

Start at :func:`~refwright.cli.main.main`, which goes through ``dispatch`` to the module of one command. The work itself
belongs in ``commands``, and the wording of results in ``render``. A command's modules are imported only when it runs,
because start-up is much of the time of a cached build.
"""
