"""reST that parses without a word, and yet is plainly not what its author meant. Only ``check`` reports these."""

import re

from refwright.markup.directives.dispatch import DIRECTIVES
from refwright.markup.lines import Lines, indent_of, offset_in
from refwright.markup.reader import Reader
from refwright.markup.rst.misses import is_role
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_ENDS = r"(?=[\s.,;:)]|$)"
_SLIP = lazy_regex(
    # Whole literals and roles are matched too, so that nothing is looked for inside them.
    rf"""(?=[`:{{<\[])(?:
    (?<![\w`])(?P<three>```[^`\s][^`]*(?<!\s)``){_ENDS}
    |(?<![\w`])(?P<half_closed>``[^`\s](?:[^`]*[^`\s:=(\[])?`){_ENDS}
    |(?<![\w`])(?P<unclosed>``)[^`\s][^`]*\s``\w[^`]*``
    |(?<![\w`:])(?:``[^`\s][^`]*(?<!\s)``|(?::[\w.+-]++){{1,4}}:`[^`\s][^`]*(?<!\s)`)(?P<glued>[a-zA-Z])
    |(?<![\w`])(?P<stray>`):[\w:]+:`[^`\s]+`(?!`)
    |``.+?``(?!`)
    |(?<![\w:])(?P<role>(?::[\w.+-]++){{1,4}}:`[^`\s][^`]*(?<!\s)``){_ENDS}
    |(?::[\w.+-]++){{1,4}}:`[^`]*`
    |(?<![\w\\])(?P<myst>\{{\w+\}})`[^`\s][^`]*`
    |(?<![\w`])(?P<half_opened>`[^`\s][^`]*(?<!\s)``){_ENDS}
    |`[^`]*`
    |(?<=\s)(?P<nameless>:\w+`){_ENDS}
    |(?P<unopened><)https?://[^`<>\s]+>`_
    |(?<![\w\]!])(?P<markdown>\[[^\[\]`]+\]\(https?://[^\s()]+\)))""",
    re.X | re.S,
)
_BULLET = lazy_regex(r"[-*] +\S")
_JOINED_DIRECTIVE = lazy_regex(r"\.\.([a-z-]+)::$")


def report_inline_slips(reader: Reader, lines: Lines, text: str) -> None:
    """Looks through the text of one paragraph."""
    for match in _SLIP.finditer(text) if "`" in text or "](" in text else ():
        if kind := match.lastgroup:
            _report(reader, kind, offset_in(lines, match.start(kind)), match[kind])
    if len(lines) > 2:
        _report_run_in_list(reader, lines)


def report_joined_directive(reader: Reader, lines: Lines) -> None:
    """Finds ``..math::`` above an indented block, which docutils takes for a paragraph that announces a listing."""
    for line in lines:
        if (match := _JOINED_DIRECTIVE.match(line.text)) and match[1] in DIRECTIVES:
            reader.slip(line.at, f"this is plain text; write '.. {match[1]}::' for the directive", "..", ".. ")


def _report(reader: Reader, kind: str, at: int, written: str) -> None:
    match kind:
        case "three":
            reader.slip(at, "this literal opens with three backticks, and closes with two", written, written[1:])
        case "half_closed":
            reader.slip(at, "this literal opens with two backticks, and closes with one", written, f"{written}`")
        case "half_opened":
            reader.slip(at, "this literal opens with one backtick, and closes with two", written, f"`{written}")
        case "unclosed":
            reader.report(at, "this literal is not closed before the next one opens", Cause.MARKUP_SLIP)
        case "role":
            reader.slip(at, "a role closes with one backtick", written, written[:-1])
        case "glued":
            message = "markup does not end before a letter; put a space there, or a backslash and a space"
            reader.report(at, message, Cause.MARKUP_SLIP)
        case "stray":
            reader.slip(at, "a backtick before a role makes it plain text", "`:", ":")
        case "myst" if is_role(written[1:-1]):
            reader.report(at, f"'{written}' is MyST; in reST, write ':{written[1:-1]}:'", Cause.MARKUP_SLIP)
        case "nameless":
            reader.report(at, "a role's name and its opening backtick are missing", Cause.MARKUP_SLIP)
        case "unopened":
            reader.report(at, "this link has no backtick before its text", Cause.MARKUP_SLIP)
        case "markdown":
            message = "this link is Markdown, which Sphinx shows as written; write `text <address>`_"
            reader.report(at, message, Cause.MARKDOWN_IN_RST)


def _report_run_in_list(reader: Reader, lines: Lines) -> None:
    """Finds bullets that follow a colon with no blank line, and so are only more lines of the paragraph."""
    first = next((index for index, line in enumerate(lines) if _BULLET.match(line.text)), 0)
    if not first or not lines[first - 1].text.endswith(":") or indent_of(lines[first - 1]):
        return
    if any(line.text.startswith(lines[first].text[:2]) for line in lines[first + 1 :]):
        message = "this list needs a blank line before it, or it is shown as one line"
        reader.report(lines[first].at, message, Cause.MARKDOWN_IN_RST)
