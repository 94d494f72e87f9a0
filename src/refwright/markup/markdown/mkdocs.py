"""The blocks of Python-Markdown's extensions and of mkdocstrings."""

import re
from typing import Any

from refwright.markup.directives.boxes import ADMONITIONS
from refwright.markup.lines import Lines, dedented, joined, trimmed
from refwright.markup.reader import Reader
from refwright.model.tree import Box, Directive, Line, Nodes

_ADMONITION = re.compile(r'(!!!|\?\?\?\+?) +([\w-]*)[^"]*(?:"(.*)")?')
_BLOCK = re.compile(r"/{3,} +([\w-]+)(?: *\| *(.*))?")
_OBJECT = re.compile(r"(?:(#+) +)?::: *([\w.]+)")
SNIPPET = re.compile(r"""-+8<-+ +["']([^"']+)["']""")
_TONES = {"bug": "danger", "failure": "danger", "info": "note", "question": "note", "success": "tip"}


def read_block(reader: Reader, lines: Lines) -> Nodes:
    """The nodes for an admonition, a tab, a ``::: name`` block or a snippet."""
    first, body = lines[0], dedented(trimmed(lines[1:]))
    if match := _OBJECT.match(first.text):
        options = flat_options(_yaml(reader, body))
        options |= {"heading_level": str(len(match[1])), "is_title": ""} if match[1] else {}
        return (Directive("mkdocstrings", match[2], options, at=first.at),)
    if match := SNIPPET.match(first.text):
        return (Directive("snippet", match[1], at=first.at),)
    if match := _ADMONITION.match(first.text):
        marker, kind, title = match.groups()
    elif match := _BLOCK.match(first.text):
        marker, kind, title = "???" * (match[1] == "details"), match[1], match[2]
        start = next((index for index, line in enumerate(lines[1:], 1) if not line.text.startswith("    ")), len(lines))
        body = trimmed(lines[start : -1 if lines[-1].text.startswith("///") else None])  # Without the options.
    else:
        marker, kind, title = "", "tab", first.text.partition(" ")[2].strip().strip("\"'")
    shown = (
        reader.inline([Line(title, first.at + first.text.find(title))])
        if title
        else ()
        if title == ""
        else (kind.capitalize(),)
    )
    if kind == "tab":
        return (Box("tab", reader.blocks(body), shown),)
    if marker.startswith("?"):
        return (Box("dropdown", reader.blocks(body), shown, "open" * marker.endswith("+")),)
    return (Box("admonition", reader.blocks(body), shown, tone(kind)),)


def tone(kind: str) -> str:
    """The admonition whose colour another kind borrows."""
    return kind.lower() if kind.lower() in ADMONITIONS else _TONES.get(kind.lower(), "topic")


def flat_options(block: Any) -> dict[str, str]:
    """The options of mkdocstrings as a directive holds them: a list has an item on each line, after a blank one."""
    options: dict[str, str] = {}
    for key in ("selection", "rendering", "options"):
        table = block.get(key) if isinstance(block, dict) else None
        for name, value in table.items() if isinstance(table, dict) else ():
            if isinstance(value, list):
                options[str(name)] = "\n".join(["", *(each for each in value if isinstance(each, str))]) or "\n"
            elif value is not None:
                options[str(name)] = "True" if isinstance(value, dict) else str(value)
    return options


def _yaml(reader: Reader, lines: Lines) -> Any:
    if not lines:
        return None
    import yaml  # Slow to import, and most blocks have no options.

    try:
        return yaml.safe_load(joined(lines))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        reader.report(lines[0].at, f"the options are not valid YAML: {getattr(error, 'problem', None) or error}")
        return None
