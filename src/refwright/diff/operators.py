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
    """The item for an operator, with the docs and signatures of its newest version."""
    newest = versions[0]
    return Item(
        language="operator",
        kind="operator",
        names=[label],
        position=newest.position,
        doc=[word for doc in newest.docs for word in doc.value.split()],
        is_public=not newest.is_private,
        signatures=tuple(map(_signature, newest.overloads)),
        versions=tuple(versions),
    )


def version_differences(old: Sequence[Operator], new: Sequence[Operator]) -> Iterator[Difference]:
    """A new version breaks nothing while the old one stays, as models go on using that."""
    now = {operator.version: operator for operator in new}
    if all(operator.version != new[0].version for operator in old):
        yield f"version {new[0].version} follows {old[0].version}", False
        yield from ((words, False) for words, _ in interface_changes(old[0], new[0]))
    for before in old:
        if before.version not in now:
            yield f"version {before.version} removed", True
            continue
        which = f"in version {before.version}, " if len(now) > 1 else ""
        yield from ((which + words, breaks) for words, breaks in interface_changes(before, now[before.version]))


def _signature(overload: Overload) -> Signature:
    letters: dict[str, str] = {}

    def spelt(written: str) -> str:
        # The letter in `Tensor(a!)` only says which tensors share memory, so letters are renamed in order of use.
        return _ALIAS.sub(lambda found: letters.setdefault(found[0], chr(ord("a") + len(letters))), written)

    parameters = tuple(
        Parameter(
            parameter.name,
            "keyword-only" if parameter.is_keyword else "positional",
            spelt(parameter.type),
            parameter.default or None,
        )
        for parameter in overload.parameters
    )
    return Signature(parameters, spelt(re.sub(r"^\(([^,]+)\)$", r"\1", overload.returns)))
