"""The strings that each documented parameter takes, from its annotation or from the code."""

import re
from collections.abc import Iterator

from refwright.extract.python.syntax import literal_value
from refwright.model.written import Item
from refwright.pages.library import Library
from refwright.rules.evidence.callables import Documented
from refwright.source.lazy_regex import lazy_regex

_RETIRED = lazy_regex(r"legacy|deprecated|^_|^warn$")
_SHORT_FORM = lazy_regex(r"\[(\w)\](?=\w)")
"""As in ``[a]ppend``, which names two values."""


def options_of(library: Library, callable_: Documented) -> Iterator[tuple[Item, list[str]]]:
    """Each entry whose parameter has a closed set of strings."""
    described = list(callable_.described())
    accepted = library.accepted.of_callable(callable_.symbol) if described else {}
    for item, variants in described:
        module = variants[0].module or callable_.signatures[0].module
        annotations = [variant.annotation for variant in variants if variant.annotation]
        named = [library.choices_of(annotation, module) for annotation in annotations]
        literals = (literal_value(value) for choice in named for value in choice.values if isinstance(value, str))
        strings = list(dict.fromkeys(literal for literal in literals if isinstance(literal, str) and literal))
        checked = accepted.get(item.names[0])
        # An annotation may allow more than this function does.
        if checked is None and any(re.search(r"(^|[\[,|] ?)str( ?[,|\]]|$)", annotation) for annotation in annotations):
            continue  # Any string will do.
        is_open_alias = not all(choice.are_all for choice in named) and not any(
            "Literal" in annotation for annotation in annotations
        )
        if checked is None and is_open_alias and not any(mentions(item.text.value, string) for string in strings):
            continue  # Its strings may only spell the other type's values, as the codes of a dtype do.
        refused = library.accepted.refused(callable_.symbol, item.names[0]) if strings else ()
        strings = (
            [string for string in strings if string not in refused and (checked is None or string in checked)]
            or checked
            or []
        )
        strings = [
            string for string in {string.lower(): string for string in strings}.values() if not _RETIRED.search(string)
        ]
        if len(strings) > 1:
            yield item, strings


def mentions(text: str, value: str) -> bool:
    """Whether a text names a value, in any case and with any of ``-``, ``_`` and space between its words."""
    value = value.removeprefix(".") or value  # A file's suffix.
    text = _SHORT_FORM.sub(r"\1 \1", text) if "[" in text else text
    pattern = r"(?:\\?[-_]|\s+)?".join(map(re.escape, re.split(r"[-_ ]", value)))
    return bool(re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.I | re.A))


def quoted(values: list[str]) -> str:
    """``'a', 'b' and 'c'``."""
    *first, last = map(repr, values)
    return f"{', '.join(first)} and {last}" if first else last
