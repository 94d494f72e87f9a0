"""Finds the statements of a file or class, and what each defines, without tokenising any of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from refwright.extract.registrations.sources import Sources, Unit
from refwright.source.lazy_regex import lazy_regex

_MARK = lazy_regex(r"[{}();]")
_NEXT = lazy_regex(r"\s*+(.?)")
_LABEL = lazy_regex(r"(?:\s*+(?:public|protected|private)\s*+:)*\s*+")
_SCOPE = lazy_regex(r"""(?:inline\s+)?namespace\b([\w:\s]*)\{|extern\s*"\s*"\s*\{""")
_BARE_CALL = lazy_regex(r"(?:[A-Z]{2,}_\w+|[A-Z][A-Z\d_]+)\s*\(")
_ANGLES = lazy_regex(r"<[^<>]*>")
_CLASS = lazy_regex(r"(?:template\s+)*(?:class|struct)\s+(?:[A-Z\d_]+\s+(?!final\b)(?=\w))?(\w+)[^(=]*$")
_ALIAS = lazy_regex(r"(?:template\s+)*using\s+(\w+)\s*=|typedef\b[^(]*?(\w+)\s*$")
_NAMED = lazy_regex(r"[^(=\[]*?(?:\b(\w+)\s*::\s*)?\b(operator\s*\(\s*\)|\w++)\s*+([(=\[]|$)")
_NO_NAME = ("class ", "enum ", "struct ", "using ", "template class")
_LONGEST_HEAD = 2000


@dataclass(eq=False)
class Definition:
    """One statement outside any function."""

    unit: Unit
    start: int
    end: int
    scope: str
    """The last part of the name of its namespace or class."""
    name: str = ""
    kind: Literal["alias", "class", "function", "prototype", "variable", "other"] = "other"

    @property
    def code(self) -> str:
        """Its part of the skeleton."""
        return self.unit.skeleton[self.start : self.end]


class Definitions:
    """The definitions of all files that have been read."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._of_unit: dict[Unit, list[Definition]] = {}
        self._members: dict[Definition, list[Definition]] = {}
        self._by_name: dict[str, list[Definition]] = {}
        self._by_scope: dict[str, list[Definition]] = {}

    def of_unit(self, unit: Unit) -> list[Definition]:
        """A file's statements, in order."""
        if unit not in self._of_unit:
            self._of_unit[unit] = found = list(_statements(unit, 0, len(unit.skeleton), ""))
            for definition in found:
                if definition.name:
                    self._by_name.setdefault(definition.name, []).append(definition)
                    self._by_scope.setdefault(definition.scope, []).append(definition)
        return self._of_unit[unit]

    def named(self, name: str, qualifier: str, seen_from: Unit) -> list[Definition]:
        """What a name may mean in a file. Its own definitions hide all others."""
        self._catch_up()
        found = [
            definition for definition in self._by_name.get(name, ()) if not qualifier or definition.scope == qualifier
        ]
        own = [definition for definition in found if definition.unit is seen_from and definition.kind != "prototype"]
        if not own:
            shared = [definition for definition in found if definition.unit.is_header or definition.unit is seen_from]
            # What another source file defines is only known here through a declaration.
            is_declared = any(definition.kind == "prototype" for definition in shared)
            own = [
                definition
                for definition in found
                if definition in shared or (is_declared and not definition.code.startswith("static"))
            ]
        return own + [
            definition
            for definition in found
            if definition.kind == "prototype" and definition not in own and definition.unit.is_header
        ]

    def members(self, cls: Definition) -> list[Definition]:
        """What is in a class's body, and then what is defined for it outside."""
        self._catch_up()
        if cls not in self._members:
            opening = cls.unit.skeleton.find("{", cls.start)
            inside = _statements(cls.unit, opening + 1, cls.unit.closers[opening], cls.name)
            self._members[cls] = [*inside, *self._by_scope.get(cls.name, ())]
        return self._members[cls]

    def _catch_up(self) -> None:
        if len(self._of_unit) < len(self._sources.units):
            for unit in self._sources.units.values():
                self.of_unit(unit)


def _statements(unit: Unit, at: int, end: int, scope: str) -> Iterator[Definition]:
    skeleton, scopes = unit.skeleton, [scope]
    while (label := _LABEL.match(skeleton, at, end)) and (start := label.end()) < end:
        if opened := _SCOPE.match(skeleton, start, end):
            scopes.append((opened[1] or "").rpartition(":")[2].strip() or scopes[-1])
            at = opened.end()
        elif skeleton[start] in "};":
            if skeleton[start] == "}" and len(scopes) > 1:
                scopes.pop()
            at = start + 1
        else:
            at = _end_of(unit, start, end)
            yield _described(Definition(unit, start, at, scopes[-1]))


def _end_of(unit: Unit, at: int, end: int) -> int:
    skeleton, depth, start = unit.skeleton, 0, at
    may_lack_semicolon = bool(_BARE_CALL.match(skeleton, at))
    while mark := _MARK.search(skeleton, at, end):
        at = min(unit.closers[mark.start()] + 1, end) if mark[0] == "{" else mark.end()
        if mark[0] == "(":
            depth += 1
        elif mark[0] == ")":
            depth -= 1
        elif mark[0] == "}":
            end = mark.start()
            break
        elif mark[0] == ";" and unit.has_open_bracket:
            return at
        if depth <= 0:
            following = after[1] if (after := _NEXT.match(skeleton, at)) else ""
            is_over = following not in (",", "{", ";", "(", ".") and (mark[0] == "{" or may_lack_semicolon)
            if mark[0] == ";" or is_over:
                return at
    if depth > 0 and not unit.has_open_bracket:
        unit.has_open_bracket = True
        return _end_of(unit, start, end)
    return end


def _described(definition: Definition) -> Definition:
    code = definition.unit.skeleton[definition.start : min(definition.end, definition.start + _LONGEST_HEAD)]
    head, brace, _ = code.partition("{")
    head, count = head.rstrip("; "), 1
    while count and "<" in head:
        head, count = _ANGLES.subn(" ", head)
    if brace and (found := _CLASS.match(head)):
        definition.name, definition.kind = found[1], "class"
    elif found := _ALIAS.match(head):
        definition.name, definition.kind = found[1] or found[2], "alias"
    elif not head.startswith(_NO_NAME) and (found := _NAMED.match(head)) and found.start(2):
        definition.name, definition.scope = found[2], found[1] or definition.scope
        if found[3] == "(" and definition.code.rstrip("; \n").endswith("}"):
            definition.kind = "function"
        else:
            has_value = re.match(r'\s*"', head[found.end() :]) if found[3] == "(" else brace or "=" in head
            definition.kind = "variable" if has_value else "prototype"
    return definition
