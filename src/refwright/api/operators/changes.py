"""What differs in the interfaces of two versions of an operator."""

from collections.abc import Iterator

from refwright.api.differences import Difference
from refwright.model.operators import PARTS, Operator, Part, Slot


def operator_differences(old: Operator, new: Operator) -> Iterator[Difference]:
    """Every difference between the interfaces of two versions."""
    if new.is_deprecated and not old.is_deprecated:
        yield Difference("deprecation", "deprecated", is_breaking=False)
    if old.is_complete and new.is_complete and not old.overloads:
        for part in PARTS:
            yield from _part_differences(old, new, part)
            yield from _count_differences(old, new, part)
    yield from _constraint_differences(old, new)


def interface_changes(old: Operator, new: Operator) -> Iterator[tuple[str, bool]]:
    """The message of each difference, and whether it is breaking."""
    return ((difference.message, difference.is_breaking) for difference in operator_differences(old, new))


def _part_differences(old: Operator, new: Operator, part: Part) -> Iterator[Difference]:
    """Compares the inputs, the outputs or the attributes, by name."""
    before = {slot.name: slot for slot in old.slots(part)}
    after = {slot.name: slot for slot in new.slots(part)}
    noun = part.removesuffix("s")
    for name in before:
        if name not in after:
            yield Difference("parameter", f"{noun} `{name}` removed", is_breaking=True)
    for name, slot in after.items():
        if name in before:
            yield from _slot_differences(before[name], slot, subject=f"{noun} `{name}`")
        else:
            is_required = not (slot.is_optional or slot.is_variadic)
            yield Difference("parameter", f"{noun} `{name}` added", is_breaking=is_required)


def _slot_differences(old: Slot, new: Slot, subject: str) -> Iterator[Difference]:
    if old.index != new.index and None not in (old.index, new.index):
        yield Difference("parameter", f"{subject} moved from place {old.index} to {new.index}", is_breaking=True)
    if old.type != new.type and old.type and new.type:
        yield Difference("type", f"{subject} has type `{new.type}`, not `{old.type}`", is_breaking=old.index is None)
    if old.is_optional != new.is_optional:
        when = "now" if new.is_optional else "no longer"
        yield Difference("parameter", f"{subject} is {when} optional", is_breaking=old.is_optional)
    if old.is_variadic != new.is_variadic:
        when = "now" if new.is_variadic else "no longer"
        yield Difference("parameter", f"{subject} is {when} variadic", is_breaking=old.is_variadic)
    if old.default != new.default:
        words = f"defaults to `{new.default}`" if new.default else "has no default"
        yield Difference("parameter", f"{subject} {words}", is_breaking=bool(old.default))


def _count_differences(old: Operator, new: Operator, part: Part) -> Iterator[Difference]:
    """Compares how many inputs or outputs are allowed, where both schemas say so."""
    was, now = old.counts.get(part), new.counts.get(part)
    if not was or not now or was == now:
        return
    message = f"number of {part} is {now.fewest}"
    if now.most is None:
        message += " or more"
    elif now.most != now.fewest:
        message += f" to {now.most}"
    is_capped = now.most is not None and (was.most is None or now.most < was.most)
    yield Difference("parameter", message, is_breaking=now.fewest > was.fewest or is_capped)


def _constraint_differences(old: Operator, new: Operator) -> Iterator[Difference]:
    old_types = {constraint.name: constraint.types for constraint in old.constraints}
    for constraint in new.constraints:
        if constraint.name not in old_types:
            continue
        before, after = old_types[constraint.name], constraint.types
        if "::" in "".join((*before, *after)):
            continue  # A C++ expression stands in for types that could not be listed.
        if gained := ", ".join(name for name in after if name not in before):
            yield Difference("constraint", f"`{constraint.name}` may also be `{gained}`", is_breaking=False)
        if lost := ", ".join(name for name in before if name not in after):
            yield Difference("constraint", f"`{constraint.name}` may no longer be `{lost}`", is_breaking=True)
