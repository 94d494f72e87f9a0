"""What a command needs from the machine: the cache, the worker pool, the output folder and an interpreter.

Each module stands alone, and the pipeline's :class:`~refwright.pipeline.context.Context` owns the cache and the pool.
Nothing here may change a result: a build with no cache and one process gives the same site.
"""
