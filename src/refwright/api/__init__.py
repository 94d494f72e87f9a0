"""What a name means: lookup through imports and base classes, and what is public.

Start at :class:`~refwright.api.lookup.Api` for Python, :class:`~refwright.api.cpp.lookup.CppApi` for headers and
:class:`~refwright.api.operators.catalogue.Catalogue` for operators. Each joins what ``extract`` read file by file.
Nothing here knows about pages or addresses. A lookup that cannot be answered says "unknown", and never guesses.
"""
