"""Inserts a parameter's entry into a docstring, in the words of a base or of the siblings."""

import re

from refwright.model.written import Item
from refwright.rules.evidence.callables import Documented, find_word
from refwright.rules.evidence.families import Described
from refwright.source.diagnostics import Edit
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex

_NUMPY = lazy_regex(r"\w+( : .*)?\n")
_QUOTED_NAME = lazy_regex(r"`(\w+)`")


def inserted_entry(files: Files, callable_: Documented, name: str, model: Described) -> tuple[Edit, ...]:
    """Puts the entry after that of the parameter before it, or else before all."""
    order = list(callable_.parameters)
    entries = {item.names[0]: item for item, _ in callable_.described()}
    before = next((entries[other] for other in reversed(order[: order.index(name)]) if other in entries), None)
    neighbour = before or callable_.entries[0]
    lead, own_lead = _lead(files, model.item), _lead(files, neighbour)
    if lead is None or own_lead is None or lead.strip() != own_lead.strip() or not _suits(callable_, model):
        return ()
    if bool(_NUMPY.match(model.item.text.value)) != bool(_NUMPY.match(neighbour.text.value)):
        return ()
    lines = _lines(model.item, _margin(lead), _margin(own_lead))
    text = neighbour.text
    if lines is None:
        return ()
    if before:
        last = text.value[-1]
        return callable_.edit(text, len(text.value) - 1, last, f"{last}\n{own_lead}{lines}", is_safe=False)
    return callable_.edit(text, 0, text.value[0], f"{lines}\n{own_lead}{text.value[0]}", is_safe=False)


def _suits(callable_: Documented, model: Described) -> bool:
    """Whether the words name neither their own class nor a parameter that the other callable lacks."""
    words, owner = model.item.text.value, model.owner
    lacking = owner.parameters.keys() - callable_.parameters.keys()
    return (
        all(source.doc_complete for source in owner.sources)
        and not find_word(owner.symbol.qualname.partition(".")[0], words)
        and lacking.isdisjoint(_QUOTED_NAME.findall(words))
        and not re.search(r"\.\. (version\w+|deprecated)::", words)
    )


def _lead(files: Files, item: Item) -> str | None:
    """What stands before an entry's name on its line: its indentation, and perhaps ``:param``."""
    position = item.text.position(0)
    lines = files.lines(position.file)
    lead = lines[position.line - 1][: position.column - 1] if position.line <= len(lines) else "?"
    return lead if re.fullmatch(r" *(:param )?", lead) else None


def _margin(lead: str) -> int:
    return len(lead) - len(lead.lstrip())


def _lines(item: Item, old_margin: int, new_margin: int) -> str | None:
    """An entry's text, with the lines after its first moved to another margin. None if they are not plain source."""
    first, *rest = item.text.value.split("\n")
    start, at = item.text.position(0), len(first) + 1
    lines = [first]
    for number, line in enumerate(rest, 1):
        place = item.text.position(at + _margin(line))
        if line.strip() and (
            (place.file, place.line) != (start.file, start.line + number) or place.column <= old_margin
        ):
            return None
        lines.append(" " * (place.column - 1 - old_margin + new_margin) + line.lstrip() if line.strip() else "")
        at += len(line) + 1
    return "\n".join(lines)
