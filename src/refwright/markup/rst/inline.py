"""Inline reST, through a private instance of docutils' inliner that records where each node starts."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any

from docutils import nodes, utils
from docutils.parsers.rst import states

from refwright.markup.lines import Lines, joined, offset_in
from refwright.markup.reader import Reader
from refwright.markup.roles import interpret
from refwright.markup.rst.anonymous import Anonymous
from refwright.markup.rst.machine import inliner_patterns, settings
from refwright.model.tree import InlineCode, Link, Node, Nodes, Ref, RefRole, Span, Target


def read_inline(reader: Reader, lines: Lines, anonymous: Anonymous) -> Nodes:
    """The nodes for the text of one paragraph."""
    text = joined(lines)
    inliner, memo = _inliner()
    parsed, _ = inliner.parse(text, 0, memo, nodes.paragraph())
    found: list[Node] = []
    for node in parsed:
        if isinstance(node, nodes.Text):
            found.append(node.astext())
        else:
            at = offset_in(lines, len(text) - getattr(node, "remaining", len(text)))
            found += _convert(reader, node, at, anonymous)
    return tuple(found)


def _convert(reader: Reader, node: Any, at: int, anonymous: Anonymous) -> Iterator[Node]:
    text = node.astext()
    match node.tagname:
        case "literal":
            yield InlineCode(text)
        case "emphasis" | "strong":
            yield Span("em" if node.tagname == "emphasis" else "strong", (text,))
        case "inline":
            yield from interpret(reader, node["role"], node.rawsource, at)
        case "substitution_reference":
            yield Ref(RefRole.SUBSTITUTION, " ".join(text.split()), (node.rawsource,), at)
        case "footnote_reference" | "citation_reference":
            name = node.get("refname") or anonymous.next("*" if node["auto"] == "*" else "#", "reference")
            role = RefRole.FOOTNOTE if node.tagname == "footnote_reference" else RefRole.CITATION
            yield Ref(role, name, (node.rawsource.removesuffix("_"),), at)
        case "reference":
            is_substitution = node.children and node[0].tagname == "substitution_reference"
            shown = tuple(_convert(reader, node[0], at, anonymous)) if is_substitution else (text,)
            if "refuri" in node:
                yield Link(node["refuri"], shown, at)
            else:
                role = RefRole.LINK_TARGET if node.rawsource.startswith(("`", "|")) else RefRole.WORD
                yield Ref(role, node.get("refname") or anonymous.next("_", "reference"), shown, at)
        case "target":
            for name in node["names"]:
                yield Target(name, node.get("refuri", ""), node.get("refname", ""), at=at)
            if text:
                yield text
        case _:
            # A lone `*` or `|`, as in `*args`, is shown as it was meant. An open backtick is not.
            if "`" in text:
                reader.report(at, f"inline markup {text!r} is not closed, or not closed before a space or punctuation")
            yield text


class _Forgetful:
    """Stands in for the document, to which the inliner reports names that we do not need."""

    def __init__(self) -> None:
        self.settings = settings()
        self.reporter = utils.new_reporter("", self.settings)

    def __getattr__(self, name: str) -> Callable[..., str]:
        return lambda *_, **__: "id"


@cache
def _inliner() -> tuple[Any, Any]:
    def recording(method: Any) -> Any:
        def dispatch(inliner: Any, match: re.Match[str], line: int) -> Any:
            before, found, remaining, messages = method(inliner, match, line)
            for node in found:
                node.remaining = len(match.string) - len(before)
            return before, found, remaining, messages

        return dispatch

    def interpreted(rawsource: str, text: str, role: str, line: int) -> tuple[list[Any], list[Any]]:
        return [nodes.inline(nodes.unescape(text, restore_backslashes=True), role=role or "")], []

    inliner = states.Inliner()
    inliner.patterns = inliner_patterns()
    inliner.implicit_dispatch.append((inliner.patterns.uri, inliner.standalone_uri))
    inliner.dispatch = {start: recording(method) for start, method in inliner.dispatch.items()}
    inliner.interpreted = interpreted
    document = _Forgetful()
    return inliner, SimpleNamespace(document=document, reporter=document.reporter, language=None)
