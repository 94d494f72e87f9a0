"""The entries of a Google or NumPy section."""

import re
from collections.abc import Iterator

from msgspec import Struct

from refwright.markup.lines import Lines, block_end, dedented, end_of, head, indent_of, tail, trimmed
from refwright.markup.reader import MAX_DEPTH, Reader
from refwright.markup.typenames import type_nodes
from refwright.model.tree import Field, FieldsKind, InlineCode, Item, Line, List, Node, Nodes, Ref, RefRole
from refwright.source.lazy_regex import lazy_regex

_NAME = r"(?:\\?\*){0,2}[^\W\d][\w.]*(?:\\_\w*)*(?:\[\w\]\w*)?|\.\.\."
_NAMES = lazy_regex(rf"(?:{_NAME})(?:(?:\s*[,，/]\s*| and | or )(?:{_NAME}))*")
_DECORATED_NAME = lazy_regex(r"^[-*] +|:\w+:(?=`)|`|\*\*(?=\w+\*\*)|(?<=\w)\*\*|^['\"]|['\"]$")
_QUOTED = lazy_regex(r"``.+?``|:(?:[\w.+-]++:){1,4}`[^`]*`|`[^`]*`|://(?<=\w://)")
_ADDRESS = r"https?://\S*[^\s:]"
_DOTTED = r"~?\.*\w[\w.]*"
_RELATED = lazy_regex(rf"{_DOTTED}|{_ADDRESS}|(?:{_QUOTED.pattern})_{{0,2}}")
_TYPE = lazy_regex(r"[\w.~]++(?:(?: o[rf] |\s*+[|,](?:\s*(?= o[rf] )|\s*+))[\w.~]*+)*+")
_TYPED = lazy_regex(r"([^(（]*[^(（\s])\s*+[(（](.*)[)）]")
_PLAIN_LABEL = lazy_regex(r"[\w*]++(?: | \([\w., |]*+\))?(?=:(?: |$))")
_OPENS_TYPE = lazy_regex(r"[\w*, ]+\(")
_STARTS_BLOCK = lazy_regex(r"[-*+] |\d+\. |\.\. |>>> ")
_OPTIONAL = lazy_regex(r"^optional$|(?<!\s)\s*+[,，]\s*(optional|可选)$", re.I)


class _Entry(Struct):
    """An entry of a Google section, to which later lines may still be added."""

    names: tuple[str, ...]
    written_type: Line | None
    text: list[Line]
    at: int
    end: int


def google_fields(reader: Reader, kind: FieldsKind, lines: Lines) -> Nodes:
    """The entries of a section like ``name (type): description``."""
    if kind == "returns":
        return _google_returns(reader, lines)
    entries: list[_Entry] = []
    previous_end = 0
    for first, rest in _entries(lines):
        end = end_of([first, *rest])
        # A long type goes on until its bracket closes. The description then starts on that later line.
        last = first
        while rest and rest[0].text and _OPENS_TYPE.match(first.text) and "(" in _masked(first.text).partition(":")[0]:
            last, rest = tail(rest[0], 0), rest[1:]
            first = Line(f"{first.text} {last.text}", first.at)
        colon = _colon(first.text)
        label = head(first, colon) if colon >= 0 else first
        names, written_type = ((), label) if kind == "raises" else _names_and_type(label)
        is_entry = _is_type(label.text) if kind == "raises" else names and (colon >= 0 or written_type or not entries)
        if is_entry:
            start = len(last.text) - (len(first.text) - colon - 1 if colon >= 0 else 0)
            if entries:
                # Only now is it sure that unindented lines were no remark on the whole section.
                entries[-1].end = previous_end
            entries.append(_Entry(names, written_type, [tail(last, max(start, 0)), *rest], first.at, end))
        elif entries:
            entries[-1].text += [first, *rest]  # A continuation line that lacks its indentation.
        else:
            entries.append(_Entry((), None, [first, *rest], first.at, end))
        previous_end = end
    return tuple(
        Field(
            entry.names,
            description(reader, entry.text),
            read_type(reader, entry.written_type),
            at=entry.at,
            end=entry.end,
        )
        for entry in entries
    )


def numpy_fields(reader: Reader, kind: FieldsKind, lines: Lines) -> Nodes:
    """The entries of a section like ``name : type`` above an indented description, and any prose between them."""
    nodes: list[Node] = []
    prose: list[Line] = []
    for first, rest in _entries(lines):
        end = end_of([first, *rest])
        colon = _colon(first.text)
        names, written_type = _names_and_type(head(first, colon) if colon >= 0 else first)
        if kind == "methods":
            written_type = None
        if kind == "raises" and colon >= 0 and names:
            names, written_type, rest = (), head(first, colon), [tail(first, colon + 1), *dedented(rest)]
        elif names and colon >= 0:
            written_type = tail(first, colon + 1)
        elif kind in ("returns", "raises") and not prose and (trimmed(rest) or _is_type(first.text)):
            names, written_type = (), first
        if first.text.startswith(".. ") or not (names or written_type):
            prose += [first, *rest]
            continue
        nodes += reader.blocks(prose)
        prose = []
        nodes.append(Field(names, reader.blocks(dedented(rest)), read_type(reader, written_type), at=first.at, end=end))
    return (*nodes, *reader.blocks(prose))


def see_also(reader: Reader, lines: Lines) -> Nodes:
    """NumPy's list of related objects, and any prose around it."""
    runs: list[tuple[bool, list[Line]]] = []
    for first, rest in _entries(lines):
        colon = _related_colon(first.text)
        is_entry = bool(first.text) and all(_RELATED.fullmatch(name.text) for name in _related_names(first))
        in_paragraph = bool(runs) and not runs[-1][0] and bool(runs[-1][1][-1].text)
        if in_paragraph and not first.text[:colon].endswith(" "):
            is_entry = False  # The last words of a sentence.
        if not runs or runs[-1][0] != is_entry:
            runs.append((is_entry, []))
        runs[-1][1].extend([first, *rest])
    nodes: Nodes = ()
    for is_list, run in runs:
        if is_list:
            nodes += (List("definition", tuple(_related_item(reader, *entry) for entry in _entries(run))),)
        else:
            nodes += reader.blocks(run)
    return nodes


def _related_colon(text: str) -> int:
    """Where the names of a related entry end."""
    colon = _colon(re.sub(_ADDRESS, lambda match: "x" * len(match[0]), text))
    return colon if colon >= 0 else len(text)


def _related_names(first: Line) -> list[Line]:
    label = first.text[: _related_colon(first.text)]
    return [Line(word[0].strip(), first.at + word.start()) for word in re.finditer(r"[^,\s][^,]*", label)] or [first]


def _related_item(reader: Reader, first: Line, rest: Lines) -> Item:
    term: list[Node] = []
    for name in _related_names(first):
        if re.fullmatch(_DOTTED, name.text):
            target = name.text.lstrip("~").rstrip(".")
            shown = target.rpartition(".")[2] if name.text[0] == "~" else target
            term += [", ", Ref(RefRole.GUESS, target, (InlineCode(shown),), name.at)]
        else:
            term += [", ", *reader.inline([name])]
    return Item(description(reader, [tail(first, _related_colon(first.text) + 1), *rest]), tuple(term[1:]))


def is_entry_list(lines: Lines) -> bool:
    """Whether each entry of a Google section is like ``name (type): description``."""
    return bool(lines) and all(
        _names_and_type(head(first, max(_colon(first.text), 0)))[0] for first, _ in _entries(lines)
    )


def description(reader: Reader, lines: Lines) -> Nodes:
    """Reads a description that starts in the middle of its first line."""
    first, rest = lines[0], list(lines[1:])
    if rest and not (first.text.endswith("::") or first.text.startswith(".. ")):
        rest = dedented(rest)
        if rest and rest[0].text and indent_of(rest[0]):
            # Aligned under the first word, while what follows is not.
            end = next((index for index, line in enumerate(rest) if not indent_of(line)), len(rest))
            rest[:end] = dedented(rest[:end])
    if rest and _STARTS_BLOCK.match(rest[0].text) and not _STARTS_BLOCK.match(first.text):
        rest.insert(0, Line("", rest[0].at))
    return reader.blocks([first, *rest])


def read_type(reader: Reader, line: Line | None) -> Nodes:
    """A type as a docstring gives it."""
    if line is None:
        return ()
    text = _OPTIONAL.sub("", line.text)
    return reader.inline([Line(text, line.at)]) if "`" in text else type_nodes(text.replace("\\", ""))


def _google_returns(reader: Reader, lines: Lines) -> Nodes:
    firsts = [first for first, _ in _entries(lines)]
    labels = [_names_and_type(head(first, max(_colon(first.text), 0))) for first in firsts]
    if (
        all(names and (written_type or len(labels) > 1) for names, written_type in labels)
        and firsts[0].text[0] not in "-*"
    ):
        return google_fields(reader, "parameters", lines)
    colon = _colon(lines[0].text)
    if colon > 0 and _is_type(lines[0].text[:colon].strip()):
        text = description(reader, [tail(lines[0], colon + 1), *lines[1:]])
        return (Field((), text, read_type(reader, head(lines[0], colon)), at=lines[0].at, end=end_of(lines)),)
    body = list(lines)
    if len(lines) > 1 and lines[0].text.endswith(":") and _STARTS_BLOCK.match(lines[1].text):
        body.insert(1, Line("", lines[1].at))  # Napoleon ends the type at that colon, so the list starts a block.
    return (Field((), reader.blocks(body), at=lines[0].at, end=end_of(lines)),)


def _entries(lines: Lines) -> Iterator[tuple[Line, Lines]]:
    lines = trimmed(lines)
    index = 0
    while index < len(lines):
        end = block_end(lines, index + 1, indent_of(lines[index]))
        yield tail(lines[index], 0), lines[index + 1 : end]
        index = end


def _masked(text: str) -> str:
    """The text with its roles, literals and bracketed parts blanked out by letters."""
    text = _QUOTED.sub(lambda match: "x" * len(match[0]), text)
    for _ in range(MAX_DEPTH):
        text, count = re.subn(r"[(\[{（][^()\[\]{}（）]*+[)\]}）]", lambda match: "x" * len(match[0]), text)
        if not count:
            break
    return text


def _colon(text: str) -> int:
    """The index of the colon that ends an entry's label, or -1."""
    if plain := _PLAIN_LABEL.match(text):
        return plain.end()
    match = re.search(r"(?<!:):(?!:)|：", _masked(text))
    return match.start() if match else -1


def _is_type(text: str) -> bool:
    return bool(_TYPE.fullmatch(_masked(text)))


def _names_and_type(label: Line) -> tuple[tuple[str, ...], Line | None]:
    text, written_type = label.text, None
    if text.isidentifier() and text.isascii():
        return (text,), None
    if typed := _TYPED.fullmatch(text) or (text.endswith("]") and re.fullmatch(r"(.+?) \[(.*)\]", text)):
        text, written_type = typed[1], Line(typed[2].strip(), label.at + typed.start(2))
    text = _DECORATED_NAME.sub("", text)
    if not _NAMES.fullmatch(text):
        return (), None
    names = [name.replace("\\", "") for name in re.split(r"(?:(?<!\s)\s++)?[,，/]\s*| and | or ", text)]
    if len(names) > 1 and text.endswith(", optional"):  # NumPy's remark, in an entry that gives no type.
        names.pop()
    return tuple(names), written_type
