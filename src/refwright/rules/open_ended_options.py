"""The rule ``open-ended-options``."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from refwright.extract.python.syntax import literal_value
from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.rules.evidence.options import mentions, options_of, quoted
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = '''
def decode(data, color_space="RGB"):
    """Reads a picture.

    Args:
        data: Its bytes.
        color_space: %s.
    """


def convert(image, color_space):
    assert color_space in ("RGB", "BGR", "GRAY")
'''
ABOUT = About(
    name="open-ended-options",
    severity="note",
    summary="An entry gives only some values, and a parameter of the same name elsewhere takes more.",
    reason='"Such as" leaves the reader to guess the rest. Where the value goes into native code, its namesakes are '
    "the only evidence of what else it takes.",
    exceptions="A namesake that shares none of the values which the entry names.",
    hint="list every value, if this parameter takes them too",
    example=Example(_EXAMPLE % 'A name such as "RGB" or "BGR"', _EXAMPLE % 'One of "RGB", "BGR" and "GRAY"'),
    is_default=False,
)
_OPEN_END = lazy_regex(r"\b(such as|e\.g\.|for (example|instance)|like|etc|and so on)(?!\w)|例如|比如", re.I)
_QUOTED = lazy_regex(r"""["'`]([\w.+-]+)["'`]""")


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Compares each open-ended entry with the values of its namesakes."""
    entries = [
        (callable_, item)
        for callable_ in case.callables
        for item in callable_.entries
        if _OPEN_END.search(item.text.value)
    ]
    namesakes = _namesakes(case, {item.names[0] for _, item in entries})
    for callable_, item in entries:
        name = item.names[0]
        if any(closed is item for closed, _ in options_of(case.library, callable_)):
            continue  # Its own values are known, so it is a matter for unlisted-option.
        related = [
            (owner, values)
            for owner, values in namesakes[name]
            if any(mentions(item.text.value, value) for value in values)
        ]
        more = {
            value: owner
            for owner, values in reversed(related)
            for value in values
            if not mentions(callable_.text, value)
        }
        if more and (_QUOTED.search(item.text.value) or any(value.isupper() for value in more)):
            values = sorted(more)
            message = f"'{name}' is described by examples only; in {more[values[0]]} it also takes {quoted(values)}"
            yield Diagnostic(item.text.position(0), "open-ended-options", message, callable_.symbol.id, name)


def _namesakes(case: Case, names: set[str]) -> dict[str, list[tuple[str, list[str]]]]:
    """For each name, the callables with such a parameter and the strings that each is known to take."""
    found: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for symbol in case.api.symbols():
        for parameter in symbol.signature.parameters if symbol.signature else ():
            if parameter.name in names:
                owner = case.api.parent(symbol) if symbol.name == "__init__" else symbol
                literals = map(literal_value, re.findall(r"""'[^']*'|"[^"]*\"""", parameter.annotation or ""))
                values = [*case.library.accepted.of_callable(symbol).get(parameter.name, ()), *map(str, literals)]
                if values:
                    found[parameter.name].append((case.surface.name(owner or symbol), values))
    return found
