"""How the interfaces of two paired items differ."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.diff.item import DEMANDS, Item
from refwright.diff.operators import version_differences
from refwright.diff.signatures import Difference, differences, is_same_value
from refwright.model.symbols import Signature


def interface_differences(old: Item, new: Item) -> Iterator[Difference]:
    """Every difference between two items, except those in their docs."""
    if old.kind != new.kind:
        is_alike = {old.kind, new.kind} in ({"attribute", "property"}, {"class", "alias"}) or (
            old.language == "python" and new.kind == "attribute" and old.kind != "method"
        )
        yield f"changed from {old.kind} to {new.kind}", not is_alike
        return
    names = dict(zip(old.variables, new.variables, strict=True)) if len(old.variables) == len(new.variables) else {}
    for noun, before, after in (("template ", old.template, new.template), ("", old.signatures, new.signatures)):
        found = differences(
            [_renamed(signature, names) for signature in before], after, is_typed=old.language != "python"
        )
        yield from ((re.sub(r"\bparameter\b", f"{noun}parameter", words, count=1), breaks) for words, breaks in found)
    for noun, now in new.facts.items():
        if not is_same_value(was := _respelt(old.facts[noun], names), now or None):
            words = f"has {noun} `{now}`" if now else f"has no {noun}"
            if was:
                words += f", not `{was}`"
            yield words, bool(was)
    # Only the first moved field is reported, as it shifts the others. A removed field has its own report.
    for place, name in enumerate(old.fields if set(old.fields) <= set(new.fields) else ()):
        if (at := new.fields.index(name)) != place:
            yield f"field `{name}` moved from place {place + 1} to {at + 1}", True
            break
    # The traits of C++ overloads are pooled, so they can be compared only if the number of overloads is the same.
    if old.kind == "class" or len(old.signatures) == len(new.signatures) or old.language != "cpp":
        for trait in sorted(old.traits - new.traits):
            yield f"no longer {trait}", trait not in DEMANDS or trait == "async"
        yield from ((f"now {trait}", trait in DEMANDS) for trait in sorted(new.traits - old.traits))
    if new.is_deprecated and not old.is_deprecated:
        yield "now deprecated", False
    if old.versions:
        yield from version_differences(old.versions, new.versions)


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
