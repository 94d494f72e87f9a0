"""The strings that each documented parameter takes, from its annotation or from the code."""

import re
from collections.abc import Iterator

from refwright.extract.python.syntax import literal_value
from refwright.link.choices import choices
from refwright.link.draft import Library
from refwright.model.written import Item
from refwright.rules.evidence.callables import Documented

_RETIRED = re.compile(r"legacy|deprecated|^_|^warn$")


def options_of(library: Library, callable_: Documented) -> Iterator[tuple[Item, list[str]]]:
    """Each entry whose parameter has a closed set of strings."""
    described = list(callable_.described())
    accepted = library.accepted.of_callable(callable_.symbol) if described else {}
    for item, variants in described:
        module = variants[0].module or callable_.signatures[0].module
        named = (
            value
            for each in variants
            if each.annotation
            for value in choices(library.api, each.annotation, module).values
        )
        literals = (literal_value(each) for each in named if isinstance(each, str))
        strings = list(dict.fromkeys(each for each in literals if isinstance(each, str) and each))
        checked = accepted.get(item.names[0])
        # An annotation may allow more than this function does.
        if checked is None and any(
            re.search(r"(^|[\[,|] ?)str( ?[,|\]]|$)", each.annotation or "") for each in variants
        ):
            continue  # Any string will do.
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
