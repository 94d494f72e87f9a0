"""Reads C, C++ and CUDA headers, with no compiler: a preprocessor, a splitter of declarations, and tree-sitter."""
