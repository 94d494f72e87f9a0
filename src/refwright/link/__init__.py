"""Joins what was read file by file: names, inheritance, which page shows what, and cross-references."""
