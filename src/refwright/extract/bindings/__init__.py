"""Reads the Python modules, classes and functions that pybind11 and nanobind code defines.

Start at :func:`~refwright.extract.bindings.read.read_bindings`. It evaluates the ``def`` and ``class_`` calls with
``extract.registrations``, and never builds or imports the extension. Code that was not followed may add more names,
so a module from here must never claim that its list of members is complete.
"""
