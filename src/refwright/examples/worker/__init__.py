"""The scripts that run examples under the project's own interpreter.

``refwright_server.py`` imports the project once and forks for each job, ``refwright_runner.py`` runs a job of
examples, and ``refwright_cells.py`` one of cells. That interpreter may lack refwright, so they must need no more than
Python 3.9 and its standard library. Matplotlib, Plotly and IPython are used only where they are installed.
"""
