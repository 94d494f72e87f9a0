"""The rule ``operator-arity``."""

from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.model.operators import Operator, Part, Slot
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = """
OPERATOR_SCHEMA(Negate)
    .NumInputs(1)
    .NumOutputs(1)
    .Input(0, "X", "Any tensor.")
    .%s, "Y", "Its negation.");
"""
ABOUT = About(
    name="operator-arity",
    severity="error",
    summary="An input or output of an operator has an index that is doubled, skipped, or beyond the declared count.",
    reason="The catalogue then shows a slot in the wrong place or loses one. Most often a line was copied and half "
    "edited.",
    exceptions="A schema that was not evaluated whole. A slot that replaces what a generator filled in. "
    "A gap where any number of slots may stand.",
    hint="number the inputs from 0, and the outputs from 0 again",
    example=Example(_EXAMPLE % "Input(1", _EXAMPLE % "Output(0", "ops/negate.cc"),
)
_NUMBERED: tuple[Part, ...] = ("inputs", "outputs")


def check(case: Case) -> Iterator[Diagnostic]:
    """Goes through every version of every operator."""
    for operator in (version for versions in case.operators.versions.values() for version in versions):
        faults = [(part, slot, "has the index of an earlier one") for part, slot in operator.doubled]
        for part in _NUMBERED if operator.is_complete and not faults else ():
            faults += ((part, slot, words) for slot, words in _misplaced(operator, part))
        for part, slot, words in faults:
            message = f"{part[:-1]} {slot.index} of {operator.name}, '{slot.name}', {words}"
            yield Diagnostic(slot.position, "operator-arity", message, operator.name, slot.name)


def _misplaced(operator: Operator, part: Part) -> Iterator[tuple[Slot, str]]:
    count, expected = operator.counts.get(part), 0
    for slot in operator.slots(part):
        if slot.index is None:
            continue
        if count and count.most is not None and slot.index >= count.most:
            yield slot, f"is beyond the {count.most} that it declares"
        elif slot.index > expected and not (count and count.most is None):
            yield slot, f"skips index {expected}"
        expected = slot.index + 1
