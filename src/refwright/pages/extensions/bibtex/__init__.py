"""sphinxcontrib-bibtex: citations and bibliographies, which pybtex reads and formats.

Start at :mod:`~refwright.pages.extensions.bibtex.markup`. A page only marks its citations, since a bibliography lists
what any page cites. Nothing but ``works`` may import pybtex, and nothing imports ``works`` until a site has such marks.
"""
