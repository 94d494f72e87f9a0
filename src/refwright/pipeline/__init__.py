"""The passes that take a checkout to a site, and the caching between them.

:mod:`refwright.pipeline.passes` lists them in order; read it first. The other modules each hold one pass, or one kind
of cached result. They only connect the packages that do the work, and print nothing.
"""
