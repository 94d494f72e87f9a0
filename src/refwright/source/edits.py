"""Works out a file's contents after some edits of its docs, with every other byte as it was. Nothing is written."""

import ast
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from refwright.source.diagnostics import Edit
from refwright.source.files import CPP_SUFFIXES, PYTHON_SUFFIXES, Files, Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.python.parsing import parse_python
from refwright.source.skeleton import skeleton_of

_LINE_END = lazy_regex(r"\r\n|\r|\n")
_Escapes = tuple[dict[str, str], ...]
_STRING_ESCAPES: _Escapes = ({"\\": "\\\\"}, {}, {"\\": "\\\\", '"': '\\"', "'": "\\'"})
"""For a plain string, for a raw one, and for a plain one that a quote would end."""
_TEMPLATE_ESCAPES: _Escapes = ({}, {"{": "{{", "}": "}}"}, {"%": "%%"}, {"$": "$$"}, {"{": "{{", "}": "}}", "%": "%%"})
"""For no template, for ``format`` and f-strings, for ``%``, for ``string.Template``, and for two of those in turn."""


class Change(NamedTuple):
    """Edits of one file that are made together or not at all."""

    edits: tuple[Edit, ...]
    """The old text is as the file has it. The new lines are not yet escaped."""
    meant: tuple[Edit, ...]
    """The same edits as a reader of the docs sees them: without escapes, and without the file's indentation."""
    is_markup_only: bool = False
    """Whether the docs say the same afterwards, so that the change suits every object that shares the text."""

    @property
    def file(self) -> str:
        """The file's name."""
        return self.edits[0].position.file


class Refused(Exception):
    """A change cannot be made safely. The message tells the user why."""


class Span(NamedTuple):
    """A range of a file's characters, and what takes its place."""

    start: int
    end: int
    new: str

    def overlaps(self, other: "Span") -> bool:
        """Whether the two ranges share a character."""
        return self.start < other.end and other.start < self.end


class EditableFile:
    """One file, as it was when the project was read.

    Args:
        files: The state of the project from which the edits were worked out.
        name: The file's name.
        usual_encoding: That of the files which are not Python.

    Raises:
        Refused: If the file must not be written.
    """

    def __init__(self, files: Files, name: str, usual_encoding: str) -> None:
        files = files.without_overlay()
        self.name = name
        self.path = files.root / name
        try:
            self.data = files.read_bytes(name)
            if not files.is_own_file(name):
                raise Refused("the file is outside the project")
            if not self.path.stat().st_mode & 0o222 or not os.access(self.path, os.W_OK):
                raise Refused("the file is read-only")
            encoding = files.encoding(name, usual_encoding)
            self._encoding = "utf-8" if encoding.lower().replace("_", "-") == "utf-8-sig" else encoding
            self._text = self.data.decode(self._encoding)
            if self._text.encode(self._encoding) != self.data:
                raise Refused(f"{encoding} would not give the file's other bytes back")
        except (Unreadable, UnicodeError) as error:
            raise Refused(str(error)) from error
        except OSError as error:
            raise Refused(error.strerror) from error
        self._line_starts = [
            int(self._text.startswith("\ufeff")),
            *(end.end() for end in _LINE_END.finditer(self._text)),
        ]
        self._outline = self._outline_of(self._text)

    def spans(self, edits: Iterable[Edit]) -> list[Span]:
        """Where some edits apply. Their new text gets the line ends that the file has there.

        Raises:
            Refused: If the old text is not there, or the new text cannot be encoded.
        """
        return [self._span(edit) for edit in edits]

    def keeps_code(self, spans: Iterable[Span]) -> bool:
        """Whether only the insides of strings and comments would change."""
        return self._outline_of(self._spliced(spans)) == self._outline

    def edited(self, spans: Iterable[Span]) -> bytes:
        """The file's new contents."""
        return self._spliced(spans).encode(self._encoding)

    def _span(self, edit: Edit) -> Span:
        if edit.new.encode(self._encoding, "replace").decode(self._encoding) != edit.new:
            raise Refused(f"the new text cannot be written in {self._encoding}")
        pattern = re.compile(f"(?:{_LINE_END.pattern})".join(map(re.escape, edit.old.split("\n"))))
        line, column = edit.position.line, edit.position.column
        old = line <= len(self._line_starts) and pattern.match(self._text, self._line_starts[line - 1] + column - 1)
        if not old:
            raise Refused("the text is computed, and does not stand in the file as it is shown")
        ending = _LINE_END.search(self._text, old.start()) or _LINE_END.search(self._text)
        return Span(old.start(), old.end(), edit.new.replace("\n", ending[0] if ending else "\n"))

    def _spliced(self, spans: Iterable[Span]) -> str:
        text = self._text
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def _outline_of(self, text: str) -> str:
        if self.name.endswith(PYTHON_SUFFIXES):
            return code_outline(text)
        return _cpp_outline(text) if self.name.endswith(CPP_SUFFIXES) else ""


def spellings(edits: tuple[Edit, ...]) -> list[tuple[Edit, ...]]:
    """The ways in which a string literal may have to spell some edits, the likeliest first."""
    tables = [str.maketrans({**string, **template}) for template in _TEMPLATE_ESCAPES for string in _STRING_ESCAPES]
    return list(dict.fromkeys(tuple(_escaped(edit, table) for edit in edits) for table in tables))


def _escaped(edit: Edit, table: dict[int, str]) -> Edit:
    """Escapes the lines that are new. The others are already as the file needs them."""
    old_lines = edit.old.split("\n")
    lines = [line if line in old_lines else line.translate(table) for line in edit.new.split("\n")]
    return Edit(edit.position, edit.old, "\n".join(lines), edit.is_safe)


def _cpp_outline(code: str) -> str:
    return "".join(skeleton_of(code).split())


def code_outline(code: str, *, keeps_strings: bool = False) -> str:
    """The code without the content of its strings, or only of those that are docs. Empty if it does not parse."""
    try:
        tree = parse_python(code.removeprefix("\ufeff"))
        for node in ast.walk(tree):
            is_docstring = isinstance(node, ast.Expr)
            string = node.value if isinstance(node, ast.Expr) else node
            if isinstance(string, ast.Constant) and isinstance(string.value, str):
                is_docs = is_docstring or ">>> " in string.value
                string.value = string.value if keeps_strings and not is_docs else ""
        return ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
