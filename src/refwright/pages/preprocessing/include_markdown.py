"""``{% include "file" %}`` and ``{% include-markdown "file" %}`` of the include-markdown plugin."""

import posixpath
import re

from refwright.pages.draft import Draft
from refwright.pages.preprocessing.splicing import dedented, indented, is_endless, lines_of, read_included, report
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_ARGUMENT = lazy_regex(rf"\s++([\w-]++)=({_QUOTED}|[\w-]++)")
_INCLUDE = lazy_regex(rf"\{{%\s*+include(?:-markdown)?\s++({_QUOTED})((?:{_ARGUMENT.pattern})*+)\s*+%\}}")
_FENCE_OR_HEADING = lazy_regex(r"(?ms)^(```|~~~).*?^\1|^(#+)(?= )")


def with_includes(draft: Draft, text: Text, nesting: tuple[str, ...] = ()) -> Text:
    """The text with what each tag asks for in its place."""
    pieces, done = [], 0
    for tag in _INCLUDE.finditer(text.value):
        arguments = {name: _unquoted(value) for name, value in _ARGUMENT.findall(tag[2])}
        lines = _included(draft, text.slice(*tag.span()), _unquoted(tag[1]), arguments, nesting)
        before = text.value[text.value.rfind("\n", 0, tag.start()) + 1 : tag.start()]
        margin = "" if arguments.get("preserve-includer-indent") == "false" else " " * len(before)
        pieces += [text.slice(done, tag.start()), *lines[:1], *indented(lines[1:], margin)]
        done = tag.end()
    return Text.join([*pieces, text.slice(done)])


def _included(draft: Draft, tag: Text, path: str, arguments: dict[str, str], nesting: tuple[str, ...]) -> list[Text]:
    if is_remote(path) or "*" in path:
        report(draft, tag, Cause.UNEXPANDED_SNIPPET, f"'{path}' is not included: it is an address or a pattern", path)
        return []
    beside, docs = posixpath.dirname(tag.position(0).file) or ".", draft.library.docs
    folders = [beside] if path.startswith(("./", "../")) else [docs, beside]
    text = read_included(draft, tag, path, folders, arguments.get("encoding", ""))
    if text is None:
        return []
    for option in ("start", "end"):
        if marker := arguments.get(option):
            if (found := text.value.find(marker)) < 0:
                report(draft, tag, Cause.MISSING_INCLUDE_PART, f"{option} '{marker}' is not found in '{path}'", path)
            else:
                text = text.slice(found + len(marker)) if option == "start" else text.slice(0, found)
    part = str(text.position(0))
    if is_endless(draft, tag, part, nesting):
        return []
    text = with_includes(draft, text, (*nesting, part))
    if re.fullmatch(r"-?\d", offset := arguments.get("heading-offset", "")):
        headings = (match for match in _FENCE_OR_HEADING.finditer(text.value) if match[2])
        text = text.substituted((*match.span(), "#" * max(len(match[2]) + int(offset), 1)) for match in headings)
    lines = dedented(lines_of(text)) if arguments.get("dedent") == "true" else lines_of(text)
    if arguments.get("trailing-newlines") == "false" or not text.value.endswith("\n"):
        lines[-1] = lines[-1].slice(0, len(lines[-1].value) - 1)
    return lines


def _unquoted(value: str) -> str:
    return value[1:-1].replace("\\n", "\n") if value[0] in "\"'" else value
