"""What operator schemas declare, whatever their dialect."""

from typing import Literal

from msgspec import Struct

from refwright.model.symbols import Module
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position, Text

Part = Literal["attributes", "inputs", "outputs"]
PARTS: tuple[Part, ...] = ("attributes", "inputs", "outputs")


class Slot(Struct, frozen=True, omit_defaults=True):
    """An input, an output or an attribute."""

    name: str
    position: Position
    doc: Text | None = None
    type: str = ""
    default: str = ""
    is_optional: bool = False
    is_variadic: bool = False
    is_keyword: bool = False
    index: int | None = None
    """The number that the schema gives it, in a dialect that has any."""


class Constraint(Struct, frozen=True):
    """The types that a type variable may be."""

    name: str
    types: tuple[str, ...]
    doc: Text | None


class Overload(Struct, frozen=True, omit_defaults=True):
    """One signature, in a dialect that writes them."""

    name: str
    parameters: tuple[Slot, ...]
    returns: str
    results: tuple[Slot, ...] = ()


class Count(Struct, frozen=True):
    """How many inputs or outputs there may be."""

    fewest: int
    most: int | None


class Kernel(Struct, frozen=True):
    """What the registered code does with attributes."""

    reads: dict[str, Position]
    """Those whose value it surely takes."""
    mentions: tuple[str, ...]
    """Every name that it might read."""
    is_whole: bool
    """Whether no other name can be read."""


class Operator(Struct, frozen=True, omit_defaults=True):
    """One version of an operator."""

    name: str
    dialect: str
    position: Position
    domain: str = ""
    version: int | None = None
    doc: Text | None = None
    is_complete: bool = True
    """False if some of its registration could not be evaluated."""
    attributes: tuple[Slot, ...] = ()
    inputs: tuple[Slot, ...] = ()
    outputs: tuple[Slot, ...] = ()
    counts: dict[Part, Count] = {}
    doubled: tuple[tuple[Part, Slot], ...] = ()
    """The slots that took the index of an earlier one in the same piece of code."""
    constraints: tuple[Constraint, ...] = ()
    overloads: tuple[Overload, ...] = ()
    devices: tuple[str, ...] = ()
    is_deprecated: bool = False
    is_private: bool = False
    kernel: Kernel | None = None
    exposed_as: tuple[str, ...] = ()
    """The dotted names under which the framework's build would offer it to Python."""

    @property
    def docs(self) -> list[Text]:
        """Its description, and those of its slots."""
        return list(filter(None, [self.doc, *(slot.doc for part in PARTS for slot in self.slots(part))]))

    def slots(self, part: Part) -> tuple[Slot, ...]:
        """Its attributes, inputs or outputs."""
        return {"attributes": self.attributes, "inputs": self.inputs, "outputs": self.outputs}[part]


class NativeOptions(Struct, frozen=True):
    """Which C++ and YAML files to read, and how. All are named from the project's root."""

    schemas: tuple[str, ...] = ()
    bindings: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()


class Native(Struct, frozen=True):
    """All that those files register."""

    operators: tuple[Operator, ...] = ()
    modules: tuple[Module, ...] = ()
    """Extension modules, under the bare names that the C++ gives them."""
    diagnostics: tuple[Diagnostic, ...] = ()
