"""Directives, whether they are written in reST or in MyST.

Start at :func:`~refwright.markup.directives.dispatch.read_directive`. A directive that means the same on every page,
such as ``note``, becomes its final nodes here. One that needs the project, such as ``include``, is only split into its
parts, and ``pages.directives`` expands it. Nothing here may open a file.
"""
