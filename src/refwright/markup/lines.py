"""Blocks of lines that keep their offsets while they are cut and dedented."""

from collections.abc import Sequence

from refwright.model.tree import Line
from refwright.source.text import Text

Lines = Sequence[Line]


def split_lines(text: str) -> list[Line]:
    """The lines of a text, without trailing space."""
    lines = []
    at = 0
    for line in text.replace("\f", " ").replace("\v", " ").split("\n"):
        lines.append(Line(line.rstrip(), at))
        at += len(line) + 1
    return lines


def indent_of(line: Line) -> int:
    """How many spaces a line starts with."""
    return len(line.text) - len(line.text.lstrip(" "))


def tail(line: Line, start: int) -> Line:
    """What follows an index, without the space before it."""
    text = line.text[start:].lstrip()
    return Line(text, line.at + len(line.text) - len(text))


def head(line: Line, end: int) -> Line:
    """What comes before an index, without the space after it."""
    return Line(line.text[:end].rstrip(), line.at)


def trimmed(lines: Lines) -> list[Line]:
    """Without the blank lines at either end."""
    if lines and lines[0].text and lines[-1].text:
        return list(lines)
    start, end = 0, len(lines)
    while start < end and not lines[start].text:
        start += 1
    while start < end and not lines[end - 1].text:
        end -= 1
    return list(lines[start:end])


def dedented(lines: Lines) -> list[Line]:
    """Without the indentation that all lines share."""
    if not lines or lines[0].text[:1] not in ("", " "):
        return list(lines)
    margin = min([len(text) - len(text.lstrip(" ")) for line in lines if (text := line.text)], default=0)
    if not margin:
        return list(lines)
    return [Line(line.text[margin:], line.at + margin) if line.text else line for line in lines]


def block_end(lines: Lines, start: int, margin: int = 0) -> int:
    """The index of the first line from ``start`` on that is not indented beyond ``margin``."""
    indentation = " " * (margin + 1)
    for index in range(start, len(lines)):
        if (text := lines[index].text) and not text.startswith(indentation):
            return index
    return max(start, len(lines))


def joined(lines: Lines) -> str:
    """The lines as one string."""
    return lines[0].text if len(lines) == 1 else "\n".join([line.text for line in lines])


def end_of(lines: Lines) -> int:
    """The offset after the last character of some lines. Blank lines at their end do not count."""
    last = lines[-1] if lines[-1].text else next((line for line in reversed(lines) if line.text), lines[0])
    return last.at + len(last.text)


def starts_of(lines: Lines) -> tuple[int, ...]:
    """The offset of each line."""
    return tuple([line.at for line in lines])


def to_line_end(text: str, start: int) -> str:
    """A text from an offset up to the end of that line."""
    end = text.find("\n", start)
    return text[start:end] if end >= 0 else text[start:]


def first_words(text: str) -> str:
    """The start of a text on one line, to name a paragraph or a formula by."""
    return " ".join(text[:40].split())


def offset_in(lines: Lines, index: int) -> int:
    """The offset in the whole text of the character at ``index`` of :func:`joined`."""
    for line in lines:
        if index <= len(line.text):
            return line.at + index
        index -= len(line.text) + 1
    return lines[-1].at


def between(lines: Lines, text: str, start: int, end: int) -> list[Line]:
    """The lines for a range of their :func:`joined` text."""
    first, *rest = text[start:end].split("\n")
    number = text.count("\n", 0, start)
    head = Line(first, lines[number].at + start - text.rfind("\n", 0, start) - 1)
    return [head, *(Line(piece, lines[number + index].at) for index, piece in enumerate(rest, 1))]


def picked(text: Text, lines: Lines) -> Text:
    """Joins some lines of a text, or parts of them, into a text that still knows where each was written."""
    ranges = []
    for line in lines:
        end = text.value.find("\n", line.at)
        ranges += [(line.at, line.at + len(line.text)), (end, end + 1)]
    return text.pick(ranges[:-1])
