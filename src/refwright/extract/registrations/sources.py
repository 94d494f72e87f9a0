"""Reads C++ files and resolves their ``#if`` directives. Most of their code is never needed, so none is tokenised."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from refwright.extract.cpp.conditions import holds
from refwright.extract.cpp.includes import IncludeResolver
from refwright.extract.cpp.macros import Macro, TooLarge
from refwright.extract.cpp.preprocessor import MAX_INCLUDE_DEPTH
from refwright.extract.cpp.tokens import SourceFile, Token
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import HEADER_SUFFIXES, Files, Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.skeleton import skeleton_of

CAPITALS = lazy_regex(r"[A-Z](?<!\w.)[A-Z\d_]{2}\w*")
"""A name that starts like a macro's. The pattern opens with a character class because that is quicker to find."""
_FURTHEST_ENDIF = 500
_ADDS = lazy_regex(r"\.(?:def\w*|impl)\s*\(")
_DIRECTIVE = lazy_regex(r"#[ \t]*(\w*)((?:\\\n|[^\n])*)")
_TARGET = lazy_regex(r"""\s*([<"][^>"\n]+[>"])""")


@dataclass(eq=False)
class Unit:
    """One file."""

    file: SourceFile
    skeleton: str = ""
    """Its text, with blanks for comments, directives, skipped code and the insides of strings."""
    macros: list[tuple[int, str, Macro | None]] = field(default_factory=list)
    """Each ``#define`` and ``#undef`` in it: the offset, the name, and the macro, which is None for ``#undef``."""
    includes: list[str] = field(default_factory=list)
    has_open_bracket: bool = False
    """Whether a bracket was found that is never closed. Each statement then ends at its first semicolon."""

    @property
    def is_header(self) -> bool:
        """Whether other files see what it defines."""
        return self.file.name.endswith(HEADER_SUFFIXES)

    @cached_property
    def closers(self) -> dict[int, int]:
        """The offset of each closing brace, by that of its opening one."""
        found, opened = {}, []
        for match in re.finditer("[{}]", self.skeleton):
            if match[0] == "{":
                opened.append(match.start())
            elif opened:
                found[opened.pop()] = match.start()
        return found | dict.fromkeys(opened, len(self.skeleton))


class Sources:
    """The files that have been read, and the macros of the headers among them.

    Args:
        files: The project's files.
        include_dirs: Where ``#include`` looks.
        given: The macros that win over the code's.
        is_kept: Whether a macro is left unexpanded, as a dialect knows it by name.
    """

    def __init__(
        self, files: Files, include_dirs: Sequence[str], given: Iterable[Macro], is_kept: Callable[[str], object]
    ) -> None:
        self._files = files
        self._includes = IncludeResolver(files, include_dirs)
        self._is_kept = is_kept
        self._shared = {macro.name: macro for macro in given}
        self._given = set(self._shared)
        self._last: tuple[Unit | None, int, int, dict[str, Macro]] = None, 0, 0, {}
        self._is_sealed = False
        self.units: dict[str, Unit] = {}
        self.diagnostics: list[Diagnostic] = []

    def read(self, name: str, depth: int = 0) -> Unit:
        """A file, with all that it includes. One that cannot be read is empty."""
        if name not in self.units:
            try:
                text = self._files.read_header(name)
            except Unreadable as error:
                self.diagnostics.append(error.diagnostic)
                text = ""
            self.units[name] = unit = Unit(SourceFile(name, text))
            unit.skeleton = self._settled(unit, skeleton_of(text), depth)
        return self.units[name]

    def read_twins(self, unit: Unit) -> bool:
        """Reads the ``.cc`` or ``.cpp`` file beside each header that a file includes. False if none is new."""
        if self._is_sealed:
            return False
        names = (posixpath.splitext(header)[0] + suffix for header in unit.includes for suffix in (".cc", ".cpp"))
        return bool([self.read(name) for name in names if name not in self.units and self._files.is_own_file(name)])

    def seal(self) -> None:
        """Reads every file that may be needed and then stops reading, so that no result depends on evaluation order."""
        for unit in [unit for unit in self.units.values() if not unit.is_header]:
            self.read_twins(unit)
        self._is_sealed = True

    def macros_at(self, unit: Unit, at: int) -> Mapping[str, Macro]:
        """The macros that are defined at an offset."""
        if not unit.macros or unit.macros[0][0] > at:
            return self._shared
        # Statements are mostly asked about in order, so the table is carried on from the last one.
        count = bisect_left(unit.macros, at, key=itemgetter(0))
        last, done, size, merged = self._last
        if last is not unit or done > count or size != len(self.units):
            done, merged = 0, self._shared
        merged = dict(merged) if done < count else merged
        for _, name, macro in unit.macros[done:count]:
            merged.pop(name, None)
            if macro:
                merged[name] = macro
        self._last = unit, count, len(self.units), merged
        return merged

    def report(self, unit: Unit, at: int, message: str) -> None:
        """Records that something cannot be read, or goes beyond a limit."""
        self.diagnostics.append(Diagnostic(unit.file.position(at), "unreadable-source", message))

    def _settled(self, unit: Unit, skeleton: str, depth: int) -> str:
        own: dict[str, Macro] = self._shared if unit.is_header else {}
        macros = ChainMap(own, self._shared)
        pieces, end = [], 0
        branches: list[tuple[bool, bool]] = []  # For each open `#if`: whether it is on, and whether it has been.
        directives = [match for match in _DIRECTIVE.finditer(skeleton) if _opens_line(match)]
        for number, match in enumerate(directives):
            is_on = not branches or branches[-1][0]
            pieces += [skeleton[end : match.start()] if is_on else " " * (match.start() - end), " " * len(match[0])]
            end, word, rest = match.end(), match[1], unit.file.text[match.start(2) : match.end()]
            if word.startswith("if"):
                branches.append((False, not is_on))
            if branches and word == "endif":
                branches.pop()
            elif branches and word.startswith(("if", "el")):
                is_chosen = not branches[-1][1] and (
                    self._holds(unit, word, rest, macros, match.start())
                    or (not unit.is_header and self._is_extra(directives, number, macros))
                )
                branches[-1] = is_chosen, is_chosen or branches[-1][1]
            elif is_on and word == "include":
                self._include(unit, rest, match.start(), depth)
            elif is_on and word in ("define", "undef") and (macro := Macro.read(rest)):
                self._define(unit, own, end, macro.name, macro if word == "define" else None)
        return "".join([*pieces, skeleton[end:]])

    def _is_extra(self, directives: Sequence[re.Match[str]], number: int, macros: Mapping[str, Macro]) -> bool:
        """Whether an ``#ifdef`` without an ``#else`` holds registrations. Such optional code is read as enabled."""
        opening, depth = directives[number], 0
        if opening[1] != "ifdef" and not (opening[1] == "if" and re.fullmatch(r"\s*defined\W+\w+\W*", opening[2])):
            return False
        for directive in directives[number : number + _FURTHEST_ENDIF]:
            if directive[1].startswith("if"):
                depth += 1
            elif directive[1] == "endif":
                depth -= 1
            if not depth or (depth == 1 and directive[1].startswith("el")):
                code = directive.string[opening.end() : directive.start()]
                return not depth and (bool(_ADDS.search(code)) or leads_to(code, macros, self._is_kept))
        return False

    def _define(self, unit: Unit, macros: dict[str, Macro], at: int, name: str, macro: Macro | None) -> None:
        if name not in self._given and not self._is_kept(name):
            unit.macros.append((at, name, macro))
            macros.pop(name, None)
            if macro:
                macros[name] = macro

    def _holds(self, unit: Unit, word: str, rest: str, macros: Mapping[str, Macro], at: int) -> bool:
        if word.endswith("def"):
            return ("".join(re.findall(r"\w+", rest)[:1]) in macros) != word.endswith("ndef")
        place = Token("", unit.file, at)
        try:
            return word == "else" or holds(
                rest, macros, place, lambda target: bool(self._includes.locate(unit.file.name, target))
            )
        except TooLarge as error:
            self.report(unit, at, str(error))
            return False

    def _include(self, unit: Unit, rest: str, at: int, depth: int) -> None:
        if not (target := _TARGET.match(rest)) or not (name := self._includes.locate(unit.file.name, target[1])):
            return
        if depth < MAX_INCLUDE_DEPTH:
            unit.includes.append(self.read(name, depth + 1).file.name)
        else:
            message = f"'{name}' is not read here: includes are nested more than {MAX_INCLUDE_DEPTH} deep"
            self.report(unit, at, message)


def leads_to(code: str, macros: Mapping[str, Macro], is_sought: Callable[[str], object]) -> bool:
    """Whether some code has one of the macros that are sought, or a macro that expands to one."""
    words = list(dict.fromkeys(CAPITALS.findall(code)))
    seen = set(words)
    for word in words:
        if is_sought(word):
            return True
        inner = set(CAPITALS.findall(macros[word].written_body)) - seen if word in macros else set()
        words += inner
        seen |= inner
    return False


def _opens_line(match: re.Match[str]) -> bool:
    return not match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()].strip(" \t")
