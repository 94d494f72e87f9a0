"""What each of doc-builder's components shows."""

import json
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from refwright.markup.directives.boxes import VERSION_NOTES
from refwright.markup.doc_builder import names
from refwright.markup.doc_builder.tags import component_at
from refwright.markup.lines import Lines, between, dedented, joined
from refwright.markup.reader import Reader
from refwright.model.tree import Box, Directive, Line, Link, Node, Nodes, Paragraph
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_VERSION_NOTES = {"Added": "versionadded", "Changed": "versionchanged", "Deprecated": "deprecated"}
_TAB_TITLES = {
    "curl": "cURL",
    "flax": "Flax",
    "jax": "JAX",
    "js": "JavaScript",
    "node": "Node",
    "pt": "PyTorch",
    "python": "Python",
    "rust": "Rust",
    "tf": "TensorFlow",
}
_TAB = lazy_regex(rf"<(?:{'|'.join(_TAB_TITLES)})>")


class Use(NamedTuple):
    """A component as a text uses it."""

    name: str
    attributes: dict[str, str]
    body: Lines
    at: int


def _tip(reader: Reader, use: Use) -> Nodes:
    kind = "tip" if use.attributes.get("warning", "false") == "false" else "warning"
    return (Box("admonition", reader.blocks(use.body), (kind.title(),), kind),)


def _version_note(reader: Reader, use: Use) -> Nodes:
    kind, version = _VERSION_NOTES[use.name], use.attributes.get("version")
    title = f"{VERSION_NOTES[kind]} {version}" if version else use.name
    return (Box("version", reader.blocks(use.body), (title,), kind),)


def _group(reader: Reader, use: Use) -> Nodes:
    return (Box("group", reader.blocks(use.body)),)


def _option(reader: Reader, use: Use) -> Nodes:
    return (Box("tab", reader.blocks(use.body), (use.attributes.get("id", "Option"),)),)


def _tabs_by_tag(reader: Reader, use: Use) -> Nodes:
    """A tab for each ``<pt>``, ``<python>`` and the like. Those tags mean nothing elsewhere."""
    text = joined(use.body)
    nodes: list[Node] = []
    done = 0
    while (opening := _TAB.search(text, done)) and (tab := component_at(text, opening.start())):
        nodes += reader.blocks(between(use.body, text, done, opening.start()))
        body = body_lines(use.body, text, tab.body_start, tab.body_end)
        nodes.append(Box("tab", reader.blocks(body), (_TAB_TITLES[tab.name],)))
        done = tab.end
    if use.body:
        nodes += reader.blocks(between(use.body, text, done, len(text)))
    return (Box("group", tuple(nodes)),)


def _youtube(reader: Reader, use: Use) -> Nodes:
    if not (video := use.attributes.get("id")):
        reader.report(use.at, "<Youtube> has no 'id'")
        return reader.blocks(use.body)
    link = Link(f"https://www.youtube.com/watch?v={quote(video)}", ("Watch the video on YouTube",), use.at)
    return (Paragraph((link,), use.at), *reader.blocks(use.body))


def _include(reader: Reader, use: Use) -> Nodes:
    try:
        given = json.loads(joined(use.body))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict) or not isinstance(given.get("path"), str):
        message = f'<{use.name}> must hold a JSON object with a "path"'
        reader.report(use.at, message, Cause.MISSING_INCLUDE, f"<{use.name}>")
        return ()
    name = names.INCLUDE if use.name == "include" else names.LITERAL_INCLUDE
    return (Directive(name, given.pop("path"), {key: str(value) for key, value in given.items()}, at=use.at),)


def _interactive(reader: Reader, use: Use) -> Nodes:
    """A component that is a program on Hugging Face's site."""
    return (Directive(names.INTERACTIVE, use.name, children=reader.blocks(use.body), at=use.at),)


_INTERACTIVE = (
    "ColabDropdown",
    "CourseFloatingBanner",
    "DocNotebookDropdown",
    "FrameworkSwitchCourse",
    "InferenceSnippet",
    "PipelineTag",
    "Question",
)
COMPONENTS: dict[str, Callable[[Reader, Use], Nodes]] = {
    **dict.fromkeys(_VERSION_NOTES, _version_note),
    **dict.fromkeys(("frameworkcontent", "inferencesnippet", "tokenizerslangcontent"), _tabs_by_tag),
    **dict.fromkeys(("include", "literalinclude"), _include),
    **dict.fromkeys(("hfoptions", "HfOptions"), _group),
    **dict.fromkeys(("hfoption", "HfOption"), _option),
    **dict.fromkeys(_INTERACTIVE, _interactive),
    "Tip": _tip,
    "Youtube": _youtube,
}
"""By their tag. Any other tag that is not HTML is text, as it is for doc-builder."""


def body_lines(lines: Lines, text: str, start: int, end: int) -> Lines:
    """The lines for a range of their joined text, without the indentation that only shows the nesting."""
    first, *rest = between(lines, text, start, end)
    return [*dedented([first]), *dedented([line if line.text.strip() else Line("", line.at) for line in rest])]
