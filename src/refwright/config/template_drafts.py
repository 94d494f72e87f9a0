"""Drafts a template for each unknown directive and role, from the way in which the project uses it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

import tomlkit

from refwright.source.causes import Cause
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.losses import Loss
from refwright.source.text import Position

_OPTION = lazy_regex(r"\s*:([\w-]+):(\s|$)")
_METHODS_OF_OPTIONS = ("items", "keys", "values")


def draft_templates(files: Files, losses: Sequence[Loss]) -> Iterator[str]:
    """The lines of a ``[directives]`` and a ``[roles]`` table, for the user to finish."""
    for setting, kind, draft in (
        ("directives", Cause.UNKNOWN_DIRECTIVE, _directive_template),
        ("roles", Cause.UNKNOWN_ROLE, _role_template),
    ):
        uses: dict[str, list[Position]] = defaultdict(list)
        for loss in losses:
            if loss.kind is kind:
                uses[loss.name].append(loss.place)
        if uses:
            yield f"[{setting}]"
            yield from tomlkit.dumps({name: draft(files, name, uses[name]) for name in sorted(uses)}).splitlines()


def _directive_template(files: Files, name: str, places: list[Position]) -> str:
    """Shows the argument, every option that some use has, and the content."""
    options: dict[str, None] = {}
    for place in places:
        head = takewhile(str.strip, files.lines(place.file)[place.line :])
        options |= dict.fromkeys(match[1].lower() for line in head if (match := _OPTION.match(line)))
    return "\n\n".join(f"{{{{ {value} }}}}" for value in ("argument", *map(_option_value, options), "content"))


def _option_value(option: str) -> str:
    is_plain = option.isidentifier() and option not in _METHODS_OF_OPTIONS
    return f"options.{option}" if is_plain else f"options['{option}']"


def _role_template(files: Files, name: str, places: list[Position]) -> str:
    """Shows the text. A role whose text is always ``null`` is an icon, and shows nothing."""
    lines = (line for place in places for line in files.lines(place.file)[place.line - 1 : place.line])
    texts = {text for line in lines for text in re.findall(rf"{re.escape(name)}[:}}]`([^`]*)`", line)}
    return "" if texts == {"null"} else "{{ text }}"
