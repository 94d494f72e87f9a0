"""What the dialects with builder chains share."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from refwright.extract.registrations.run import Dialect, Evaluation
from refwright.extract.registrations.values import HOLE, Builder, Call, Frame, Unknown, Value, description
from refwright.model.operators import Operator, Part, Slot
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Text


class OperatorDialect(Dialect):
    """A dialect that registers operators."""

    def __init__(self) -> None:
        super().__init__()
        self.faults: list[Diagnostic] = []
        """The problems of schemas that it could not parse."""

    def operators(self, evaluation: Evaluation) -> Iterator[Operator]:
        """What was registered, once every file has been evaluated."""
        return self.schemas()

    def schemas(self) -> Iterator[Operator]:
        """What its builders have made."""
        return (builder.finish() for builder in self.builders if isinstance(builder, Schema) and builder.operator.name)


class Schema(Builder):
    """An operator that is being built. It handles ``SetDoc`` and ``FillUsing``; a dialect's subclass adds the rest."""

    def __init__(self, operator: Operator) -> None:
        self.operator = operator
        self._slots: dict[Part, dict[object, tuple[Slot, Frame]]] = {"attributes": {}, "inputs": {}, "outputs": {}}

    def method(self, call: Call) -> Value:
        if call.name == "SetDoc":
            self.set(doc=self.description(call, 0))
        elif call.name == "FillUsing":
            call.apply(call.value(0), [self])
        return self

    def set(self, **fields: Any) -> None:
        """Changes fields of the operator."""
        self.operator = replace(self.operator, **fields)

    def text(self, call: Call, index: int) -> Text:
        """An argument that should be a string, without which the schema is incomplete."""
        text = call.text(index)
        self.is_complete &= HOLE not in text.value
        return text

    def description(self, call: Call, index: int) -> Text | None:
        """An argument that describes something."""
        return description(self.text(call, index))

    def add(self, part: Part, slot: Slot, call: Call) -> None:
        """Records a slot. As at run time, a repeated index replaces the earlier slot; a repeated name does not."""
        key = slot.name if slot.index is None else slot.index
        if HOLE in slot.name or (slot.index is None and key in self._slots[part]):
            return
        # Overriding a slot that a `FillUsing` function set is normal. Setting it twice in one chain is a mistake.
        if slot.index is not None and key in self._slots[part] and self._slots[part][key][1] is call.frame:
            self.set(doubled=(*self.operator.doubled, (part, slot)))
        self._slots[part][key] = slot, call.frame

    def add_numbered(self, part: Part, call: Call, **fields: Any) -> None:
        """Records the slot of a call whose arguments start with an index, a name and a description."""
        if not isinstance(index := call.value(0), int):
            self.is_complete, index = False, None
        slot = Slot(self.text(call, 1).value, call.position, self.description(call, 2), index=index, **fields)
        self.add(part, slot, call)

    def finish(self) -> Operator:
        """The operator."""
        slots: dict[str, Any] = {
            part: tuple(sorted((slot for slot, _ in found.values()), key=lambda slot: slot.index or 0))
            for part, found in self._slots.items()
        }
        return replace(self.operator, is_complete=self.is_complete, **slots)


def spelt(call: Call, index: int) -> str:
    """An argument as a default: its value, or else its code."""
    return _spelt(call.value(index)) or call.written(index)


def _spelt(value: Value, levels: int = 2) -> str:
    """A value written as a default. Empty if any part is unknown, or if a list is too long or too deep."""
    if isinstance(value, list):
        items = [_spelt(item, levels - 1) for item in value[:100]] if levels else []
        return f"[{', '.join(items)}]" if all(items) and len(items) == len(value) else ""
    if isinstance(value, Text):
        return "" if HOLE in value.value else f'"{value.value}"'
    if isinstance(value, Unknown):
        return value.name
    return str(value).lower() if isinstance(value, (int, float)) else ""
