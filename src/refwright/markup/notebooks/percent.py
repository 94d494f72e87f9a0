"""Notebooks that jupytext keeps as scripts: with ``# %%`` before each cell, or else with comments for prose."""

import re
from collections.abc import Iterator
from itertools import pairwise

from refwright.markup.notebooks.myst import read_metadata
from refwright.model.notebook import CellKind, Notebook, NotebookCell, table_in
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_HEADER = lazy_regex(r"(?:#!.*\n)?(?:#.*coding[:=].*\n)?(?:# ---\n((?:#.*\n)*?)# ---\n)?")
_MARKER = lazy_regex(r"^# ?%%(?:[ \t].*)?$\n?", re.M)
_KIND = lazy_regex(r"\[(markdown|md|raw)\]")
_TAGS = lazy_regex(r"\btags=\[([^\]]*)\]")
_QUOTED = lazy_regex(r"""\s*[rR]?('''|\"\"\")(.*)\1\s*""", re.S)
_COMMENTED_MAGIC = lazy_regex(r"^# (?=%{1,2}[a-zA-Z]|![a-zA-Z])", re.M)
_LIGHT_PART = lazy_regex(
    r"^# \+(?:[ \t].*)?\n(?P<code>(?:.*\n)*?)(?:# -$|(?=# \+(?:[ \t]|$))|\Z)"
    r"|(?:\A\n*|(?<=\n\n))(?P<prose>(?:#(?! \+(?:[ \t]|$)).*\n)++)(?=\n|\Z)",
    re.M,
)


def read_percent(text: Text) -> tuple[Notebook, list[Diagnostic]]:
    """The notebook, and any fault in its header."""
    faults: list[Diagnostic] = []
    header = _HEADER.match(text.value)
    assert header
    metadata = read_metadata(uncommented(text.slice(*header.span(1))), faults) if header[1] else {}
    body = Text.join([text.slice(header.end()), Text.derived("\n", text.position(len(text.value)))])
    cells = _marked_cells(body) if _MARKER.search(body.value) else _light_cells(body)
    return Notebook(tuple(cells), table_in(metadata, "jupyter")), faults


def uncommented(text: Text) -> Text:
    """Comments without their ``#``, and the one space after it."""
    return text.substituted((*mark.span(), "") for mark in re.finditer(r"(?m)^# ?", text.value))


def _marked_cells(text: Text) -> Iterator[NotebookCell]:
    markers = list(_MARKER.finditer(text.value))
    yield _cell("code", text.slice(0, markers[0].start()))
    for marker, following in pairwise([*markers, None]):
        assert marker
        source = text.slice(marker.end(), following.start() if following else None)
        kind: CellKind = "code"
        if named := _KIND.search(marker[0]):
            kind = "raw" if named[1] == "raw" else "markdown"
        yield _cell(kind, source, marker[0])


def _light_cells(text: Text) -> Iterator[NotebookCell]:
    done = 0
    for part in _LIGHT_PART.finditer(text.value):
        yield _cell("code", text.slice(done, part.start()))
        if part["prose"] and not _COMMENTED_MAGIC.match(part["prose"]):
            yield _cell("markdown", text.slice(*part.span("prose")))
        else:
            source = text.slice(*part.span("prose" if part["prose"] else "code"))
            yield _cell("code", source, part[0].partition("\n")[0])
        done = part.end()
    yield _cell("code", text.slice(done))


def _cell(kind: CellKind, source: Text, marker: str = "") -> NotebookCell:
    if kind == "code":
        source = source.substituted((*mark.span(), "") for mark in _COMMENTED_MAGIC.finditer(source.value))
    elif quoted := _QUOTED.fullmatch(source.value):
        source = source.slice(*quoted.span(2))
    else:
        source = uncommented(source)
    metadata: dict[str, object] = dict(re.findall(r'(\w+)="([^"]*)"', marker))
    if tags := _TAGS.search(marker):
        metadata["tags"] = re.findall(r"[\w-]+", tags[1])
    return NotebookCell(kind, source, metadata)
