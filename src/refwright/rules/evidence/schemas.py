"""What an operator's schema says of the attributes in its docs, and of the Python function that exposes it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refwright.api.operators.catalogue import Catalogue
from refwright.model.operators import Operator, Overload, Slot
from refwright.model.symbols import Parameter, Signature, Symbol
from refwright.source.diagnostics import nearest
from refwright.source.text import Position

_HABIT = 5
_NUMPY_NAMES = {"self": ("x", "a", "x1"), "other": ("x2",), "dim": ("axis",), "keepdim": ("keepdims",)}
"""What PyTorch's parser of arguments accepts too."""
ALIASES = {alias for names in _NUMPY_NAMES.values() for alias in names}
_OPTIONS = {"dtype", "layout", "device", "pin_memory"}


class Attributes(NamedTuple):
    """Where a schema and its kernel disagree."""

    operator: Operator
    unread: list[tuple[Slot, str]]
    """Those that no kernel reads, each with the name that it may mean."""
    unlisted: list[str]
    """Those that the kernel reads, and that the docs never name."""


def attributes_against_kernels(catalogue: Catalogue) -> Iterator[Attributes]:
    """Compares the attributes of each public operator that has docs and a kernel."""
    operators = [catalogue.versions[label][0] for label in catalogue.public]
    kernels = [
        (operator, operator.kernel, _words(operator))
        for operator in operators
        if operator.kernel and operator.is_complete
    ]
    readers: dict[Position, dict[str, bool]] = {}  # For each read, whether each operator that has it names it.
    for operator, kernel, words in kernels:
        for name, place in kernel.reads.items():
            readers.setdefault(place, {})[operator.name] = name in words
    for operator, kernel, words in kernels:
        left = [name for name in kernel.reads if all(slot.name != name for slot in operator.attributes)]
        unread = [
            (slot, nearest(slot.name, left))
            for slot in operator.attributes
            if kernel.is_whole and slot.name.isidentifier() and slot.name not in kernel.mentions
        ]
        # A gradient is given the attributes of its operator, and nobody writes them out.
        due = [name for name in left if name not in words and name[:1].isalpha() and "Gradient" not in operator.name]
        due = [name for name in due if not _is_left_to_others(operator, words, readers[kernel.reads[name]])]
        yield Attributes(operator, unread, [name for name in due if all(name != near for _, near in unread)])


def _words(operator: Operator) -> set[str]:
    texts = (*(doc.value for doc in operator.docs), *(slot.name for slot in operator.attributes))
    return {word for text in texts for word in re.findall(r"\w+", text)}


def _is_left_to_others(operator: Operator, words: set[str], readers: dict[str, bool]) -> bool:
    """Whether the docs point to an operator with the same read, or most that have it leave it out."""
    silent = sum(not is_named for is_named in readers.values())
    is_alias = not operator.attributes and not words.isdisjoint(readers.keys() - {operator.name})
    return is_alias or (silent >= _HABIT and 2 * silent > len(readers))


def schema_signatures(operator: Operator, symbol: Symbol) -> tuple[Signature, ...]:
    """The overloads as Python calls them: ``self`` is ``input``, and what an overload writes to is ``out``."""
    return tuple(
        Signature(tuple(_parameters(overload, symbol)), None, symbol.module) for overload in operator.overloads
    )


def _parameters(overload: Overload, symbol: Symbol) -> Iterator[Parameter]:
    slots = overload.parameters
    receiver = next((slot for slot in slots if slot.name == "self"), slots[0] if slots else None)
    outputs = [slot for slot in slots if slot.is_keyword and "!" in slot.type]
    for slot in slots:
        if slot not in outputs and not (symbol.kind == "method" and slot is receiver):
            name = "input" if slot.name == "self" else slot.name
            yield Parameter(name, "keyword-only" if slot.is_keyword else "positional", None, slot.default or None)
    extra = ["out"] if outputs else []
    if _OPTIONS.issubset(slot.name for slot in slots):
        extra.append("requires_grad")
    extra += [alias for slot in slots for alias in _NUMPY_NAMES.get(slot.name, ())]
    yield from (Parameter(name, "keyword-only") for name in extra)
