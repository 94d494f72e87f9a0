"""Inline reST that is one character away from what was meant, and which Sphinx publishes as plain text."""

import re

from refwright.markup.directives.dispatch import DIRECTIVES
from refwright.markup.lines import Lines, offset_in
from refwright.markup.reader import Reader
from refwright.markup.roles import PYTHON_ROLES
from refwright.source.lazy_regex import lazy_regex

_ROLE = rf"(?:py:)?(?:{'|'.join(sorted({*PYTHON_ROLES, 'doc', 'math', 'ref', 'term'} - {'any', 'const', 'type'}))})"
_MISS = lazy_regex(
    # The look-ahead only saves time: it keeps the alternatives from being tried at every character.
    rf"""(?=[:`.]|\b[a-z]++:)(?:
    (?<![\w:])(?P<spaced>:{_ROLE}:)(?P<space>[ ]+)(?=`[^`\s])
    |(?<![\w:])(?P<unclosed>:{_ROLE}[ ]?)(?=`[^`\s])
    |(?<![\w:])(?P<bare>:{_ROLE}:~?\w++(?:\.\w++)++`?)
    |(?<![\w:`-])(?P<unopened>{_ROLE}:)(?=`[^`\s]+`)
    |(?<![\w:])(?P<doubled>:{_ROLE}:``[^`\s]+``)
    |``.+?``
    |(?::[\w.+-]++){{1,4}}:`[^`]*`
    |`[^`<]*[^`<\s](?P<tight><)https?://[^`<>]+>`_
    |`[^`<]+<(?:https?://|mailto:)[^`<>]+(?P<link>>_{{1,2}}`(?!_)|>`[ ]_(?![\w`])|>`(?![_:]))
    |`[^`]*`
    |^(?P<joined>\.\.)(?P<directive>[a-z-]+)::(?=\s|$))""",
    re.X | re.S | re.M,
)

_SOUND = lazy_regex(r"(?:[^:`.]++|\.(?!\.)|:(?=[ \n]|\Z)|``[^`]++``|(?<![\w:]):[a-z]++:`[^`]++`|`[^`<]++`)*+")
"""A text with nothing but literals and whole roles. Most are such, and this is far quicker to tell."""


def is_role(name: str) -> bool:
    """Whether a word is the name of a role that authors often use."""
    return bool(re.fullmatch(_ROLE, name))


def report_spaced_role(reader: Reader, at: int, role: str, space: str) -> None:
    """Reports ``:role:`` with a space before its backtick."""
    reader.near_miss(at, f"a space between '{role}' and its backtick makes it plain text", role + space, role)


def report_near_misses(reader: Reader, lines: Lines, text: str) -> None:
    """Looks through the text of one paragraph, but not into its literals."""
    may_have_one = "`" in text or " :" in text or text.startswith("..")
    for match in _MISS.finditer(text) if may_have_one and not _SOUND.fullmatch(text) else ():
        if not (kind := next((name for name, found in match.groupdict().items() if found), None)):
            continue
        written, at = match[kind], offset_in(lines, match.start(kind))
        if kind == "spaced":
            report_spaced_role(reader, at, written, match["space"])
        elif kind in ("unclosed", "unopened"):
            meant = f":{written.strip(': ')}:"
            reader.near_miss(at, f"'{written.strip()}' lacks a colon; write '{meant}' for the role", written, meant)
        elif kind == "bare":
            role, _, target = written.rpartition(":")
            reader.near_miss(at, "a role needs backticks around its target", written, f"{role}:`{target.rstrip('`')}`")
        elif kind == "tight":
            reader.near_miss(at, "a link needs a space before its '<'", written, " <")
        elif kind == "doubled":
            reader.near_miss(at, "a role takes single backticks", written, written.replace("``", "`"))
        elif kind == "link":
            message = "a link needs an underscore straight after its closing backtick"
            reader.near_miss(at, message, written, ">`" + "_" * max(written.count("_"), 1))
        elif match["directive"] in DIRECTIVES:
            reader.near_miss(
                at, f"this is plain text; write '.. {match['directive']}::' for the directive", written, ".. "
            )
