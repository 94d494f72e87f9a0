"""What docstrings and pages say, in the form that the checks compare with the code."""

from msgspec import Struct

from refwright.model.tree import FieldsKind, Test
from refwright.source.text import Text


class Block(Struct, frozen=True):
    """A block of code or output, with the place of each of its lines."""

    text: Text
    language: str
    test: Test | None = None
    may_fail: bool = False
    """Whether it is a cell that is shown to raise, or marked so."""


class Item(Struct, frozen=True):
    """One entry of a section that lists things, such as a parameter with its description."""

    section: FieldsKind
    names: tuple[str, ...]
    """As written, with any stars."""
    text: Text
    """All of its source, from the first name on."""
    type: str = ""
    """As plain text."""


class Docstring(Struct, frozen=True):
    """The parts of one docstring."""

    items: tuple[Item, ...] = ()
    sections: tuple[str, ...] = ()
    """Their titles."""
    blocks: tuple[Block, ...] = ()
