"""Reads headers as one stream of tokens, following includes and conditions.

Each file is read once, with the macros of all that came before it. Of a file that is not documented
only the directives are looked at, unless it is included in the middle of a class or namespace.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec import Struct

from refwright.extract.cpp.conditions import holds
from refwright.extract.cpp.includes import IncludeResolver
from refwright.extract.cpp.macros import Expander, Macro, TooLarge, definition_of, expand_all
from refwright.extract.cpp.tokens import TOKEN, MacroCall, SourceFile, Token, joined, lex
from refwright.model.cpp import HeaderOptions
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

MAX_INCLUDE_DEPTH = 200
_MOST_REREADS = 50
"""How often a file without a guard is read again, as for the members that several classes share."""

_COMMENT_OR_STRING = r'/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*+|"(?:\\.|[^"\\\n])*+"'
_BODY = rf"""[ \t]*+(\w*+)([^\n\\*]*+(?=\n)|(?:[^\n\\/"]++|\\\n|{_COMMENT_OR_STRING}|[\\/"])*+)"""
_DIRECTIVE = lazy_regex(_BODY)
_SIGN = lazy_regex(rf"(#){_BODY}")
_SIGN_OUTSIDE_COMMENTS = lazy_regex(rf"""(?:[^#/"]++|{_COMMENT_OR_STRING}|[/"])*+(?:(#){_BODY}|\Z)""")
_PLAIN_COMMENT = lazy_regex(r"(?://|/\*+)\s*(?P<mark>@[{}])\s*?(?:\*+/|$)|//.*|/\*(?s:.*?)\*/", re.M)
_TARGET = lazy_regex(r"""\s*([<"][^>"\n]+[>"])""")
_NOT_DEFINED = lazy_regex(r" !defined\((\w+)\)(?: && !defined\((\w+)\))?")
_INNER_FOLDER = lazy_regex(r"(^|/)(src|details?|impl|internal|bits)/|[-_.](inl|impl)\b")
_PREDEFINED = (
    *("__cplusplus=202002L", "__STDC_HOSTED__=1", "__cpp_concepts=201907L", "__cpp_constexpr=201907L"),
    *("__cpp_exceptions=199711L", "__cpp_rvalue_references=200610L", "__cpp_variadic_templates=200704L", "_Pragma(x)="),
)
_PLAIN_CODE = lazy_regex(r"""[^{}#"'/\\]{0,300}[;,()]""")
"""Whole tokens, of which none is a brace or starts a comment, a string or a directive. The limit keeps time linear."""
_QUIET_INCLUDES = 20
"""How many includes in a row must leave the macros as they were, before the rest of their list is postponed."""
_LONG_LIST = lazy_regex(r"""(?:\n#include [<"][^>"\n]++[>"](?=\n)){100,}+""")
_BEFORE_TAIL = lazy_regex(r"\n[ \t]*#[ \t]*(?:include|import|pragma[ \t]+once)")

Change = tuple[str, str | None, str | None]
"""A macro's name, and its parameters and body as written. Without a body, it is an ``#undef``."""


class Tail(Struct, frozen=True):
    """Where the reading of a file's tokens was left off. See :mod:`refwright.extract.cpp.tails`."""

    name: str
    header: str
    at: int
    taken: tuple[bool, ...]
    skipping: int


class IncludeList(Struct, frozen=True):
    """Includes that were passed over, and what held at them. See :mod:`refwright.extract.cpp.include_lists`."""

    file: str
    text: str
    macros: dict[str, Macro]
    reads: dict[str, int]


def tail_start(text: str) -> int:
    """The first offset at which the tail of a file may start."""
    return max((directive.end() - 1 for directive in _BEFORE_TAIL.finditer(f"\n{text}")), default=0)


@dataclass(slots=True)
class _Frame:
    file: SourceFile
    is_read: bool
    """Whether its tokens are wanted, and not only its directives."""
    at: int = 0
    taken: list[bool] = field(default_factory=list)
    """For each open ``#if``, whether one of its branches has been chosen."""
    skipping: int = 0
    """How many open ``#if``s there were when text began to be skipped. 0 if none is."""
    tail_start: int | None = None
    """Set while its tail may still be left for later."""
    is_left: bool = False
    """Whether that was done, so that only its directives are now wanted."""
    quiet_includes: int = 0
    """How many of its includes in a row have changed no macro."""
    changes_at_include: int = 0
    """How many changes of macros there had been at its last include."""


class Preprocessor:
    """The tokens of a project's headers. The end of each file that is read is a token without text.

    Args:
        files: The project's files.
        options: What to read, and where includes are.
        on_define: Called for each macro that a documented file defines, with a token at its name.
    """

    def __init__(self, files: Files, options: HeaderOptions, on_define: Callable[[Macro, Token], None]) -> None:
        self._files = files
        self._options = options
        self._on_define = on_define
        self._documented = set(options.files)
        self._frames: list[_Frame] = []
        self._includes = IncludeResolver(files, options.include_dirs)
        self._once: set[str] = set()
        self.reads: dict[str, int] = {}
        """How often each file has been entered."""
        self._idle_includes: set[str] = set()
        """Those that can bring nothing new to a file that is only skimmed. Generated headers repeat many."""
        self.macros = dict(_given_macros(options.defines))
        self._given = set(self.macros)
        self.sources: dict[str, SourceFile] = {}
        self.diagnostics: list[Diagnostic] = []
        self.is_nested = False
        """Set by the reader while a class or namespace is open."""
        self.changes: list[Change] = []
        """All that has been done to the macros, in order."""
        self.on_tail: Callable[[Tail], bool] | None = None
        """Is offered the tail of each documented file that is opened, and says whether it will read that later."""
        self.on_tail_end: Callable[[], None] = lambda: None
        self.on_list: Callable[[IncludeList], None] | None = None
        """If it is set, long lists of includes are given to it and not followed."""
        self.is_between_declarations = False
        """Set by the reader when the next token would start a declaration, outside any scope."""
        self.tokens = Expander(self.macros, self._read)

    @property
    def depth(self) -> int:
        """How many files are open."""
        return len(self._frames)

    @property
    def place(self) -> Token:
        """An empty token at the current reading position."""
        frame = self._frames[-1] if self._frames else _Frame(next(iter(self.sources.values())), False)
        return Token("", frame.file, max(frame.at - 1, 0))

    def open(self, name: str, *, again: bool = False) -> bool:
        """Starts on a file. False if it has been read already, or cannot be."""
        if (name in self.reads and not again) or not (file := self._source(name)):
            return False
        self.reads[name] = self.reads.get(name, 0) + 1
        if again and (guard := re.search(r"(?m)^#\s*ifndef\s+(\w+)\s*\n\s*#\s*define\s+\1\b", file.text)):
            self.macros.pop(guard[1], None)
        self._enter(file, is_read=True)
        return True

    def resume(self, tail: Tail, macros: dict[str, Macro]) -> None:
        """Starts on a tail, with the macros that hold there."""
        self.macros.update(macros)
        if file := self._source(tail.name):
            file.header = tail.header
            self._frames.append(_Frame(file, True, tail.at, list(tail.taken), tail.skipping))

    def branch(self, macros: dict[str, Macro], reads: dict[str, int]) -> "Preprocessor":
        """A preprocessor in an earlier state, which adds the files that it finds to this one's."""
        other = Preprocessor(self._files, self._options, self._on_define)
        other.macros.update(macros)
        other.reads, other.sources, other._includes = reads, self.sources, self._includes
        return other

    def skim_alone(self, file: SourceFile) -> bool:
        """Follows the directives of a file and of all that it includes. False if it comes to a documented one."""
        self._enter(file, is_read=False)
        while self._frames and not self._frames[-1].is_read:
            if not self._skim(self._frames[-1]):
                self._frames.pop()
        return not self._frames

    def pass_over_plain_code(self) -> None:
        """May drop some of the next tokens, up to a brace. For a function's body, of which only the end is wanted."""
        if self._frames and not self.tokens.has_pending and (frame := self._frames[-1]).is_read and not frame.skipping:
            code = _PLAIN_CODE.match(frame.file.text, frame.at)
            frame.at = code.end() if code else frame.at

    def was_read_once(self, name: str) -> bool:
        """False for a file that was also included inside a class or a namespace."""
        return self.reads[name] == 1

    def _enter(self, file: SourceFile, *, is_read: bool) -> None:
        may_leave = self.on_tail and file.header and not self.is_nested and self.was_read_once(file.name)
        self._frames.append(_Frame(file, is_read, tail_start=tail_start(file.text) if may_leave else None))

    def _offer_tail(self, frame: _Frame) -> None:
        tail = Tail(frame.file.name, frame.file.header, frame.at, tuple(frame.taken), frame.skipping)
        if self.on_tail and self.on_tail(tail):
            frame.tail_start, frame.is_read, frame.is_left = None, False, True

    def _source(self, name: str) -> SourceFile | None:
        if name not in self.sources:
            try:
                text = self._files.read_header(name)
            except Unreadable as error:
                if name in self._documented:
                    self.diagnostics.append(error.diagnostic)
                return None
            self.sources[name] = SourceFile(name, text, self._header(name) if name in self._documented else "")
        return self.sources[name]

    def _header(self, name: str) -> str:
        """The path that a user would ``#include``. For an internal header, it is that of the file that includes it."""
        paths = [
            name.removeprefix(f"{folder}/") for folder in self._options.include_dirs if name.startswith(f"{folder}/")
        ]
        # The path from the root is a candidate too, unless it passes through a folder such as `include` or `src`.
        if not paths or not re.search(r"(^|/)(include|inc|src|source)/", name):
            paths.append(name)
        own = min(paths, key=lambda path: ("/" not in path, len(path)))
        includers = (frame.file.header for frame in reversed(self._frames) if frame.file.header)
        return next(includers, own) if _INNER_FOLDER.search(own) else own

    def _read(self) -> Token:
        while True:
            frame = self._frames[-1]
            file = frame.file
            if self.is_between_declarations and frame.tail_start is not None and frame.at >= frame.tail_start:
                self._offer_tail(frame)
            if frame.skipping or not frame.is_read:
                if self._skim(frame):
                    continue
            elif match := TOKEN.match(file.text, frame.at):
                gap, doc, code, _ = match.groups()
                if "@" in gap and (mark := _group_mark(match)):
                    frame.at, self.is_between_declarations = mark.end(), False
                    return Token(f"///{mark['mark']}", file, mark.start(), "\n", is_doc=True)
                start, frame.at = frame.at + len(gap), match.end()
                if code == "#" and (directive := _DIRECTIVE.match(file.text, frame.at)):
                    frame.at = directive.end()
                    self._directive(frame, directive[1], directive[2], directive.start(2))
                    continue
                if text := code or doc:
                    self.is_between_declarations = False
                    return Token(text, file, start, "\n" if "\n" in gap else gap and " ", code is None)
            self._frames.pop()
            if frame.is_left:
                self.on_tail_end()
            if frame.is_read or frame.is_left:
                return Token("", file, len(file.text))

    def _skim(self, frame: _Frame) -> bool:
        """Follows directives until another file is entered, or tokens may be wanted. False at the end of the file."""
        text, idle = frame.file.text, self._idle_includes
        # Only a block comment can hide a `#` that starts a line.
        signs = _SIGN_OUTSIDE_COMMENTS if frame.file.has_block_comments else _SIGN
        for match in signs.finditer(text, frame.at):
            sign, word, rest = match.groups()
            if (rest in idle and word == "include") or not sign:
                continue
            start = match.start(1)
            if text[start - 1] != "\n" and text[text.rfind("\n", 0, start) + 1 : start].strip():
                frame.at = start + 1
                return True
            if word == "include" and self.on_list and self._try_postponing(frame, start, self.on_list):
                return True
            frame.at = match.end()
            self._directive(frame, word, rest, match.start(3))
            if frame.is_read or self._frames[-1] is not frame:
                return True
        return False

    def _try_postponing(self, frame: _Frame, start: int, postpone: Callable[[IncludeList], None]) -> bool:
        """Passes over the list that starts with an include, if it is long and its files seem to define no macros."""
        frame.quiet_includes = frame.quiet_includes + 1 if frame.changes_at_include == len(self.changes) else 0
        frame.changes_at_include = len(self.changes)
        may_postpone = frame.quiet_includes > _QUIET_INCLUDES and not frame.skipping
        if not may_postpone or not (listed := _LONG_LIST.match(frame.file.text, start - 1)):
            return False
        postpone(IncludeList(frame.file.name, listed[0], dict(self.macros), dict(self.reads)))
        frame.at = listed.end()
        return True

    def _directive(self, frame: _Frame, word: str, rest: str, at: int) -> None:
        if word.startswith(("if", "el", "endif")):
            self._branch(frame, word, rest, at)
        elif frame.skipping:
            return
        elif word in ("include", "include_next", "import"):
            self._include(frame, rest, at)
        elif word == "define" and (macro := Macro.read(rest)):
            if frame.is_read:
                self._on_define(macro, Token(macro.name, frame.file, at + rest.index(macro.name)))
            if macro.name not in self._given:  # As in Doxygen, the settings win over the code.
                self.macros[macro.name] = macro
                self.changes.append((macro.name, macro.written_parameters, macro.written_body))
        elif word == "undef" and (name := "".join(rest.split()[:1])) not in self._given:
            self.macros.pop(name, None)
            self.changes.append((name, None, None))
        elif word == "pragma" and rest.split()[:1] == ["once"]:
            self._once.add(frame.file.name)

    def _branch(self, frame: _Frame, word: str, rest: str, at: int) -> None:
        if word.startswith("if"):
            frame.taken.append(bool(frame.skipping))
        if not frame.taken:
            return
        if frame.skipping in (0, len(frame.taken)):
            is_chosen = word == "endif" or (not frame.taken[-1] and self._holds(frame, word, rest, at))
            frame.taken[-1] |= is_chosen
            frame.skipping = 0 if is_chosen else len(frame.taken)
        if word == "endif":
            frame.taken.pop()

    def _holds(self, frame: _Frame, word: str, rest: str, at: int) -> bool:
        if word == "else":
            return True
        if word.endswith("def"):
            return ("".join(re.findall(r"\w+", rest)[:1]) in self.macros) != word.endswith("ndef")
        # Thousands of generated headers may open with the same test.
        if names := _NOT_DEFINED.fullmatch(rest):
            return not any(map(self.macros.__contains__, names.groups()))
        place = Token("", frame.file, at)
        try:
            return holds(rest, self.macros, place, lambda target: bool(self._includes.locate(frame.file.name, target)))
        except TooLarge as error:
            self._report(frame, at, str(error))
            return False

    def _is_open(self, name: str) -> bool:
        return name in self.sources and any(frame.file.name == name for frame in self._frames)

    def _report(self, frame: _Frame, at: int, message: str) -> None:
        self.diagnostics.append(Diagnostic(frame.file.position(at), "unreadable-source", message))

    def _include(self, frame: _Frame, rest: str, at: int) -> None:
        if not (target := _TARGET.match(rest)):
            try:
                tokens = expand_all(self.macros, list(lex(rest, frame.file)), Token("", frame.file, at), MacroCall(""))
                target = _TARGET.match(joined(list(tokens)))
            except TooLarge as error:
                self._report(frame, at, str(error))
                return
        name = self._includes.locate(frame.file.name, target[1]) if target else None
        is_inlined = self.is_nested and frame.is_read
        most_rereads = _MOST_REREADS if is_inlined else 0
        if not name or name in self._once or self.reads.get(name, 0) > most_rereads:
            if rest.startswith(" <"):
                self._idle_includes.add(rest)
            return
        if len(self._frames) >= MAX_INCLUDE_DEPTH:
            self._report(
                frame, at, f"'{name}' is not read here: includes are nested more than {MAX_INCLUDE_DEPTH} deep"
            )
        elif not self._is_open(name) and (file := self._source(name)):
            self.reads[name] = self.reads.get(name, 0) + 1
            self._enter(file, is_read=is_inlined or name in self._documented)


@lru_cache(maxsize=8)
def _given_macros(defines: tuple[str, ...]) -> dict[str, Macro]:
    macros = (Macro.read(definition_of(setting)) for setting in (*_PREDEFINED, *defines))
    return {macro.name: macro for macro in macros if macro}


def _group_mark(token: re.Match[str]) -> re.Match[str] | None:
    """The first ``//@{`` or ``/*@}*/`` before a token. Older manuals of Doxygen wrote them as plain comments."""
    comments = _PLAIN_COMMENT.finditer(token.string, *token.span("gap"))
    return next((comment for comment in comments if comment["mark"]), None)
