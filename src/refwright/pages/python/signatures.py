"""Signatures as a page shows them."""

from collections.abc import Iterator

from refwright.markup.typenames import type_nodes
from refwright.model.symbols import ParameterKind, Signature
from refwright.model.tree import Argument, Nodes, Origin


def annotation_nodes(code: str | None, module: str) -> Nodes:
    """An annotation whose names link to what they mean in a module. Without a module, they are guessed."""
    if not code:
        return ()
    return type_nodes(code, Origin(symbol=f"{module}:") if module else None)


def arguments(signature: Signature) -> Iterator[Argument]:
    """The parameters with the ``/`` and ``*`` that separate their kinds."""
    previous: ParameterKind = "positional"
    for parameter in signature.parameters:
        if previous == "positional-only" and parameter.kind != previous:
            yield Argument("/")
        if parameter.kind == "keyword-only" and previous.startswith("positional"):
            yield Argument("*")
        annotation = annotation_nodes(parameter.annotation, parameter.module or signature.module)
        yield Argument(parameter.label, annotation, (parameter.default,) if parameter.default else ())
        previous = parameter.kind
    if previous == "positional-only":
        yield Argument("/")
