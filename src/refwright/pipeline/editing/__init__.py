"""Makes the changes of ``check --fix`` and ``test --update``, each only once it is shown to do no harm.

Start at :func:`~refwright.pipeline.editing.trials.make_changes`. It reads the project again with the edits in memory,
and compares that with what was meant. Nothing here runs the project's code, or writes a file before that comparison.
What cannot be verified is refused, with a reason for the user.
"""
