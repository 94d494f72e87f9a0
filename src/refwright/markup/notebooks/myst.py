"""Notebooks in MyST Markdown: ``code-cell`` and ``raw-cell`` fences, and prose that ``+++`` may divide."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from refwright.model.notebook import Notebook, NotebookCell
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_FRONT_MATTER = lazy_regex(r"---+[ \t]*\n(.*?\n)---+[ \t]*(?:\n|\Z)", re.S)
_BOUNDARY = lazy_regex(
    r"^(?:(?P<indent> {0,3})(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+|:{3,}+(?= *\{)) *(?:\{(?P<name>[\w:-]+)\})?.*"
    r"|\+\+\+(?P<data>[ \t]*(?:\{.*)?))$\n?",
    re.M,
)
_OPTION_LINES = lazy_regex(r"(?::[\w-]+:(?:[ \t].*)?(?:\n|\Z))+")


def read_myst(text: Text) -> tuple[Notebook, list[Diagnostic]]:
    """The notebook, and the faults in its cells' options. The front matter is also left in the first cell."""
    faults: list[Diagnostic] = []
    front = _FRONT_MATTER.match(text.value)
    metadata = read_metadata(text.slice(*front.span(1)), faults) if front else {}
    cells = tuple(_cells(text, front.end() if front else 0, faults))
    return Notebook(cells, metadata), faults


def read_metadata(text: Text, faults: list[Diagnostic]) -> dict[str, Any]:
    """A table in YAML or JSON. If it is neither, it is empty and ``faults`` says so."""
    try:
        found = yaml.safe_load(text.value)
    except (yaml.YAMLError, ValueError) as error:
        message = f"this metadata is not valid YAML, and has no effect: {getattr(error, 'problem', error)}"
        faults.append(Diagnostic.of(text.position(0), Cause.MALFORMED_MARKUP, message))
        return {}
    return found if isinstance(found, dict) else {}


def _cells(text: Text, at: int, faults: list[Diagnostic]) -> Iterator[NotebookCell]:
    prose_start = 0
    prose_metadata: dict[str, Any] = {}
    while boundary := _BOUNDARY.search(text.value, at):
        body_end, at = _fence_end(text.value, boundary)
        is_cell = boundary["name"] in ("code-cell", "raw-cell") and not boundary["indent"]
        if boundary["fence"] and not is_cell:
            continue
        yield NotebookCell("markdown", text.slice(prose_start, boundary.start()), prose_metadata)
        prose_start, prose_metadata = at, {}
        if is_cell:
            source, metadata = _without_options(text.slice(boundary.end(), body_end), faults)
            yield NotebookCell("code" if boundary["name"] == "code-cell" else "raw", source, metadata)
        elif boundary["data"].strip():
            prose_metadata = read_metadata(text.slice(*boundary.span("data")), faults)
    yield NotebookCell("markdown", text.slice(prose_start), prose_metadata)


def _fence_end(written: str, opening: re.Match[str]) -> tuple[int, int]:
    """Where the closing fence starts and ends."""
    if not (fence := opening["fence"]):
        return opening.end(), opening.end()
    closing = re.compile(rf"^ {{0,3}}{fence}+[ \t]*$\n?", re.M).search(written, opening.end())
    return closing.span() if closing else (len(written), len(written))


def _without_options(body: Text, faults: list[Diagnostic]) -> tuple[Text, dict[str, Any]]:
    if block := _FRONT_MATTER.match(body.value):
        return body.slice(block.end()), read_metadata(body.slice(*block.span(1)), faults)
    if lines := _OPTION_LINES.match(body.value):
        options = Text.derived(re.sub(r"(?m)^:", "", lines[0]), body.position(0))
        return body.slice(lines.end()), read_metadata(options, faults)
    return body, {}
