"""How two sets of signatures differ, and whether a call that fitted the old may not fit the new."""

import re
from collections.abc import Iterator, Sequence

from refwright.extract.python.syntax import literal_value
from refwright.model.symbols import Parameter, Signature
from refwright.model.tree import plain_text
from refwright.pages.python.signatures import arguments

Difference = tuple[str, bool]
"""Words, with code in backticks, and whether it is breaking."""
_WAYS = {"positional-only": {"place"}, "positional": {"place", "name"}, "keyword-only": {"name"}}


def signature_text(signature: Signature) -> str:
    """A signature on one line, from its opening bracket."""
    parts = (
        ": ".join(filter(None, (each.name, plain_text(each.type))))
        + f"={plain_text(each.default)}" * bool(each.default)
        for each in arguments(signature)
    )
    return f"({', '.join(parts)})" + f" -> {signature.returns}" * bool(signature.returns)


def differences(old: Sequence[Signature], new: Sequence[Signature], *, is_typed: bool) -> list[Difference]:
    """Empty if either side is unknown. Where the language ``is_typed``, another type is breaking."""

    def between(one: Signature, other: Signature) -> list[Difference]:
        return list(_differences(one, other, is_typed))

    if not old or not new or old == new:
        return []
    gone = [each for each in old if all(between(each, other) for other in new)]
    come = [each for each in new if all(between(other, each) for other in old)]
    if len(gone) == len(come) == 1:
        return between(gone[0], come[0])
    is_lost = [all(any(breaks for _, breaks in between(each, other)) for other in new) for each in gone]
    return [
        *((f"overload `{signature_text(each)}` removed", breaks) for each, breaks in zip(gone, is_lost, strict=True)),
        *((f"overload `{signature_text(each)}` added", False) for each in come),
    ]


def _differences(old: Signature, new: Signature, is_typed: bool) -> Iterator[Difference]:
    pairs, has_moved = _paired(old.parameters, new.parameters), False
    for place, (before, at) in enumerate(zip(old.parameters, pairs, strict=True)):
        if at is None:
            yield f"parameter `{before.label}` removed", True
            continue
        after = new.parameters[at]
        name, ways = after.label or before.label or f"{at + 1}", _WAYS.get(before.kind, set())
        if before.name != after.name and "name" in ways:
            yield f"parameter `{before.name}` renamed to `{after.name}`", True
        elif before.name != after.name and before.name and after.name:
            yield f"parameter `{before.label}` renamed to `{after.label}`", False
        if before.kind != after.kind:
            now = "passed by place or name" if after.kind == "positional" else after.kind
            yield f"parameter `{name}` is now {now}", not ways <= _WAYS.get(after.kind, set())
        elif ("place" in ways or before.kind == "variadic") and place != at and not has_moved:
            has_moved = True  # The rest mostly follow from the first.
            yield f"parameter `{name}` moved from place {place + 1} to {at + 1}", True
        if not is_same_value(before.default, after.default):
            was = f", not `{before.default}`" * (before.default is not None)
            words = f"defaults to `{after.default}`{was}" if after.default is not None else "is now required"
            yield f"parameter `{name}` {words}", before.default is not None
        if _bare(before.annotation) != _bare(after.annotation):
            yield (
                f"parameter `{name}` has {_typed(after.annotation, before.annotation)}",
                is_typed and not _is_wider(before.annotation, after.annotation),
            )
    for each in (each for at, each in enumerate(new.parameters) if at not in pairs):
        is_required = each.default is None and each.kind in _WAYS
        yield f"{'required ' * is_required}parameter `{each.label or each.annotation}` added", is_required
    if _bare(old.returns) != _bare(new.returns):
        yield f"result has {_typed(new.returns, old.returns)}", is_typed


def _paired(old: Sequence[Parameter], new: Sequence[Parameter]) -> list[int | None]:
    """The index of each old parameter among the new: by its name, or else by its place or its stars."""
    names = {each.label: at for at, each in enumerate(new) if each.name}
    free = [at for at, each in enumerate(new) if not each.name or all(each.label != one.label for one in old)]
    pairs = []
    for place, each in enumerate(old):
        alike = (at for at in free if new[at].kind == each.kind and (at == place or each.kind not in _WAYS))
        pairs.append(names[each.label] if each.label in names else next(alike, None))
    return pairs


def _typed(now: str | None, before: str | None) -> str:
    return (f"type `{now}`" if now else "no type") + f", not `{before}`" * bool(before)


def _is_wider(old: str | None, new: str | None) -> bool:
    """Whether a schema's type still takes all that it took."""
    return bool(old and new and re.sub(r"Sym([IFB])", lambda each: each[1].lower(), new) in (old, f"{old}?"))


def is_same_value(old: str | None, new: str | None) -> bool:
    """Whether two pieces of code differ only in their spelling."""
    numbers = [value for each in (old, new) if each and type(value := literal_value(each)) in (int, float)]
    return numbers[0] == numbers[1] if len(numbers) == 2 else _bare(old) == _bare(new)


def _bare(code: str | None) -> str | None:
    """Code without what a formatter may change."""
    if code is None:
        return None
    pieces = re.findall(r"""'[^']*'|"[^"]*"|[^\s'"]+""", code)
    return re.sub(r",(?=[\]}])", "", "".join(f"'{each[1:-1]}'" if each[0] in "'\"" else each for each in pieces))
