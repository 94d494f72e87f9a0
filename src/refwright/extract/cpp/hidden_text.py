"""Takes out what an author hid from readers, with ``\\cond``, ``\\if`` or ``\\internal``.

This is done as the headers are read, so that no page, search index or export can come by that text.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from refwright.extract.cpp.conditions import holds
from refwright.extract.cpp.macros import TooLarge
from refwright.extract.cpp.tokens import COMMENT_OR_STRING, SourceFile, Token
from refwright.model.cpp import CommentOptions
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

COMMAND = r"(?:(?<![\\@])\\|(?<![\w\\@])@)"
"""What starts a command. An ``@`` inside a word, as in an address, does not."""
_CODE = lazy_regex(r"[\\@](code|verbatim|rst)\b.*?[\\@]end\1|```.*?```|`[^`\n]*`|[\\@]f[$\[({].*?[\\@]f[$\])}]", re.S)
_LABEL = r"(?:[ \t]*(?P<label>\([\w \t!&|()-]*\)|!?[ \t]*[A-Za-z_][\w-]*))?"
_CONDITION = lazy_regex(
    rf"{COMMAND}(?:(?P<word>ifnot|if|elseif|cond)\b{_LABEL}|(?P<end>else|endif|endcond)\b|noop\b.*)"
    r"|[\\@]~(?P<language>[a-z-]*)(?=\s|$)"
)
_INTERNAL = lazy_regex(rf"{COMMAND}(internal|endinternal|(?:sub)*section)\b")
_MARGIN = lazy_regex(r"(?m)^[ \t]*(?://[/!]<?|/\*[*!]<?|\*(?!/))|\*/\Z|\s")


def code_blanked(text: str) -> str:
    """A comment with spaces in place of its code and formulas, in which a command is only shown."""
    return _CODE.sub(lambda code: " " * len(code[0]), text)


def is_enabled(label: str, enabled: Collection[str]) -> bool:
    """Whether a section's label holds. It may be an expression such as ``(A && !B)``."""
    expression = re.sub(r"[\w-]+", lambda name: str(int(name[0] in enabled)), label)
    try:
        return bool(label) and holds(expression, {}, Token("", SourceFile("", ""), 0), lambda _: False)
    except TooLarge:
        return False


class Exclusions:
    """The stretches of each file from a ``\\cond`` to its ``\\endcond``. Plain comments may hold those two as well."""

    def __init__(self, options: CommentOptions) -> None:
        self._enabled = options.enabled_sections
        self._aliases = {
            name: text.strip() for name, text in options.aliases if re.fullmatch(r"\s*[\\@](end)?cond\b.*", text)
        }
        names = "|".join(map(re.escape, ["cond", "endcond", *self._aliases]))
        self._hint = re.compile(rf"[\\@](?:{names})\b")
        self._command = re.compile(rf"{COMMAND}(?:cond\b{_LABEL}|(?P<name>{names})\b)")
        self._edges: dict[SourceFile, list[int]] = {}

    def covers(self, token: Token) -> bool:
        """Whether a token is in such a stretch."""
        return bisect_right(self._edges_of(token.file), token.at) % 2 == 1

    def visible(self, comment: Token) -> Token:
        """A comment with spaces for the words that are excluded. Its markers stay, and so does every position."""
        edges, text = self._edges_of(comment.file), comment.text
        first = bisect_right(edges, comment.at) // 2 * 2
        if first == len(edges) or edges[first] >= comment.at + len(text):
            return comment
        kept = {at for margin in _MARGIN.finditer(text) for at in range(*margin.span())}
        characters = (
            character if at in kept or bisect_right(edges, comment.at + at) % 2 == 0 else " "
            for at, character in enumerate(text)
        )
        return replace(comment, text="".join(characters))

    def _edges_of(self, file: SourceFile) -> list[int]:
        """The offsets at which a stretch starts and ends, in turn."""
        if file not in self._edges:
            self._edges[file] = list(self._find_edges(file.text)) if self._hint.search(file.text) else []
        return self._edges[file]

    def _find_edges(self, text: str) -> Iterator[int]:
        sections: list[bool] = []
        for comment in COMMENT_OR_STRING.finditer(text):
            if comment[0][0] != "/" or not self._hint.search(comment[0]):
                continue
            for written in self._command.finditer(code_blanked(comment[0])):
                command = self._command.match(self._aliases.get(written["name"], "")) or written
                was_shown = all(sections)
                if command["name"] == "endcond":
                    del sections[-1:]
                else:
                    sections.append(is_enabled(command["label"] or "", self._enabled))
                if was_shown != all(sections):
                    yield comment.start() + (written.start() if was_shown else written.end())
        if not all(sections):
            yield len(text) + 1


@dataclass
class _Branch:
    is_shown: bool
    is_decided: bool
    """Whether this or an earlier branch of its ``\\if`` was chosen."""


def without_disabled(text: Text, enabled: Collection[str]) -> Text:
    """A comment without its ``\\if`` commands, the branches that are not taken, and text in another language."""
    if not _CONDITION.search(text.value):
        return text
    branches: list[_Branch] = []
    is_english, start, kept = True, 0, []
    for command in _CONDITION.finditer(code_blanked(text.value)):
        if is_english and all(branch.is_shown for branch in branches):
            kept.append((start, command.start()))
        start, word = command.end(), command["word"] or command["end"]
        is_true = word == "else" or is_enabled(command["label"] or "", enabled) != (word == "ifnot")
        if word in ("if", "ifnot", "cond"):
            branches.append(_Branch(is_shown=is_true, is_decided=is_true))
        elif word in ("elseif", "else") and branches:
            was_decided = branches[-1].is_decided
            branches[-1] = _Branch(is_shown=is_true and not was_decided, is_decided=is_true or was_decided)
        elif word in ("endif", "endcond"):
            del branches[-1:]
        elif command["language"] is not None:
            is_english = command["language"] in ("", "english")
    if is_english and all(branch.is_shown for branch in branches):
        kept.append((start, len(text.value)))
    return text.pick(kept).clean()


def without_internal(text: Text) -> Text:
    """A comment without its internal parts, or the very same text if it has none.

    Such a part ends at ``\\endinternal``, at the end of the section that it starts in, or else with the comment.
    """
    if "internal" not in text.value:
        return text
    kept: list[tuple[int, int]] = []
    start: int | None = 0
    level = 0
    for command in _INTERNAL.finditer(code_blanked(text.value)):
        word = command[1]
        if word == "internal" and start is not None:
            kept.append((start, command.start()))
            start = None
        elif word == "endinternal" and start is None:
            start = command.end()
        elif word.endswith("section") and (start is not None or word.count("sub") < level):
            level = word.count("sub") + 1
            start = command.start() if start is None else start
    if not kept:
        return text
    if start is not None:
        kept.append((start, len(text.value)))
    return text.pick(kept).clean()
