"""What differs between two versions of an operator, in its interface and in its texts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.api.differences import Difference
from refwright.model.operators import PARTS, Operator, Part, Slot
from refwright.source.text import Text


class TextChange(NamedTuple):
    """A description that two versions word differently."""

    subject: str
    """A phrase with code in backticks."""
    old: list[str]
    new: list[str]


def operator_differences(old: Operator, new: Operator) -> Iterator[Difference]:
    """Every difference between the interfaces of two versions."""
    if new.is_deprecated and not old.is_deprecated:
        yield Difference("deprecation", "deprecated", is_breaking=False)
    if old.is_deprecated and not new.is_deprecated:
        yield Difference("deprecation", "no longer deprecated", is_breaking=False)
    if old.is_complete and new.is_complete and not old.overloads:
        for part in PARTS:
            yield from _part_differences(old, new, part)
            yield from _count_differences(old, new, part)
    yield from _constraint_differences(old, new)
    yield from _renamed_constraint_differences(old, new)


def text_changes(old: Operator, new: Operator) -> Iterator[TextChange]:
    """Each text whose words differ. That of a slot which was added or removed is left to its table."""
    pairs = [("the description", _words(old.doc), _words(new.doc))]
    for part in PARTS:
        before = {slot.name: slot for slot in old.slots(part)}
        for slot in (slot for slot in new.slots(part) if slot.name in before):
            subject = f"the text of {part.removesuffix('s')} `{slot.name}`"
            pairs.append((subject, _words(before[slot.name].doc), _words(slot.doc)))
    known = {constraint.name: constraint for constraint in old.constraints}
    for constraint in (constraint for constraint in new.constraints if constraint.name in known):
        earlier = known[constraint.name]
        pairs.append((f"the text of constraint `{constraint.name}`", _words(earlier.doc), _words(constraint.doc)))
        if _is_unlisted((*earlier.types, *constraint.types)):
            pairs.append(
                (f"the code for the types of `{constraint.name}`", list(earlier.types), list(constraint.types))
            )
    return (TextChange(*pair) for pair in pairs if pair[1] != pair[2])


def _words(text: Text | None) -> list[str]:
    return text.value.split() if text else []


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
        if constraint.name in old_types:
            yield from _type_differences(f"`{constraint.name}`", old_types[constraint.name], constraint.types)


def _renamed_constraint_differences(old: Operator, new: Operator) -> Iterator[Difference]:
    """Compares what an input or output admits, where its type is another constraint than before, or none."""
    old_types, new_types = ({rule.name: rule.types for rule in version.constraints} for version in (old, new))
    for part in ("inputs", "outputs"):
        before = {slot.name: slot.type for slot in old.slots(part)}
        for place, slot in enumerate(new.slots(part)):
            # A slot that was renamed too is known by its place.
            was = before.get(slot.name) or _type_at(old, new, part, place)
            if was and slot.type and was != slot.type and (was in old_types or slot.type in new_types):
                subject = f"{part.removesuffix('s')} `{slot.name}`"
                yield from _type_differences(
                    subject, old_types.get(was, (was,)), new_types.get(slot.type, (slot.type,))
                )


def _type_at(old: Operator, new: Operator, part: Part, place: int) -> str:
    """The type of the old slot at a place, if the new version has none of its name."""
    names = {slot.name for slot in new.slots(part)}
    return "".join(slot.type for slot in old.slots(part)[place : place + 1] if slot.name not in names)


def _type_differences(subject: str, before: Sequence[str], after: Sequence[str]) -> Iterator[Difference]:
    if _is_unlisted((*before, *after)):
        return
    if gained := ", ".join(name for name in after if name not in before):
        yield Difference("constraint", f"{subject} may also be `{gained}`", is_breaking=False)
    if lost := ", ".join(name for name in before if name not in after):
        yield Difference("constraint", f"{subject} may no longer be `{lost}`", is_breaking=True)


def _is_unlisted(types: Sequence[str]) -> bool:
    """Whether a C++ expression stands in for types that could not be listed."""
    return any("::" in name or name.endswith("()") for name in types)
