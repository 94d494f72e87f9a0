"""How two sets of signatures differ, and whether a call that fitted the old may not fit the new."""

import re
from collections.abc import Iterator, Sequence

from refwright.api.differences import Difference
from refwright.extract.python.syntax import literal_value
from refwright.model.nodes import plain_text
from refwright.model.symbols import Parameter, Signature
from refwright.pages.python.signatures import arguments

_WAYS = {"positional-only": {"place"}, "positional": {"place", "name"}, "keyword-only": {"name"}}
"""How a caller can pass each kind of parameter. `*args` and `**kwargs` are not listed."""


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


def differences(
    old: Sequence[Signature], new: Sequence[Signature], *, is_typed: bool, noun: str = "parameter"
) -> list[Difference]:
    """How two sets of overloads differ. Empty if either is unknown.

    Args:
        old: The overloads as they were.
        new: The overloads as they are.
        is_typed: Whether a changed type is breaking.
        noun: What the messages call a parameter.
    """

    def between(first: Signature, other: Signature) -> list[Difference]:
        return list(_differences(first, other, is_typed=is_typed, noun=noun))

    def breaks(first: Signature, other: Signature) -> bool:
        return any(difference.is_breaking for difference in between(first, other))

    if not old or not new or list(map(_outline, old)) == list(map(_outline, new)):
        return []
    removed = [signature for signature in old if all(between(signature, other) for other in new)]
    added = [signature for signature in new if all(between(other, signature) for other in old)]
    if len(removed) == len(added) == 1:
        return between(removed[0], added[0])
    found = []
    for signature in removed:
        is_lost = all(breaks(signature, other) for other in new)
        found.append(Difference("overload", f"overload `{signature_text(signature)}` removed", is_breaking=is_lost))
    for signature in added:
        found.append(Difference("overload", f"overload `{signature_text(signature)}` added", is_breaking=False))
    return found


def _outline(signature: Signature) -> object:
    """What is compared of a signature. Most have only moved to other lines."""
    parameters = signature.parameters
    return [(one.name, one.kind, one.annotation, one.default) for one in parameters], signature.returns


def _differences(old: Signature, new: Signature, *, is_typed: bool, noun: str) -> Iterator[Difference]:
    pairs = _paired(old.parameters, new.parameters)
    has_moved = False
    for place, (before, at) in enumerate(zip(old.parameters, pairs, strict=True)):
        if at is None:
            yield Difference("parameter", f"{noun} `{before.label}` removed", is_breaking=True)
            continue
        after = new.parameters[at]
        subject = f"{noun} `{after.label or before.label or at + 1}`"
        ways = _WAYS.get(before.kind, set())
        if before.name != after.name and "name" in ways:
            yield Difference("parameter", f"{noun} `{before.name}` renamed to `{after.name}`", is_breaking=True)
        elif before.name != after.name and before.name and after.name:
            yield Difference("parameter", f"{noun} `{before.label}` renamed to `{after.label}`", is_breaking=False)
        if before.kind != after.kind:
            now = "passed by place or name" if after.kind == "positional" else after.kind
            keeps_ways = ways <= _WAYS.get(after.kind, set())
            yield Difference("parameter", f"{subject} is now {now}", is_breaking=not keeps_ways)
        elif ("place" in ways or before.kind == "variadic") and place != at and not has_moved:
            has_moved = True  # Only the first move is reported, as it shifts the others.
            yield Difference("parameter", f"{subject} moved from place {place + 1} to {at + 1}", is_breaking=True)
        if not is_same_value(before.default, after.default):
            was = f", not `{before.default}`" if before.default is not None else ""
            words = f"defaults to `{after.default}`{was}" if after.default is not None else "is now required"
            yield Difference("parameter", f"{subject} {words}", is_breaking=before.default is not None)
        if _bare(before.annotation) != _bare(after.annotation):
            is_breaking = is_typed and not _is_wider(before.annotation, after.annotation)
            yield Difference("type", f"{subject} has {_typed(after.annotation, before.annotation)}", is_breaking)
    for at, added in enumerate(new.parameters):
        if at not in pairs:
            is_required = added.default is None and added.kind in _WAYS
            message = f"{noun} `{added.label or added.annotation}` added"
            yield Difference("parameter", f"required {message}" if is_required else message, is_breaking=is_required)
    if _bare(old.returns) != _bare(new.returns):
        yield Difference("type", f"result has {_typed(new.returns, old.returns)}", is_breaking=is_typed)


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
    """Code without what a formatter may change: spaces, the kind of quotes and trailing commas."""
    if code is None:
        return None
    pieces = re.findall(r"""'[^']*'|"[^"]*"|[^\s'"]+""", code)
    joined = "".join(f"'{piece[1:-1]}'" if piece[0] in "'\"" else piece for piece in pieces)
    return re.sub(r",(?=[\]}])", "", joined)
