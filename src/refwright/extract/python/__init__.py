"""Reads one Python file with ``ast``. Nothing here looks at another file."""
