"""The inline syntax of PyMdown's extensions: keys, raised, lowered and marked text, emoji and icons."""

import re
from collections.abc import Callable, Collection, Iterator

from markdown_it.rules_inline import StateInline

from refwright.markup.markdown.attributes import ATTRIBUTES
from refwright.markup.reader import Reader
from refwright.model.tree import Icon, Line, Nodes, Raw, Span
from refwright.source.lazy_regex import lazy_regex

_PATTERNS = {
    "bracket-math": {"formula": r"\\\(((?:\\[^)]|[^\\]){1,2000}?)\\\)"},
    "caret": {"ins": r"\^\^(?=\S)(.{1,500}?)(?<=\S)\^\^", "sup": r"(?<!\[)\^((?:[^\s^]|\\ ){1,100})\^"},
    "critic": {
        "added": r"\{\+\+(.{1,2000}?)\+\+\}",
        "removed": r"\{--(.{1,2000}?)--\}",
        "replaced": r"\{~~(.{1,2000}?)~~\}",
        "marked": r"\{==(.{1,2000}?)==\}",
        "comment": r"\{>>(.{1,2000}?)<<\}",
    },
    "keys": {"keys": r"""\+\+((?:[\w-]++|"[^"]++")(?:\+(?:[\w-]++|"[^"]++"))*+)\+\+"""},
    "mark": {"mark": r"(?<![\w=])==(?=[^\s=])(.{1,500}?)(?<=\S)==(?![\w=])"},
    "tilde": {"sub": r"(?<!~)~((?:[^\s~]|\\ ){1,100})~(?!~)"},
}
_TAGS = {"added": "ins", "removed": "del", "marked": "mark", "comment": "em"}
_ICON = lazy_regex(rf":(material|octicons|fontawesome(?:-[a-z]+)?|simple|lucide)-([\w-]+):(?:{ATTRIBUTES})?")
_SIGNS = {
    **dict.fromkeys(("check", "checkbox-marked", "circle-check", "square-check"), "✓"),
    **dict.fromkeys(("close", "x", "xmark", "circle-xmark", "cancel"), "✗"),
    "arrow-right": "→",
    "arrow-left": "←",
    "arrow-up": "↑",
    "arrow-down": "↓",
}
_ICON_VARIANT = lazy_regex(r"(-(\d+|all|bold|circle|fill|outline|thick|thin))+$")


def mark_rule(extensions: Collection[str]) -> Callable[[StateInline, bool], bool]:
    """The rule for the syntax that is switched on. Its tokens have the type ``mark``, and their kind in ``info``."""
    patterns = {
        kind: re.compile(pattern, re.S) for name in extensions for kind, pattern in _PATTERNS.get(name, {}).items()
    }

    def rule(state: StateInline, silent: bool) -> bool:
        if state.src[state.pos] not in "\\^{+=~":
            return False
        for kind, pattern in patterns.items():
            if match := pattern.match(state.src, state.pos, state.posMax):
                if not silent:
                    token = state.push("mark", "", 0)
                    token.content, token.info = match[1], kind
                state.pos = match.end()
                return True
        return False

    return rule


def read_mark(reader: Reader, kind: str, content: str, at: int) -> Nodes:
    """The nodes for a token of :func:`mark_rule`."""
    if kind == "formula":
        return (reader.math(content.strip(), at),)
    if kind == "keys":
        keys = re.findall(r'"([^"]+)"|([\w-]+)', content)
        labels = [quoted or name.replace("-", " ").title() for quoted, name in keys]
        return tuple(node for label in labels for node in ("+", Span("kbd", (label,))))[1:]
    if kind == "replaced":
        old, _, new = content.partition("~>")
        return (*read_mark(reader, "removed", old, at), *read_mark(reader, "added", new, at))
    children = reader.inline([Line(content.replace("\\ ", " ").replace("\n", " "), at)])
    if kind in ("sub", "sup"):
        return (Span("sub" if kind == "sub" else "sup", children),)
    tag = _TAGS.get(kind, kind)
    return (Raw(f"<{tag}>"), *children, Raw(f"</{tag}>"))


def split_icons(text: str, *, is_alone: bool) -> Iterator[str | Icon]:
    """A text and the theme's icons in it. A tick or an arrow becomes its character.

    Args:
        text: A run of plain text.
        is_alone: Whether it is all that a cell or a link holds. An icon that is the whole of it then leaves its name.
    """
    end = 0
    for icon in _ICON.finditer(text):
        yield text[end : icon.start()]
        end, name = icon.end(), _ICON_VARIANT.sub("", icon[2])
        if name in _SIGNS:
            yield _SIGNS[name]
        elif is_alone and icon[0] == text.strip():
            yield name.replace("-", " ")
        elif icon[1] == "material":
            yield Icon("pictogrammers", icon[2])
        elif icon[1] == "octicons":
            yield Icon("octicons", re.sub(r"-\d+$", "", icon[2]))
    yield text[end:]


def with_emoji(text: str) -> str:
    """A text with the character for each known name such as ``:rocket:``."""
    if not re.search(r":[\w+-]+:", text):
        return text
    from rich.emoji import Emoji  # Slow to import.

    return re.sub(rf"(:[a-z0-9_+-]+:)(?:{ATTRIBUTES})?", lambda name: Emoji.replace(name[1]), text)
