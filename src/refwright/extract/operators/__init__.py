"""Reads operator schemas: those of Caffe2, ONNX, PyTorch and OneFlow, from C++ registrations and YAML files.

Start at :mod:`~refwright.extract.operators.read`. Each dialect has a module here, and a row in one of
the two tables in ``read``. Nothing is compiled or run. A schema that could be read only in part must be marked as
incomplete, so that no rule reports what was merely not understood.
"""
