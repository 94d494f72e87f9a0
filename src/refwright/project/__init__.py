"""Discovery, settings, the process pool, and the order in which the passes run."""
