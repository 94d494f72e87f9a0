"""Doc comments: their text without its markers, and the commands that say what they describe."""

import re
from typing import NamedTuple

from refwright.extract.cpp.tokens import Token
from refwright.source.text import Text

_LONGEST_NAME = 500
_LINE_MARKER = re.compile(r"[ \t]*//[/!]<?")
_STAR = re.compile(r"[ \t]*\*+(?![^\s\\@])|[ \t]*\*(?!\*)")
_CODE = re.compile(r"[\\@](code|verbatim|rst)\b.*?[\\@]end\1|```.*?```|`[^`\n]*`", re.S)
_NAMING = re.compile(r"(?<![\w\\@])[\\@](class|struct|union|enum|concept|namespace|def|typedef|var|fn)[ \t]+([^\n]+)")
_GROUP = re.compile(r"(?<![\w\\@])[\\@](defgroup|addtogroup|weakgroup)[ \t]+([\w-]+)[ \t]*((?:(?![\\@][{a-z]).)*)")
_IN_GROUP = re.compile(r"(?<![\w\\@])[\\@]ingroup((?:[ \t]+[\w-]+)+)")
_DETACHED = re.compile(r"(?<![\w\\@])[\\@](file|page|mainpage|name|dir|example|copyright|license)\b")
_FILE = re.compile(r"[\\@]file\b")
_SWITCH = re.compile(r"[\\@](?:[{}]|cond\b.*|endcond\b)")
_LABEL = re.compile(r"[\\@](?:page|(?:sub)*section|paragraph|anchor)\s+([\w-]+)|\{#([\w-]+)\}")


class Comment(NamedTuple):
    """One doc comment."""

    text: Text
    is_trailing: bool
    """Whether it describes what comes before it."""
    target: str
    """The name that a command such as ``@class`` or ``@fn`` says it describes."""
    group: tuple[str, str] | None
    """The name and title of a group that it defines or adds to."""
    groups: tuple[str, ...]
    """The groups that it names with ``@ingroup``."""
    is_detached: bool
    """Whether it is about no declaration at all."""
    bare: str
    """The text without its code, for looking for commands."""

    @property
    def is_about_file(self) -> bool:
        """Whether it describes the file that it stands in."""
        return bool(_FILE.search(self.bare))

    @property
    def labels(self) -> list[str]:
        """The places that ``\\ref`` can name."""
        return [first or second for first, second in _LABEL.findall(self.bare)]


def read_comment(token: Token) -> Comment:
    """The comment of a token."""
    text = _unmarked(token)
    is_trailing = token.text[3:4] == "<"
    if "\\" not in text.value and "@" not in text.value:
        return Comment(text, is_trailing, target="", group=None, groups=(), is_detached=not text.value, bare="")
    bare = _CODE.sub(" ", text.value)
    naming, group = _NAMING.search(bare), _GROUP.search(bare)
    is_detached = bool(_DETACHED.search(bare) and not re.match(r"\s*[\\@]brief", bare)) or bool(_FILE.search(bare))
    return Comment(
        text=text,
        is_trailing=is_trailing,
        target=_target(naming[1], naming[2]) if naming else "",
        group=(group[2], group[3].strip()) if group else None,
        groups=tuple(name for names in _IN_GROUP.findall(bare) for name in names.split()),
        is_detached=is_detached or not _SWITCH.sub("", text.value).strip(),
        bare=bare,
    )


def _target(command: str, rest: str) -> str:
    if command not in ("fn", "var", "typedef"):
        return rest.split()[0].partition("(")[0]
    head, bracket, parameters = rest.partition("(")
    name = re.search(r"(?:\w++(?:<[^<>]*>)?::)*(?:operator\s*\S+|~?\w++)\s*+;?\s*+$", head[-_LONGEST_NAME:])
    return re.sub(r"<[^<>]*>(?=::)", "", name[0].strip("; ")) + bracket + parameters if name else rest


def _unmarked(token: Token) -> Text:
    written = token.file.slice(token.at, token.at + len(token.text))
    is_block = token.text.startswith("/*")
    lines = (token.text[:-2].rstrip("*") if is_block else token.text).split("\n")
    # Stars are a margin only if every line has one; else they are bullets or emphasis.
    has_margin = is_block and all(_STAR.match(line) for line in lines[1:] if line.strip())
    is_mostly_starred = is_block and 2 * sum(bool(_STAR.match(line)) for line in lines[1:]) > len(lines)
    ranges, start = [], 0
    for number, line in enumerate(lines):
        if not is_block:
            cut = _marker_length(_LINE_MARKER, line)
        elif number == 0:
            cut = len("/**<") if line[3:4] == "<" else len("/**")
        elif has_margin or is_mostly_starred:
            cut = _marker_length(_STAR, line)
        else:
            cut = 0
        end = start + len(line)
        if number < len(lines) - 1:
            end += 1  # Keeps the line break.
        ranges.append((start + cut, end))
        start = end
    text = written.pick(ranges)
    # A leading blank line makes the first line count towards the margin, as it should in a `///` comment.
    return (text if is_block else Text.join([Text.derived("\n", written.position(0)), text])).clean()


def _marker_length(pattern: re.Pattern[str], line: str) -> int:
    marker = pattern.match(line)
    return marker.end() if marker else 0
