"""Finds the names in a page's Python examples, so that they can link to their entries.

Start at :mod:`.page`. Only the text of the examples is read here, and never the API, so that a page does not depend on
what its examples use. :mod:`refwright.resolve.code_links` looks the names up once all pages are known.
"""
