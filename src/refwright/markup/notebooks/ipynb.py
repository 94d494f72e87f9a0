"""Jupyter's JSON, in version 4 of its format."""

import base64
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from refwright.model.notebook import CellKind, Notebook, NotebookCell, table_in
from refwright.model.outputs import PICTURE_SUFFIXES, Display, Failure, Output, Stream
from refwright.source.files import Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_SOURCE_KEY = lazy_regex(r'"source"\s*:\s*')
_BETWEEN_STRINGS = r'"[^"]*+"?'
_CODE_POINT = "u[0-9a-fA-F]{4}"
_NOT_AS_WRITTEN = lazy_regex(rf"\\(r\\n|{_CODE_POINT}(?:\\{_CODE_POINT})*|.)(?:{_BETWEEN_STRINGS})?|{_BETWEEN_STRINGS}")
"""In a list of strings: an escape, the way from one string to the next, or both, as at the end of most lines."""
_DECODER = json.JSONDecoder(strict=False)
_SIGNS_OF_DAMAGE = {
    re.compile(r"\Aversion https://git-lfs"): "it is a pointer of Git LFS; run `git lfs pull`",
    re.compile(r"^<{7} ", re.M): "it has a merge conflict",
    re.compile(r"\A\s*\Z"): "it is empty",
}


class _Output(Struct):
    output_type: str
    name: str = "stdout"
    text: str | list[str] = ""
    data: dict[str, Any] = {}
    metadata: dict[str, Any] | None = None
    ename: str = ""
    evalue: Any = ""
    traceback: list[str] = []


class _Cell(Struct):
    cell_type: CellKind
    source: str | list[str] = ""
    metadata: dict[str, Any] | None = None
    outputs: list[_Output] | None = None
    attachments: dict[str, dict[str, Any]] | None = None


class _File(Struct):
    cells: list[_Cell]
    metadata: dict[str, Any] | None = None


def read_ipynb(text: Text) -> Notebook:
    """The notebook in a file's text.

    Raises:
        Unreadable: If it is not valid JSON, or not a notebook.
    """
    written = read_json(text)
    if isinstance(written, dict) and "worksheets" in written:
        message = "cannot read: it is in an old format of notebooks; save it with today's Jupyter"
        raise Unreadable(text.position(0), message)
    try:
        file = msgspec.convert(written, _File)
    except msgspec.ValidationError as error:
        raise Unreadable(text.position(0), f"cannot read: it is not a notebook: {error}") from error
    cells = (
        NotebookCell(
            kind=cell.cell_type,
            source=source,
            metadata=cell.metadata or {},
            outputs=tuple(map(_output, cell.outputs or ())),
            attachments={name: _display(forms, {}) for name, forms in (cell.attachments or {}).items()},
        )
        for cell, source in zip(file.cells, _sources(text, file.cells), strict=True)
    )
    return Notebook(tuple(cells), file.metadata or {})


def read_json(text: Text) -> Any:
    """The data in a file's text. As in Jupyter, it may have ``NaN``.

    Raises:
        Unreadable: With the place of the first fault.
    """
    try:
        return _DECODER.decode(text.value)
    except ValueError as error:
        causes = (cause for sign, cause in _SIGNS_OF_DAMAGE.items() if sign.search(text.value))
        cause = next(causes, getattr(error, "msg", str(error)).removesuffix(" at").removesuffix(" starting"))
        position = text.position(getattr(error, "pos", 0))
        raise Unreadable(position, f"cannot read: it is not valid JSON: {cause}") from error


def _sources(text: Text, cells: list[_Cell]) -> Iterator[Text]:
    """The source of each cell. The decoder gives no positions, so each is looked for after the one before."""
    end = 0
    for cell in cells:
        start, end = _find_source(text.value, cell.source, end)
        quote = text.value.find('"', start, end)
        written = text.slice(quote + 1, end) if quote >= 0 else text.slice(start, start)
        found = _NOT_AS_WRITTEN.finditer(written.value)
        yield written.substituted([(*match.span(), _unescaped(match[1]) if match[1] else "") for match in found])


def _find_source(written: str, source: str | list[str], start: int) -> tuple[int, int]:
    """Where the JSON for a source starts and ends. Metadata and outputs may have a key of the same name."""
    for key in _SOURCE_KEY.finditer(written, start):
        if written[key.start() - 1] != "\\":
            value, end = _DECODER.raw_decode(written, key.end())
            if value == source:
                return key.end(), end
    return start, start


@lru_cache(maxsize=256)
def _unescaped(after_backslash: str) -> str:
    return "\n" if after_backslash in (r"r\n", "r") else _joined(json.loads(f'"\\{after_backslash}"'))


def _joined(value: Any) -> str:
    """A string, which the file may have cut into lines. JSON can hold half of a character, and no page can."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "".join(value)
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    return text if text.isascii() else text.encode(errors="replace").decode()


def _output(output: _Output) -> Output:
    if output.output_type == "stream":
        return Stream(_joined(output.text), "stderr" if output.name == "stderr" else "stdout")
    if output.output_type == "error":
        return Failure(_joined(output.ename), _joined(output.evalue), _joined("\n".join(output.traceback)))
    return _display(output.data, output.metadata or {})


def _display(forms: dict[str, Any], metadata: dict[str, Any]) -> Display:
    texts, pictures = {}, {}
    for kind, value in forms.items():
        if kind in PICTURE_SUFFIXES and (data := _picture(_joined(value))):
            pictures[kind] = data
        elif not kind.startswith("application/papermill.record/"):  # What myst-nb's `glue` keeps and does not show.
            texts[kind] = _joined(value)
    widths = (table_in(metadata, kind).get("width") for kind in pictures)
    return Display(texts, pictures, next((width for width in widths if isinstance(width, int) and width > 0), 0))


def _picture(written: str) -> bytes:
    """Empty if it is damaged. SVG is saved as it is, except in an attachment."""
    if written.lstrip().startswith("<"):
        return written.encode()
    try:
        return base64.b64decode(written)
    except ValueError:
        return b""
