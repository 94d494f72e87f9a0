"""The harm that reading the edited project would not show: text that is shared, or formatted out of sight."""

import re
from collections.abc import Sequence

from refwright.model.symbols import Symbol
from refwright.pipeline.editing.docstrings import Holder
from refwright.pipeline.editing.uses import Uses
from refwright.pipeline.project import Project
from refwright.source.edits import Change, Refused
from refwright.source.files import PYTHON_SUFFIXES
from refwright.source.lazy_regex import lazy_regex

_TEMPLATE_MARKS = lazy_regex(r"[{}%$]")
_JINJA_MARKS = lazy_regex(r"\{[{%#]")
_PLACEHOLDERS = (
    (re.compile(r"[{}]"), re.compile(r"(?<![\w}^\]\\])\{[A-Za-z_]\w*\}|(?<![\w}^\]\\])\{\{")),
    (re.compile(r"%"), re.compile(r"%\(\w+\)s|%%")),
    (re.compile(r"\$"), re.compile(r"\$\{\w+\}")),
)
"""For each kind of template, the characters that it gives a meaning, and what shows that a text is one."""


class Hazards:
    """Knows the reasons not to try a change at all."""

    def __init__(self, project: Project) -> None:
        self._uses = Uses(project.api, project.files)

    def require_none(self, change: Change, holders: Sequence[Holder]) -> None:
        """Checks a change, given the objects whose docs have its text.

        Raises:
            Refused: If it may do harm.
        """
        text = _differing_lines(change)
        if not all(line.lstrip("\t ").isprintable() for line in _new_lines(change)):
            raise Refused("the new text holds a control character")
        if not holders and _JINJA_MARKS.search(text):
            raise Refused("the page may be a Jinja template, in which the text would mean something else")
        if not holders and change.file.endswith(PYTHON_SUFFIXES) and _TEMPLATE_MARKS.search(text):
            raise Refused("the string may be a template, in which the text would mean something else")
        names = sorted({holder.name for holder in holders})
        if len(names) > 1 and not change.is_markup_only:
            raise Refused(f"{names[0]} and {names[1]} share the text")
        symbols = [holder.symbol for holder in holders if holder.symbol]
        if symbols and change.file.endswith(PYTHON_SUFFIXES):
            for edit in change.meant:
                if not self._uses.is_only_docs(edit.position, symbols):
                    raise Refused("the string is a value that the code may use for more than docs")
        for symbol in symbols:
            if place := self._uses.reader_of(symbol, counts_copies=not change.is_markup_only):
                raise Refused(f"the code at {place.file}:{place.line} uses the docstring")
            if self._may_be_misread(symbol, text):
                raise Refused("the docstring may be a template, in which the text would mean something else")

    def _may_be_misread(self, symbol: Symbol, text: str) -> bool:
        """Whether code that was not followed may format a docstring, and give some of a text a meaning."""
        if not _TEMPLATE_MARKS.search(text):
            return False
        if not symbol.doc_complete or self._uses.meets_unknown_code(symbol):
            return True
        doc = symbol.doc.value if symbol.doc else ""
        return any(marks.search(text) and placeholder.search(doc) for marks, placeholder in _PLACEHOLDERS)


def _new_lines(change: Change) -> list[str]:
    return [line for edit in change.meant for line in edit.new.split("\n") if line not in edit.old.split("\n")]


def _differing_lines(change: Change) -> str:
    """The lines that a change adds or takes away."""
    gone = [line for edit in change.meant for line in edit.old.split("\n") if line not in edit.new.split("\n")]
    return "\n".join([*gone, *_new_lines(change)])
