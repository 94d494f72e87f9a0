"""Reads the declarations and doc comments of C, C++ and CUDA headers, with no compiler.

Start at :func:`~refwright.extract.cpp.headers.read_headers`. ``preprocessor`` gives a stream of tokens, ``scopes``
splits it into declarations, and ``declarators`` parses each with tree-sitter. No file outside the project may be
read. A header or declaration that cannot be read gives a diagnostic, and must not stop the rest.
"""
