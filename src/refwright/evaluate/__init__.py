"""Works out the docstrings that a project computes, by following its syntax tree within fixed limits.

None of the project's code is run: there is no ``eval``, ``exec`` or import. What the evaluator
cannot follow leaves a docstring marked as incomplete.
"""
