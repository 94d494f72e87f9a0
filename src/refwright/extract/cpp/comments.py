"""Doc comments: their text without its markers, and the commands that say what they describe."""

import re
from itertools import pairwise
from typing import NamedTuple

from refwright.extract.cpp.aliases import Aliases
from refwright.extract.cpp.hidden_text import (
    COMMAND,
    Exclusions,
    code_blanked,
    without_disabled,
    without_internal,
)
from refwright.extract.cpp.tokens import Token
from refwright.model.cpp import MAIN_PAGE, Access, CommentOptions
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

ACCESS: dict[str, Access] = {"public": "public", "protected": "protected", "private": "private"}
_LONGEST_NAME = 500
_LINE_MARKER = lazy_regex(r"[ \t]*//[/!]<?")
_STAR = lazy_regex(r"[ \t]*\*+(?![^\s\\@])|[ \t]*\*(?!\*)")
_TITLE = r"[ \t]*((?:(?![\\@][{}a-z]).)*)"
_SUBJECTS = "class|struct|union|enum|concept|namespace|def|typedef|var|fn|property"
_NAMING = lazy_regex(rf"{COMMAND}({_SUBJECTS})[ \t]+([^\n]+)")
_GROUP = lazy_regex(rf"{COMMAND}(defgroup|addtogroup|weakgroup|page)[ \t]+([\w-]+){_TITLE}")
_MAIN_PAGE = lazy_regex(rf"{COMMAND}mainpage\b{_TITLE}")
_MEMBER_GROUP = lazy_regex(rf"{COMMAND}name\b{_TITLE}")
_NEW_SUBJECT = lazy_regex(rf"(?m)^[ \t]*[\\@](?:{_SUBJECTS}|defgroup|addtogroup|weakgroup|page|mainpage|name|file)\b")
_IN_GROUP = lazy_regex(rf"{COMMAND}ingroup((?:[ \t]+[\w-]+)+)")
_ACCESS = lazy_regex(rf"{COMMAND}(public|protected|private)(section)?\b")
_DETACHED = lazy_regex(rf"{COMMAND}(dir|example|copyright|license)\b")
_FILE = lazy_regex(r"[\\@]file\b")
_OF_FUNCTION = lazy_regex(r"[\\@](param|returns?)\b")
_MARK = lazy_regex(rf"{COMMAND}([{{}}])")
_SWITCH = lazy_regex(r"[\\@](?:[{}]|(?:public|protected|private)section\b)")
_STRUCTURE = lazy_regex(rf"[\\@](?:[{{}}]|brief\b|(?:{_SUBJECTS}|ingroup|defgroup|addtogroup|page|file)\b.*)")
_LABEL = lazy_regex(r"[\\@](?:page|(?:sub)*section|paragraph|anchor)\s+([\w-]+)|\{#([\w-]+)\}")


class Topic(NamedTuple):
    """A group or a page that a comment defines or adds to."""

    name: str
    title: str
    is_page: bool


class Comment(NamedTuple):
    """One doc comment, or the part of one that is about one subject."""

    text: Text
    """Without what its author hid."""
    is_trailing: bool
    """Whether it describes what comes before it."""
    bare: str = ""
    """The text without its code, for looking for commands."""
    is_internal: bool = False
    """Whether ``\\internal`` hides all that it says."""

    @property
    def target(self) -> str:
        """The name that a command such as ``@class`` or ``@fn`` says it describes."""
        naming = _NAMING.search(self.bare)
        return _target(naming[1], naming[2]) if naming else ""

    @property
    def topic(self) -> Topic | None:
        """The group or page that it describes."""
        if group := _GROUP.search(self.bare):
            return Topic(group[2], group[3].strip(), is_page=group[1] == "page")
        main = _MAIN_PAGE.search(self.bare)
        return Topic(MAIN_PAGE, main[1].strip(), is_page=True) if main else None

    @property
    def member_group(self) -> str | None:
        """The title after ``\\name``. Some use that command as JSDoc does, to repeat the name of a function."""
        name = _MEMBER_GROUP.search(self.bare)
        return name[1].strip() if name and (self.marks or not _OF_FUNCTION.search(self.bare)) else None

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups that it names with ``@ingroup``."""
        return tuple(name for names in _IN_GROUP.findall(self.bare) for name in names.split())

    @property
    def marks(self) -> list[str]:
        """The braces of its ``@{`` and ``@}``."""
        return _MARK.findall(self.bare)

    @property
    def access(self) -> Access | None:
        """What ``\\private`` and its kin give to its subject."""
        return next((ACCESS[word] for word, section in _ACCESS.findall(self.bare) if not section), None)

    @property
    def section_access(self) -> Access | None:
        """What ``\\privatesection`` and its kin give to all that follows."""
        return next((ACCESS[word] for word, section in _ACCESS.findall(self.bare) if section), None)

    @property
    def is_detached(self) -> bool:
        """Whether it is about no declaration at all."""
        if self.is_about_file or (_DETACHED.search(self.bare) and not re.match(r"\s*[\\@]brief", self.bare)):
            return True
        return not self.is_internal and not _SWITCH.sub("", self.text.value).strip()

    @property
    def is_about_file(self) -> bool:
        """Whether it describes the file that it stands in."""
        return bool(_FILE.search(self.bare))

    @property
    def labels(self) -> list[str]:
        """The places that ``\\ref`` can name."""
        return [first or second for first, second in _LABEL.findall(self.bare)]


class CommentReader:
    """Reads comments with a project's aliases and enabled sections."""

    def __init__(self, options: CommentOptions) -> None:
        self._options = options
        self._aliases = Aliases(options.aliases)
        self.exclusions = Exclusions(options)

    def read(self, token: Token) -> Comment:
        """The comment of a token."""
        return self._comment(token, self._text(token))

    def read_parts(self, token: Token) -> list[Comment]:
        """A comment for each subject. One token may define several groups, or describe several macros."""
        text = self._text(token)
        if len(_NEW_SUBJECT.findall(text.value)) < 2:
            return [self._comment(token, text)]
        starts = [subject.start() for subject in _NEW_SUBJECT.finditer(code_blanked(text.value))]
        cuts = [0, *starts[1:], len(text.value)]
        return [self._comment(token, text.slice(start, end).clean()) for start, end in pairwise(cuts)]

    def read_page(self, text: Text) -> Text:
        """A Markdown file with its aliases replaced, and without what its author hid."""
        text = without_disabled(self._aliases.expanded(text), self._options.enabled_sections)
        return text if self._options.shows_internal else without_internal(text)

    def _text(self, token: Token) -> Text:
        text = comment_text(self.exclusions.visible(token))
        if "\\" not in text.value and "@" not in text.value:
            return text
        return without_disabled(self._aliases.expanded(text), self._options.enabled_sections)

    def _comment(self, token: Token, text: Text) -> Comment:
        is_trailing = token.text[3:4] == "<"
        if "\\" not in text.value and "@" not in text.value:
            return Comment(text, is_trailing)
        shown = text if self._options.shows_internal else without_internal(text)
        is_internal = shown is not text and not _STRUCTURE.sub("", shown.value).strip()
        return Comment(shown, is_trailing, bare=code_blanked(text.value), is_internal=is_internal)


def _target(command: str, rest: str) -> str:
    if command not in ("fn", "var", "typedef", "property"):
        return rest.split()[0].partition("(")[0]
    head, bracket, parameters = rest.partition("(")
    name = re.search(r"(?:\w++(?:<[^<>]*>)?::)*(?:operator\s*\S+|~?\w++)\s*+;?\s*+$", head[-_LONGEST_NAME:])
    return re.sub(r"<[^<>]*>(?=::)", "", name[0].strip("; ")) + bracket + parameters if name else rest


def comment_text(token: Token) -> Text:
    """A comment without its markers and margin."""
    if (aligned := _with_aligned_markers_blanked(token)) is not None:
        return aligned.clean()
    written = Text.written(token.text, token.position)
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


def _with_aligned_markers_blanked(token: Token) -> Text | None:
    """The usual ``///`` comment, which then dedents as a docstring does, to one segment. None for any other."""
    place = token.position
    start = "\n" + " " * (place.column - 1)
    lines = (start + token.text).split(f"{start}///")
    is_aligned = len(lines) == token.text.count("\n") + 2
    if not is_aligned or "\t" in token.text or "///<" in token.text or not "".join(lines).strip():
        return None
    blanked = "".join([f"{start}   {line}" if line else "\n" for line in lines[1:]])
    return Text.written(blanked, Position(place.file, place.line - 1))


def _marker_length(pattern: re.Pattern[str], line: str) -> int:
    marker = pattern.match(line)
    return marker.end() if marker else 0
