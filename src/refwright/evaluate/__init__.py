"""Works out the docstrings that a project computes, by following its syntax tree within fixed limits.

Start at :func:`~refwright.evaluate.computed.computed_docstrings`; :func:`~refwright.evaluate.attach.attach` puts its
results into the modules. The evaluator is built in three layers: ``expressions``, ``statements`` and ``bodies``.
None of the project's code may be run: there is no ``eval``, ``exec`` or import. What the evaluator
cannot follow leaves a docstring marked as incomplete.
"""
