"""The strings that each documented parameter takes, from its annotation or from the code."""

import re
from collections.abc import Iterator

from refwright.api.choices import choices
from refwright.extract.python.syntax import literal_value
from refwright.model.written import Item
from refwright.pages.library import Library
from refwright.rules.evidence.callables import Documented

_RETIRED = re.compile(r"legacy|deprecated|^_|^warn$")


def options_of(library: Library, callable_: Documented) -> Iterator[tuple[Item, list[str]]]:
    """Each entry whose parameter has a closed set of strings."""
    described = list(callable_.described())
    accepted = library.accepted.of_callable(callable_.symbol) if described else {}
    for item, variants in described:
        module = variants[0].module or callable_.signatures[0].module
        annotations = [each.annotation for each in variants if each.annotation]
        named = [choices(library.api, each, module) for each in annotations]
        literals = (literal_value(value) for each in named for value in each.values if isinstance(value, str))
        strings = list(dict.fromkeys(each for each in literals if isinstance(each, str) and each))
        checked = accepted.get(item.names[0])
        # An annotation may allow more than this function does.
        if checked is None and any(re.search(r"(^|[\[,|] ?)str( ?[,|\]]|$)", each) for each in annotations):
            continue  # Any string will do.
        is_open_alias = not all(each.are_all for each in named) and not any("Literal" in each for each in annotations)
        if checked is None and is_open_alias and not any(mentions(item.text.value, each) for each in strings):
            continue  # Its strings may only spell the other type's values, as the codes of a dtype do.
        refused = library.accepted.refused(callable_.symbol, item.names[0]) if strings else ()
        strings = (
            [each for each in strings if each not in refused and (checked is None or each in checked)] or checked or []
        )
        strings = [each for each in {each.lower(): each for each in strings}.values() if not _RETIRED.search(each)]
        if len(strings) > 1:
            yield item, strings


def mentions(text: str, value: str) -> bool:
    """Whether a text names a value, in any case and with any of ``-``, ``_`` and space between its words."""
    pattern = r"(?:\\?[-_]|\s+)?".join(map(re.escape, re.split(r"[-_ ]", value)))
    return bool(re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.I | re.A))


def quoted(values: list[str]) -> str:
    """``'a', 'b' and 'c'``."""
    *first, last = map(repr, values)
    return f"{', '.join(first)} and {last}" if first else last
