"""Works out the docstrings that a project computes, by following its syntax tree within fixed limits.

Start at :func:`~refwright.evaluate.computed.computed_docstrings`; :func:`~refwright.evaluate.attach.attach` puts its
results into the modules. ``triggers`` and ``made`` choose what is worth following. The evaluator is built in layers,
each a subclass of the one before: ``objects``, ``operators``, ``expressions``, ``statements``, ``calls``,
``definitions`` and ``bodies``. Its state is in ``program`` and ``world``, and the stand-ins for Python's own functions
are in ``introspection``, ``methods`` and ``standard``. It sees files only through ``reading``, which notes the
``pieces`` and ``scans`` that it used, so that ``moving`` can tell whether an edit matters.

None of the project's code may be run: there is no ``eval``, ``exec`` or import. What the evaluator cannot follow leaves
a docstring marked as incomplete.
"""
