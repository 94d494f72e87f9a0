"""reStructuredText. docutils finds the structure, and the directives and roles are our own.

Start at :class:`~refwright.markup.rst.reader.RstReader`. No other package may import docutils. Nothing here may use its
global registries, through which one document could affect another or a directive could read a file.
"""
