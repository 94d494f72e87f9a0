"""An operator as an item, and how its versions differ."""

import re
from collections.abc import Iterator, Sequence

from refwright.api.operators.changes import interface_changes
from refwright.diff.item import Item
from refwright.diff.signatures import Difference
from refwright.model.operators import Operator, Overload
from refwright.model.symbols import Parameter, Signature

_ALIAS = re.compile(r"(?<=\()[a-z](?=!?[) ])")


def operator_item(label: str, versions: Sequence[Operator]) -> Item:
    """It has the text and the signatures of its newest version."""
    newest = versions[0]
    return Item(
        "operator",
        "operator",
        [label],
        newest.position,
        [word for each in newest.docs for word in each.value.split()],
        not newest.is_private,
        tuple(map(_signature, newest.overloads)),
        versions=tuple(versions),
    )


def version_differences(old: Sequence[Operator], new: Sequence[Operator]) -> Iterator[Difference]:
    """A new version breaks nothing while the old one stays, as models go on using that."""
    now = {each.version: each for each in new}
    if all(each.version != new[0].version for each in old):
        yield f"version {new[0].version} follows {old[0].version}", False
        yield from ((words, False) for words, _ in interface_changes(old[0], new[0]))
    for each in old:
        if each.version not in now:
            yield f"version {each.version} removed", True
            continue
        which = f"in version {each.version}, " * (len(now) > 1)
        yield from ((which + words, breaks) for words, breaks in interface_changes(each, now[each.version]))


def _signature(overload: Overload) -> Signature:
    letters: dict[str, str] = {}

    def spelt(written: str) -> str:
        # The letter of an alias set only ties types together.
        return _ALIAS.sub(lambda found: letters.setdefault(found[0], chr(ord("a") + len(letters))), written)

    parameters = tuple(
        Parameter(
            each.name, "keyword-only" if each.is_keyword else "positional", spelt(each.type), each.default or None
        )
        for each in overload.parameters
    )
    return Signature(parameters, spelt(re.sub(r"^\(([^,]+)\)$", r"\1", overload.returns)))
