"""The scripts that run examples under the project's own interpreter.

``refwright_server.py`` imports the project once and forks for each job, and ``refwright_runner.py`` runs one job. That
interpreter may lack refwright, so they must need no more than Python 3.9 and its standard library.
"""
