"""What a project says about itself: refwright's settings, ``conf.py``, ``mkdocs.yml`` and its build files.

``settings`` reads what the user chose, and ``discovery`` finds what the user left open. The results are plain data for
the pipeline. None of the project's files is run, and nothing is written.
"""
