"""API documentation for machine-learning frameworks, read statically from the source.

The command line, its settings and its JSON are the stable interface. These modules are documented
for contributors and may change in any release.
"""

__version__ = "0.1.0"
