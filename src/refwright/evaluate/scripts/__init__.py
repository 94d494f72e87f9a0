"""Follows the scripts that configure a project's docs: ``conf.py``, its helpers and hooks, and gen-files scripts.

Start at :class:`~refwright.evaluate.scripts.sphinx.Conf` or :func:`~refwright.evaluate.scripts.gen_files.run_scripts`.
The docstring evaluator is extended in three layers: ``operations``, ``control`` and ``interpreter``. A script sees a
virtual ``disk``, an empty environment and no clock. None of its code is run, and nothing is written. Whatever bears on
the site and cannot be followed is a loss.
"""
