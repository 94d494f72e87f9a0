"""The directives that need the project to mean anything, such as ``autoclass`` and ``include``.

Each is a function from the draft and the directive to finished nodes, and is named in ``table``. A directive that can
be read from its text alone, such as ``note``, belongs in ``markup.directives``.
"""
