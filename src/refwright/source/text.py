"""Text that remembers where each of its characters was written.

Stages pass :class:`Text` rather than ``str``, so a fault found after dedenting, unescaping or
including is still reported at its place in the real file.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import attrgetter

from msgspec import Struct

_START = attrgetter("start")
_LONGEST_COUNTED = 20_000
"""Characters. Counting the lines before each reference of a long page would take quadratic time."""


class Position(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A place in a file. Lines and columns count from 1, in characters."""

    file: str
    """Relative to the project's root, with ``/``."""
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Segment(Struct, frozen=True, array_like=True, gc=False):
    """A run of a text, from ``start`` up to the next segment."""

    start: int
    origin: Position
    exact: bool = True
    """Whether the run equals the file's characters at ``origin``. If not, all of it maps to ``origin``."""
    margin: int = 0
    """How many spaces were cut from each later line that is not empty. A docstring then needs just one segment."""


class Text(Struct, frozen=True, array_like=True, gc=False):
    """A string and the segments that map it into files. The first segment starts at 0."""

    value: str
    segments: tuple[Segment, ...]

    @classmethod
    def written(cls, value: str, origin: Position) -> Text:
        """Text that stands in a file, character for character, at ``origin``."""
        return cls(value, (Segment(0, origin),))

    @classmethod
    def derived(cls, value: str, origin: Position) -> Text:
        """Text that was produced by whatever stands at ``origin``, such as an escape or a template."""
        return cls(value, (Segment(0, origin, exact=False),))

    @classmethod
    def join(cls, parts: Iterable[Text]) -> Text:
        """Concatenates one or more texts."""
        parts = list(parts)
        segments: list[Segment] = []
        length = 0
        for part in parts:
            if part.value:
                segments += [Segment(length + run.start, run.origin, run.exact) for run in part.runs()]
                length += len(part.value)
        return cls("".join(part.value for part in parts), tuple(segments) or parts[0].segments)

    def position(self, offset: int) -> Position:
        """Where the character at ``offset`` was written."""
        segment = self.segments[max(bisect_right(self.segments, offset, key=_START) - 1, 0)]
        if not segment.exact:
            return segment.origin
        place = self._advance(segment.origin, segment.start, offset)
        if segment.margin and place.line > segment.origin.line and self.value[offset - 1 : offset + 1] != "\n\n":
            return Position(place.file, place.line, place.column + segment.margin)
        return place

    def runs(self) -> tuple[Segment, ...]:
        """The segments without a margin: one that has it, which is then the only one, is cut at each line."""
        first = self.segments[0]
        if not first.margin:
            return self.segments
        runs, start = [], 0
        for number, line in enumerate(self.value.split("\n")):
            column = first.margin + 1 if line else 1
            place = Position(first.origin.file, first.origin.line + number, column) if number else first.origin
            runs.append(Segment(start, place))
            start += len(line) + 1
        return tuple(runs)

    def is_exact(self, start: int, end: int) -> bool:
        """Whether the characters from ``start`` up to ``end`` are one unchanged stretch of one file."""
        part = self.slice(start, end)
        whole = Text.written(part.value, part.position(0))
        return all(run.exact and run.origin == whole.position(run.start) for run in part.segments)

    def slice(self, start: int, end: int | None = None) -> Text:
        """The characters from ``start`` up to ``end``."""
        return self.pick([(start, len(self.value) if end is None else end)])

    def pick(self, ranges: Iterable[tuple[int, int]]) -> Text:
        """Joins ascending, disjoint ranges in one pass over the text."""
        if self.segments[0].margin:
            return Text(self.value, self.runs()).pick(ranges)
        if len(self.segments) == 1 and self.segments[0].exact:
            return self._pick_from_one_run(ranges)
        pieces: list[str] = []
        segments: list[Segment] = []
        length, index, cursor, origin = 0, 0, 0, self.segments[0].origin
        first = 0
        for start, end in ranges:
            first = first or start
            end = min(end, len(self.value))
            while start < end:
                found = bisect_right(self.segments, start, lo=index, key=_START) - 1
                current = self.segments[found]
                if found != index:
                    index, cursor, origin = found, current.start, current.origin
                if current.exact:
                    origin, cursor = self._advance(origin, cursor, start), start
                stop = min(end, self.segments[index + 1].start) if index + 1 < len(self.segments) else end
                segments.append(Segment(length, origin, current.exact))
                pieces.append(self.value[start:stop])
                length += stop - start
                start = stop
        return Text("".join(pieces), tuple(segments) or (Segment(0, self.position(first)),))

    def substituted(self, spans: Iterable[tuple[int, int, str]]) -> Text:
        """Replaces ascending, disjoint ranges in one pass. The new text maps to the start of the range it replaces."""
        new = {start: (end, value) for start, end, value in spans if start < end}
        if not new:
            return self
        cuts = [0, *(cut for start, (end, _) in new.items() for cut in (start, end)), len(self.value)]
        split = self.pick(pairwise(cuts)).segments
        segments: list[Segment] = []
        pieces: list[str] = []
        length = done = 0
        for segment, end in zip(split, [*(following.start for following in split[1:]), len(self.value)], strict=True):
            if segment.start >= done:
                done, piece = new.get(segment.start) or (end, self.value[segment.start : end])
                if piece:
                    segments.append(Segment(length, segment.origin, segment.exact and segment.start not in new))
                pieces.append(piece)
                length += len(piece)
        return Text("".join(pieces), tuple(segments) or split[:1])

    def expand_tabs(self, size: int = 8) -> Text:
        """Replaces tabs as :meth:`str.expandtabs` does. The spaces map to their tab."""
        if "\t" not in self.value:
            return self
        spans, at = [], 0
        for piece in self.value.split("\t")[:-1]:
            # What precedes the piece ends at a tab stop.
            width = size - len(piece.rpartition("\n")[2]) % size
            spans.append((at + len(piece), at + len(piece) + 1, " " * width))
            at += len(piece) + 1
        return self.substituted(spans)

    def clean(self) -> Text:
        """Dedents a docstring and drops the blank lines around it, as :func:`inspect.cleandoc` does."""
        text = self.expand_tabs()
        if text.value and "\n" not in text.value and text.value == text.value.strip():
            return text
        lines = text.value.split("\n")
        indents = [len(line) - len(line.lstrip(" ")) for line in lines]
        filled = [number for number, line in enumerate(lines) if line.strip()]
        if not filled:
            return text.slice(0, 0)
        margin = min([indents[number] for number in filled if number], default=0)
        first, last = filled[0], filled[-1]
        is_one_run = len(text.segments) == 1 and text.segments[0].exact and not text.segments[0].margin
        if is_one_run and len(filled) == last + 1 - first - lines[first:last].count(""):  # No line has only spaces.
            cut = margin if first else indents[0]
            kept = [lines[first][cut:], *[line[margin:] for line in lines[first + 1 : last + 1]]]
            origin = text.position(sum(map(len, lines[:first])) + first + cut)
            return Text("\n".join(kept).rstrip(), (Segment(0, origin, margin=margin if first < last else 0),))
        ranges = []
        start = 0
        for number, line in enumerate(lines[: last + 1]):
            if number >= first:
                cut = min(margin, indents[number]) if number else indents[0]
                end = len(line.rstrip()) if number == last else len(line) + 1
                ranges.append((start + cut, start + end))
            start += len(line) + 1
        return text.pick(ranges)

    def _pick_from_one_run(self, ranges: Iterable[tuple[int, int]]) -> Text:
        """Nearly every text is one stretch of a file, which needs no search for segments."""
        value, origin = self.value, self.segments[0].origin
        pieces, segments = [], []
        length = cursor = first = 0
        for start, end in ranges:
            first = first or start
            if piece := value[start:end]:
                origin, cursor = self._advance(origin, cursor, start), start
                segments.append(Segment(length, origin))
                pieces.append(piece)
                length += len(piece)
        return Text("".join(pieces), tuple(segments) or (Segment(0, self.position(first)),))

    def _advance(self, origin: Position, start: int, end: int) -> Position:
        if end - start > _LONGEST_COUNTED:
            starts = _line_starts(self.value)
            breaks = bisect_right(starts, end) - bisect_right(starts, start)
        else:
            breaks = self.value.count("\n", start, end)
        if breaks:
            return Position(origin.file, origin.line + breaks, end - self.value.rfind("\n", start, end))
        return Position(origin.file, origin.line, origin.column + end - start)


@lru_cache(maxsize=8)
def _line_starts(value: str) -> list[int]:
    """Those of all lines but the first."""
    return list(accumulate(len(line) + 1 for line in value.split("\n")[:-1]))
