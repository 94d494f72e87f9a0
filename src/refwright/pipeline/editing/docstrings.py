"""Compares every docstring of the edited project, as it will be at run time, with what was meant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.model.symbols import Symbol
from refwright.pipeline.editing.faults import Fault
from refwright.pipeline.project import Project
from refwright.source.diagnostics import Edit
from refwright.source.edits import Change, Span
from refwright.source.text import Text


class Holder(NamedTuple):
    """An object with a docstring, a doc comment or a description."""

    name: str
    text: Text | None
    is_complete: bool = True
    symbol: Symbol | None = None
    """None unless it is a Python object."""


class Docstrings:
    """All the docstrings of a project before it is edited."""

    def __init__(self, project: Project) -> None:
        self._before = _holders(project)
        self._keys_by_file: dict[str, list[str]] = defaultdict(list)
        for key, holder in self._before.items():
            for file in {segment.origin.file for segment in holder.text.segments} if holder.text else ():
                self._keys_by_file[file].append(key)
        self._spans: dict[Change, dict[str, list[Span]]] = {}

    def holders(self, change: Change) -> list[Holder]:
        """The objects whose docs have the text that a change is about. There are none for the text of a page."""
        return [self._before[key] for key in self._spans_of(change)]

    def faults(self, edited: Project, changes: Sequence[Change]) -> Iterator[Fault]:
        """One for each docstring that is not the old one with the replacements that were meant."""
        after = _holders(edited)
        changes_by_key = defaultdict(list)
        for change in changes:
            for key in self._spans_of(change):
                changes_by_key[key].append(change)
        for key in self._before | after:
            old, new, own = self._before.get(key), after.get(key), changes_by_key[key]
            meant = _value(old)
            for start, end, text in sorted((span for change in own for span in self._spans[change][key]), reverse=True):
                meant = meant[:start] + text + meant[end:]
            # The indentation that an edit is written with is that of the file, which the docstring has lost.
            if old and new and _value(new).split() == meant.split() and new.is_complete == old.is_complete:
                continue
            name = (self._before.get(key) or after[key]).name
            if own:
                yield Fault(f"the docs of {name} would not read as meant at run time", own)
            else:
                yield Fault(f"the docs of {name} would change too", ())

    def _spans_of(self, change: Change) -> dict[str, list[Span]]:
        """What a change is meant to replace in each docstring."""
        if change not in self._spans:
            self._spans[change] = {}
            for key in self._keys_by_file[change.file]:
                text = self._before[key].text
                if text and (spans := [span for edit in change.meant for span in _places(text, edit)]):
                    self._spans[change][key] = spans
        return self._spans[change]


def _holders(project: Project) -> dict[str, Holder]:
    """By a key that an edit of docs does not change."""
    holders = {
        f"python {symbol.id}": Holder(symbol.path, symbol.doc, symbol.doc_complete, symbol)
        for symbol in project.api.symbols()
        if symbol.doc or not symbol.doc_complete
    }
    holders |= {f"cpp {key}": Holder(symbol.name, symbol.doc) for key, symbol in project.cpp.symbols.items()}
    for name, versions in project.operators.versions.items():
        texts = (text for operator in versions for text in operator.docs)
        holders |= {f"operator {name} {number}": Holder(name, text) for number, text in enumerate(texts)}
    return holders


def _value(holder: Holder | None) -> str:
    return holder.text.value if holder and holder.text else ""


def _places(text: Text, edit: Edit) -> Iterator[Span]:
    """Where a docstring has the old text of an edit, and took it from the edit's position."""
    first, *rest = edit.old.split("\n")
    if first not in text.value:
        return
    old = r" *\n *".join([re.escape(first), *(re.escape(line.strip()) for line in rest)])
    for match in re.finditer(f"(?=({old}))", text.value):
        if text.position(match.start()) == edit.position:
            yield Span(match.start(1), match.end(1), edit.new)
