"""Readers that turn source code into symbols without running it.

There is a subpackage for each kind of input: ``python`` for modules, ``cpp`` for headers, ``operators`` for operator
schemas and ``bindings`` for pybind11 and nanobind. The last two are built on ``registrations``. Each names its own
entry point. A reader records what the code says, with positions, and must not import or compile it. Resolving names
across modules and deciding what is public are left to ``api``.
"""
