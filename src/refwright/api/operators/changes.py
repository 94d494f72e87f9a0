"""What differs in the interfaces of two versions of an operator."""

from collections.abc import Iterator

from refwright.model.operators import PARTS, Operator, Slot


def interface_changes(old: Operator, new: Operator) -> Iterator[tuple[str, bool]]:
    """Each difference in words, with names in backticks, and whether it can break a use of the old one."""
    if new.is_deprecated and not old.is_deprecated:
        yield "deprecated", False
    for part in PARTS if old.is_complete and new.is_complete and not old.overloads else ():
        before, after = ({each.name: each for each in one.slots(part)} for one in (old, new))
        noun = part.removesuffix("s")
        for name in (name for name in before if name not in after):
            yield f"{noun} `{name}` removed", True
        for name, slot in after.items():
            if name in before:
                yield from ((f"{noun} `{name}` {words}", breaks) for words, breaks in _slot_changes(before[name], slot))
            else:
                yield f"{noun} `{name}` added", not (slot.is_optional or slot.is_variadic)
        if (was := old.counts.get(part)) and (now := new.counts.get(part)) and was != now:
            most = "or more" if now.most is None else f"to {now.most}" * (now.most != now.fewest)
            is_capped = now.most is not None and (was.most is None or now.most < was.most)
            yield f"number of {part} is {now.fewest} {most}".strip(), now.fewest > was.fewest or is_capped
    types = {each.name: each.types for each in old.constraints}
    for constraint in (each for each in new.constraints if each.name in types):
        for first, second, verb in (
            (constraint.types, types[constraint.name], "also"),
            (types[constraint.name], constraint.types, "no longer"),
        ):
            if (found := [each for each in first if each not in second]) and "::" not in "".join((*first, *second)):
                yield f"`{constraint.name}` may {verb} be `{', '.join(found)}`", verb != "also"


def _slot_changes(old: Slot, new: Slot) -> Iterator[tuple[str, bool]]:
    if old.index != new.index and None not in (old.index, new.index):
        yield f"moved from place {old.index} to {new.index}", True
    if old.type != new.type and old.type and new.type:
        yield f"has type `{new.type}`, not `{old.type}`", old.index is None
    if old.is_optional != new.is_optional:
        yield f"is {'now' if new.is_optional else 'no longer'} optional", old.is_optional
    if old.is_variadic != new.is_variadic:
        yield f"is {'now' if new.is_variadic else 'no longer'} variadic", old.is_variadic
    if old.default != new.default:
        yield f"defaults to `{new.default}`" if new.default else "has no default", bool(old.default)
