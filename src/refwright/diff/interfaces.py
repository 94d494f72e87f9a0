"""How the interfaces of two paired items differ."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.differences import Difference, DifferenceKind
from refwright.diff.item import DEMANDS, Item
from refwright.diff.operators import version_differences
from refwright.diff.signatures import differences, is_same_value
from refwright.model.symbols import Signature

_QUALIFIERS = {"const", "constexpr", "final", "noexcept", "virtual"}


def interface_differences(old: Item, new: Item) -> Iterator[Difference]:
    """Every difference between two items, except those in their docs."""
    if old.kind != new.kind:
        yield Difference("kind", f"changed from {old.kind} to {new.kind}", is_breaking=not _is_used_alike(old, new))
        return
    # Renaming a template parameter changes nothing, so the old item is compared under the new names.
    names = dict(zip(old.variables, new.variables, strict=True)) if len(old.variables) == len(new.variables) else {}
    is_typed = old.language != "python"
    old_template = [_renamed(signature, names) for signature in old.template]
    yield from differences(old_template, new.template, is_typed=is_typed, noun="template parameter")
    old_signatures = [_renamed(signature, names) for signature in old.signatures]
    yield from differences(old_signatures, new.signatures, is_typed=is_typed)
    yield from _fact_differences(old, new, names)
    yield from _field_differences(old, new)
    # The traits of C++ overloads are pooled, so they can be compared only if the number of overloads is the same.
    if old.kind == "class" or len(old.signatures) == len(new.signatures) or old.language != "cpp":
        yield from _trait_differences(old, new)
    if new.is_deprecated and not old.is_deprecated:
        yield Difference("deprecation", "now deprecated", is_breaking=False)
    if old.versions:
        yield from version_differences(old.versions, new.versions)


def _is_used_alike(old: Item, new: Item) -> bool:
    """Whether callers may not notice a change of kind. A Python attribute may hold a wrapped function or class."""
    if {old.kind, new.kind} in ({"attribute", "property"}, {"class", "alias"}):
        return True
    return old.language == "python" and new.kind == "attribute" and old.kind != "method"


def _fact_differences(old: Item, new: Item, names: dict[str, str]) -> Iterator[Difference]:
    for fact, now in new.facts.items():
        was = _respelt(old.facts[fact], names)
        if not is_same_value(was, now or None):
            message = f"has {fact} `{now}`" if now else f"has no {fact}"
            if was:
                message += f", not `{was}`"
            yield Difference("type" if fact == "type" else "value", message, is_breaking=bool(was))


def _field_differences(old: Item, new: Item) -> Iterator[Difference]:
    """Only the first moved field is reported, as it shifts the others. A removed field has its own report."""
    if not set(old.fields) <= set(new.fields):
        return
    for place, name in enumerate(old.fields):
        if (at := new.fields.index(name)) != place:
            yield Difference("field", f"field `{name}` moved from place {place + 1} to {at + 1}", is_breaking=True)
            return


def _trait_differences(old: Item, new: Item) -> Iterator[Difference]:
    before, after = _traits_and_bases(old), _traits_and_bases(new)
    for trait in sorted(before.keys() - after.keys()):
        # Callers await an async function, so that trait breaks them whether it comes or goes.
        yield Difference(before[trait], f"no longer {trait}", is_breaking=trait not in DEMANDS or trait == "async")
    for trait in sorted(after.keys() - before.keys()):
        yield Difference(after[trait], f"now {trait}", is_breaking=trait in DEMANDS)


def _traits_and_bases(item: Item) -> dict[str, DifferenceKind]:
    """What can be said of an item, each with the kind of difference that gaining or losing it makes."""
    kinds: dict[str, DifferenceKind] = {f"derived from `{base}`": "base" for base in item.bases}
    for trait in item.traits:
        kinds[trait] = "qualifier" if trait in _QUALIFIERS else "trait"
    return kinds


def _renamed(signature: Signature, names: dict[str, str]) -> Signature:
    parameters = (
        replace(
            parameter,
            name=names.get(parameter.name, parameter.name),
            annotation=_respelt(parameter.annotation, names),
            default=_respelt(parameter.default, names),
        )
        for parameter in signature.parameters
    )
    return replace(signature, parameters=tuple(parameters), returns=_respelt(signature.returns, names))


def _respelt(code: str | None, names: dict[str, str]) -> str | None:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), code) if code else None
