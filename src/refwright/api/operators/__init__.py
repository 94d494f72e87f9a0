"""A project's operators, once their schemas are read.

``catalogue`` groups the versions of each operator and pairs it with Python functions. ``changes`` says how two
versions differ. Neither knows a dialect's syntax: that stays in ``extract.operators``.
"""
