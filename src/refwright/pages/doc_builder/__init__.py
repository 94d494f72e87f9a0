"""The parts of a doc-builder page that need the project: ``[[autodoc]]``, links and includes.

``table`` lists the directives that the reader in ``markup.doc_builder`` leaves, each with the function that expands
it. Names are settled here, so that the resolver meets only the references that every other tool makes.
"""
