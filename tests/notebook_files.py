"""Notebooks and galleries for tests."""

import base64
import json

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
PICTURE = base64.b64encode(PNG).decode()
INDEX = "Home\n====\n\n.. toctree::\n   :glob:\n\n   *\n"


def prose(text, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True), **more}


def raw(text, **metadata):
    return {"cell_type": "raw", "metadata": metadata, "source": text}


def code(text, *outputs, **metadata):
    source = text.splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": 1, "metadata": metadata, "outputs": outputs, "source": source}


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def shown(forms, **metadata):
    return {"output_type": "display_data", "data": forms, "metadata": metadata}


def raised(name, message):
    traceback = ["\x1b[0;31m-----\x1b[0m", f"\x1b[0;31m{name}\x1b[0m: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}


def notebook(*cells, **metadata):
    """The file as Jupyter saves it."""
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def sphinx(extension, files, conf=""):
    """A project whose front page lists every other."""
    start = f"extensions = [{extension!r}]\nnb_execution_mode = 'off'\nnbsphinx_execute = 'never'\n"
    return {"docs/conf.py": start + conf, "docs/index.rst": INDEX} | {f"docs/{name}": files[name] for name in files}


def place_of(data, words):
    """The line and column at which some words stand in a file."""
    text = data.decode() if isinstance(data, bytes) else data
    before = text[: text.index(words)]
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
