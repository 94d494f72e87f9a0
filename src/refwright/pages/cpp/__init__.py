"""Entries for C++ symbols, and the pages that are generated from headers.

``layout`` decides which symbol gets a page, ``contents`` groups what a scope holds, and ``entries`` shows one symbol.
Breathe's directives use the same entries. Names are looked up by ``api.cpp``, and not here.
"""
