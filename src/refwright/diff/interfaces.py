"""How the interfaces of two paired items differ."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.differences import Difference, DifferenceKind
from refwright.diff.item import DEMANDS, Item
from refwright.diff.operators import version_differences
from refwright.diff.signatures import differences, is_same_value
from refwright.model.symbols import Parameter, Signature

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
    old_signatures, still_working = _as_still_accepted(old_signatures, new)
    yield from differences(old_signatures, new.signatures, is_typed=is_typed)
    yield from still_working
    yield from _lenience_differences(old, new)
    yield from _fact_differences(old, new, names)
    yield from _field_differences(old, new)
    # The traits of C++ overloads are pooled, so they can be compared only if the number of overloads is the same.
    if old.kind == "class" or len(old.signatures) == len(new.signatures) or old.language != "cpp":
        yield from _trait_differences(old, new)
    if new.is_deprecated and not old.is_deprecated:
        yield Difference("deprecation", "now deprecated", is_breaking=False)
    if old.versions:
        yield from version_differences(old.versions, new.versions)


def _as_still_accepted(old: list[Signature], new: Item) -> tuple[list[Signature], list[Difference]]:
    """Applies to the old signatures the changes that a decorator hides from callers, and says what those are."""
    lenience, messages = new.lenience, []
    keyword_only = _keyword_only(new)

    def adapted(parameter: Parameter) -> Parameter:
        if name := lenience.old_names.get(parameter.name):
            messages.append(f"parameter `{parameter.name}` renamed to `{name}`, and the old name still works")
            parameter = replace(parameter, name=name)
        if lenience.takes_positions and parameter.kind == "positional" and parameter.name in keyword_only:
            messages.append(f"parameter `{parameter.name}` is now keyword-only, and still works by place")
            parameter = replace(parameter, kind="keyword-only")
        return parameter

    if not lenience.old_names and not lenience.takes_positions:
        return old, []
    signatures = [replace(signature, parameters=tuple(map(adapted, signature.parameters))) for signature in old]
    return signatures, [Difference("parameter", message, is_breaking=False) for message in dict.fromkeys(messages)]


def _lenience_differences(old: Item, new: Item) -> Iterator[Difference]:
    before, now = old.lenience, new.lenience
    if before.takes_positions and not now.takes_positions and (names := _keyword_only(old) & _keyword_only(new)):
        listed = ", ".join(f"`{name}`" for name in sorted(names))
        message = f"{listed} can no longer be passed by place, as `@{before.takes_positions}` is gone"
        yield Difference("lenience", message, is_breaking=True)
    parameters = {parameter.name for signature in new.signatures for parameter in signature.parameters}
    for name in sorted(before.old_names.keys() - now.old_names.keys() - parameters):
        yield Difference("lenience", f"the old keyword `{name}` is no longer accepted", is_breaking=True)
    for name in sorted(now.deprecated - before.deprecated):
        yield Difference("lenience", f"parameter `{name}` is now deprecated", is_breaking=False)


def _keyword_only(item: Item) -> set[str]:
    parameters = (parameter for signature in item.signatures for parameter in signature.parameters)
    return {parameter.name for parameter in parameters if parameter.kind == "keyword-only"}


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
    if not names:
        return signature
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
