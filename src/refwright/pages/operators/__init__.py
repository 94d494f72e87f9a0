"""Entries for operators, and the pages that are generated from their schemas.

``layout`` makes the index and a page for each operator, from the entries of ``entries``. Nothing here knows the syntax
of a dialect.
"""
