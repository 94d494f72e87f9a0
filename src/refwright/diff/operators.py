"""An operator as an item, and how its versions differ."""

import re
from collections.abc import Iterator, Sequence

from refwright.api.differences import Difference
from refwright.api.operators.changes import operator_differences
from refwright.diff.item import Item
from refwright.model.operators import Operator, Overload
from refwright.model.symbols import Parameter, Signature
from refwright.source.lazy_regex import lazy_regex

_ALIAS = lazy_regex(r"(?<=\()[a-z](?=!?[) ])")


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
    """How an operator's versions differ. A new one breaks nothing while the old stays, as models go on using that."""
    now = {operator.version: operator for operator in new}
    if all(operator.version != new[0].version for operator in old):
        yield Difference("version", f"version {new[0].version} follows {old[0].version}", is_breaking=False)
        for difference in operator_differences(old[0], new[0]):
            yield difference._replace(is_breaking=False)
    for before in old:
        if before.version not in now:
            yield Difference("version", f"version {before.version} removed", is_breaking=True)
            continue
        prefix = f"in version {before.version}, " if len(now) > 1 else ""
        for difference in operator_differences(before, now[before.version]):
            yield difference._replace(message=prefix + difference.message)


def _signature(overload: Overload) -> Signature:
    letters: dict[str, str] = {}

    def spelt(written: str) -> str:
        # The letter in `Tensor(a!)` only says which tensors share memory, so letters are renamed in order of use.
        return _ALIAS.sub(lambda found: letters.setdefault(found[0], chr(ord("a") + len(letters))), written)

    parameters = tuple(
        Parameter(
            name=parameter.name,
            kind="keyword-only" if parameter.is_keyword else "positional",
            annotation=spelt(parameter.type),
            default=parameter.default or None,
        )
        for parameter in overload.parameters
    )
    return Signature(parameters, spelt(re.sub(r"^\(([^,]+)\)$", r"\1", overload.returns)))
