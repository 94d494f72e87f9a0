"""How two sets of signatures differ, and whether a call that fitted the old may not fit the new."""

import re
from collections.abc import Iterator, Sequence

from refwright.extract.python.syntax import literal_value
from refwright.model.symbols import Parameter, Signature
from refwright.model.tree import plain_text
from refwright.pages.python.signatures import arguments

Difference = tuple[str, bool]
"""A description with code in backticks, and whether the change is breaking."""
_WAYS = {"positional-only": {"place"}, "positional": {"place", "name"}, "keyword-only": {"name"}}


def signature_text(signature: Signature) -> str:
    """A signature on one line, from its opening bracket."""
    parts = []
    for argument in arguments(signature):
        part = ": ".join(filter(None, (argument.name, plain_text(argument.type))))
        if argument.default:
            part += f"={plain_text(argument.default)}"
        parts.append(part)
    text = f"({', '.join(parts)})"
    return f"{text} -> {signature.returns}" if signature.returns else text


def differences(old: Sequence[Signature], new: Sequence[Signature], *, is_typed: bool) -> list[Difference]:
    """How two sets of overloads differ. Empty if either is unknown. With ``is_typed``, a changed type is breaking."""

    def between(first: Signature, other: Signature) -> list[Difference]:
        return list(_differences(first, other, is_typed))

    if not old or not new or old == new:
        return []
    gone = [signature for signature in old if all(between(signature, other) for other in new)]
    come = [signature for signature in new if all(between(other, signature) for other in old)]
    if len(gone) == len(come) == 1:
        return between(gone[0], come[0])
    is_lost = [all(any(breaks for _, breaks in between(signature, other)) for other in new) for signature in gone]
    return [
        *(
            (f"overload `{signature_text(signature)}` removed", breaks)
            for signature, breaks in zip(gone, is_lost, strict=True)
        ),
        *((f"overload `{signature_text(signature)}` added", False) for signature in come),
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
            has_moved = True  # Only the first move is reported, as it shifts the others.
            yield f"parameter `{name}` moved from place {place + 1} to {at + 1}", True
        if not is_same_value(before.default, after.default):
            was = f", not `{before.default}`" if before.default is not None else ""
            words = f"defaults to `{after.default}`{was}" if after.default is not None else "is now required"
            yield f"parameter `{name}` {words}", before.default is not None
        if _bare(before.annotation) != _bare(after.annotation):
            yield (
                f"parameter `{name}` has {_typed(after.annotation, before.annotation)}",
                is_typed and not _is_wider(before.annotation, after.annotation),
            )
    for at, added in enumerate(new.parameters):
        if at not in pairs:
            is_required = added.default is None and added.kind in _WAYS
            noun = "required parameter" if is_required else "parameter"
            yield f"{noun} `{added.label or added.annotation}` added", is_required
    if _bare(old.returns) != _bare(new.returns):
        yield f"result has {_typed(new.returns, old.returns)}", is_typed


def _paired(old: Sequence[Parameter], new: Sequence[Parameter]) -> list[int | None]:
    """The index of each old parameter among the new: matched by name, or else by position or by `*` and `**`."""
    names = {parameter.label: at for at, parameter in enumerate(new) if parameter.name}
    free = [
        at
        for at, parameter in enumerate(new)
        if not parameter.name or all(parameter.label != earlier.label for earlier in old)
    ]
    pairs = []
    for place, before in enumerate(old):
        alike = (at for at in free if new[at].kind == before.kind and (at == place or before.kind not in _WAYS))
        pairs.append(names[before.label] if before.label in names else next(alike, None))
    return pairs


def _typed(now: str | None, before: str | None) -> str:
    words = f"type `{now}`" if now else "no type"
    return f"{words}, not `{before}`" if before else words


def _is_wider(old: str | None, new: str | None) -> bool:
    """Whether a schema's type still accepts everything that the old one did."""
    return bool(old and new and re.sub(r"Sym([IFB])", lambda match: match[1].lower(), new) in (old, f"{old}?"))


def is_same_value(old: str | None, new: str | None) -> bool:
    """Whether two pieces of code differ only in their spelling."""
    numbers = [value for code in (old, new) if code and type(value := literal_value(code)) in (int, float)]
    return numbers[0] == numbers[1] if len(numbers) == 2 else _bare(old) == _bare(new)


def _bare(code: str | None) -> str | None:
    """Code without what a formatter may change."""
    if code is None:
        return None
    pieces = re.findall(r"""'[^']*'|"[^"]*"|[^\s'"]+""", code)
    return re.sub(r",(?=[\]}])", "", "".join(f"'{piece[1:-1]}'" if piece[0] in "'\"" else piece for piece in pieces))
