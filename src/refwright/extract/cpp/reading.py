"""What the headers say, kept in parts, so that the part of an edited header can be read again alone."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from refwright.extract.cpp.collector import Gathered
from refwright.extract.cpp.preprocessor import Change, tail_start
from refwright.extract.cpp.tails import LeftTail, head_hash, macros_after, read_tail
from refwright.model.cpp import CLASS_KINDS, CppSymbol, HeaderOptions, Headers
from refwright.source.files import Files, Unreadable


class Reading(Struct, frozen=True):
    """What the headers say, in parts that can be replaced."""

    own: list[Gathered]
    of_bases: Gathered
    of_sources: Gathered
    files: tuple[str, ...]
    changes: list[Change]
    tails: dict[str, LeftTail]
    """By file. The rest of the reading depends on such a file only by its head and its changes."""

    def headers(self, options: HeaderOptions) -> Headers:
        """The parts, joined."""
        parts = (*self.own, self.of_bases, self.of_sources)
        return Headers(
            symbols=tuple(symbol for part in parts for symbol in part.symbols if symbol.local),
            remarks=tuple(remark for part in parts for remark in part.remarks),
            usings=tuple(dict.fromkeys(using for part in parts for using in part.usings)),
            labels=tuple(label for part in parts for label in part.labels),
            files=self.files,
            file_comments=tuple(comment for part in parts for comment in part.file_comments),
            member_groups=tuple(group for part in parts for group in part.member_groups),
            guides=options.guides,
            lacks_input=options.lacks_input,
            options=options.comments,
            diagnostics=tuple(dict.fromkeys(fault for part in parts for fault in part.diagnostics)),
        )


def read_again(files: Files, options: HeaderOptions, reading: Reading, edited: Iterable[str]) -> Reading | None:
    """A reading after some of the files among its tails were edited. None if that may bear on any other file."""
    own = list(reading.own)
    for name in edited:
        left = reading.tails[name]
        try:
            text = files.read_header(name)
        except Unreadable:
            return None
        at = left.tail.at
        if head_hash(text, left.tail) != left.head or tail_start(text) > at or "__has_include" in text[at:]:
            return None
        part, changes = read_tail(files, options, left.tail, macros_after(reading.changes[: left.first_change]))
        if changes != reading.changes[left.first_change : left.end_change]:
            return None
        if _class_outline(part) != _class_outline(own[left.part]):
            return None  # Other included files may now be needed for their base classes.
        own[left.part] = with_exclusions(part, options.excluded)
    return replace(reading, own=own)


def with_exclusions(part: Gathered, patterns: Sequence[str]) -> Gathered:
    """A part in which the symbols that a Doxyfile excludes are internal."""
    return replace(part, symbols=[_with_exclusion(symbol, patterns) for symbol in part.symbols]) if patterns else part


def _with_exclusion(symbol: CppSymbol, patterns: Sequence[str]) -> CppSymbol:
    """As in Doxygen, a pattern may fit a name with or without the scopes around it. All inside it is hidden too."""
    if symbol.kind == "group":
        return symbol
    parts = symbol.name.split("::")
    names = ("::".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end))
    is_excluded = any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
    return replace(symbol, is_internal=True) if is_excluded else symbol


def _class_outline(part: Gathered) -> list[object]:
    """All that the search for base classes asks of a part."""
    types = (symbol for symbol in part.symbols if symbol.kind in (*CLASS_KINDS, "alias"))
    return [(symbol.local, symbol.bases, symbol.is_declaration) for symbol in types]
