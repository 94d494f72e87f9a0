"""Reads registrations: the C++ calls that declare operators or bindings, such as ``OPERATOR_SCHEMA(Relu).SetDoc(...)``.

Start at :class:`~refwright.extract.registrations.run.Evaluation`. It interprets the statements that register something,
with the constants and helper functions they use, and hands each call to a ``Dialect`` from ``extract.operators`` or
``extract.bindings``. Nothing is compiled, and every evaluation is bounded. What is not understood must become
``Unknown``, never a guess.
"""
