"""Runs the examples of the docs in other processes, and judges what they print.

:mod:`~refwright.examples.collect` finds them, and :class:`~refwright.examples.runner.Runner` runs them. C++ examples go
to :class:`~refwright.examples.compiler.Compiler`. The project's code is never imported into this process. Nothing here
writes to the project: :mod:`~refwright.examples.update` only proposes edits.
"""
