"""The scripts that run under the project's interpreter. They need Python 3.9 and its standard library, no more."""
