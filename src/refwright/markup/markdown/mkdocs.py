"""The blocks of Python-Markdown's extensions and of mkdocstrings."""

import re
from typing import Any, Literal

from refwright.markup.directives.boxes import ADMONITIONS
from refwright.markup.lines import Lines, dedented, joined, trimmed
from refwright.markup.reader import Reader
from refwright.model.mkdocstrings import MkdocstringsOptions
from refwright.model.tree import Box, Line, Nodes, ObjectBlock
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_ADMONITION = lazy_regex(r'(!!!|\?\?\?\+?) *([\w-]*)[^"]*(?:"(.*)")?')
_BLOCK = lazy_regex(r"/{3,} +([\w-]+)(?: *\| *(.*))?")
_OBJECT = lazy_regex(r"(?:(#+) +)?::: *([\w.]+)")
_TONES = {"bug": "danger", "failure": "danger", "info": "note", "question": "note", "success": "tip"}


def read_block(reader: Reader, lines: Lines) -> Nodes:
    """The nodes for an admonition, a tab, a ``///`` block or a ``::: name`` block."""
    first, body = lines[0], dedented(trimmed(lines[1:]))
    if match := _OBJECT.match(first.text):
        block = _yaml(reader, body)
        if isinstance(block, dict) and (handler := block.get("handler", "python")) != "python":
            message = f"'::: {match[2]}' is left out: mkdocstrings' handler '{handler}' is not supported"
            reader.report(first.at, message, Cause.UNSUPPORTED_OPTION, f"handler: {handler}")
            return ()
        options = read_options(block)
        return (ObjectBlock(match[2], options, heading_level=len(match[1] or ""), at=first.at),)
    if match := _ADMONITION.match(first.text):
        marker, kind, title = match.groups()
    elif match := _BLOCK.match(first.text):
        kind, title = match.groups()
        start = next((index for index, line in enumerate(lines[1:], 1) if not line.text.startswith("    ")), len(lines))
        body = trimmed(lines[start : -1 if lines[-1].text.startswith("///") else None])
        if kind in ("caption", "define", "figure-caption", "html", "table-caption"):
            return (Box("group", reader.blocks(body)),)
        settings = dict(re.findall(r"(?m)^ +(\w+): *(\w+)$", joined(lines[1:start])))
        marker = "???" if kind == "details" else ""
        if marker and settings.get("open") == "true":
            marker += "+"
        kind = settings.get("type", kind)
    else:
        marker, kind, title = "", "tab", first.text.partition(" ")[2].strip().strip("\"'")
    shown: Nodes = ()  # A title of "" asks for none.
    if title:
        shown = reader.inline([Line(title, first.at + first.text.find(title))])
    elif title is None:
        shown = (kind.capitalize(),)
    if kind == "tab":
        return (Box("tab", reader.blocks(body), shown),)
    if marker.startswith("?"):
        return (Box("dropdown", reader.blocks(body), shown, "open" if marker.endswith("+") else ""),)
    return (Box("admonition", reader.blocks(body), shown, tone(kind)),)


def tone(kind: str) -> str:
    """The admonition whose colour another kind borrows."""
    return kind.lower() if kind.lower() in ADMONITIONS else _TONES.get(kind.lower(), "topic")


def read_options(block: Any) -> MkdocstringsOptions:
    """The options in the YAML of a ``:::`` block, or of the handler in ``mkdocs.yml``.

    A value of the wrong type counts as not given.
    """
    given: dict[object, object] = {}
    for key in ("selection", "rendering", "options"):  # Older versions of mkdocstrings have the first two.
        if isinstance(block, dict) and isinstance(table := block.get(key), dict):
            given |= {name: value for name, value in table.items() if value is not None}
    heading, level = given.get("heading"), given.get("heading_level")
    return MkdocstringsOptions(
        members=_selection(given.get("members")),
        inherited_members=_selection(given.get("inherited_members")),
        filters=_filters(given.get("filters")),
        members_order=_order(given.get("members_order")),
        group_by_category=_flag(given.get("group_by_category")),
        show_if_no_docstring=_flag(given.get("show_if_no_docstring")),
        show_root_heading=_flag(given.get("show_root_heading")),
        show_submodules=_flag(given.get("show_submodules")),
        show_source=_flag(given.get("show_source")),
        merge_init_into_class=_flag(given.get("merge_init_into_class")),
        parameter_headings=_flag(given.get("parameter_headings")),
        relative_crossrefs=_flag(given.get("relative_crossrefs")),
        heading=heading if isinstance(heading, str) else None,
        heading_level=level if isinstance(level, int) and 1 <= level <= 6 else None,
    )


def _flag(value: object) -> bool | None:
    if isinstance(value, str):  # A quoted word, or the default of an `!ENV` tag.
        return {"true": True, "false": False}.get(value.lower())
    return value if isinstance(value, bool) else None


def _strings(values: list[object]) -> tuple[str, ...]:
    return tuple(value for value in values if isinstance(value, str) and value)


def _selection(value: object) -> bool | tuple[str, ...] | None:
    return _strings(value) if isinstance(value, list) else _flag(value)


def _filters(value: object) -> tuple[str, ...] | Literal["public"] | None:
    if value == "public":
        return "public"
    if isinstance(value, str):
        return tuple(value.split())
    return _strings(value) if isinstance(value, list) else None


def _order(value: object) -> Literal["alphabetical", "source", "__all__"] | None:
    """Of a list of orders, the first counts."""
    match value[0] if isinstance(value, list) and value else value:
        case "alphabetical":
            return "alphabetical"
        case "source":
            return "source"
        case "__all__":
            return "__all__"
    return None


def _yaml(reader: Reader, lines: Lines) -> Any:
    if not lines:
        return None
    import yaml  # Slow to import, and most blocks have no options.

    try:
        return yaml.safe_load(joined(lines))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        reader.report(lines[0].at, f"the options are not valid YAML: {getattr(error, 'problem', None) or error}")
        return None
