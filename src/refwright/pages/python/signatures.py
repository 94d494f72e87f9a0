"""Signatures as a page shows them."""

from collections.abc import Iterator, Sequence

from refwright.markup.typenames import type_nodes
from refwright.model.symbols import ParameterKind, Signature
from refwright.model.tree import Argument, Node, Nodes, Origin


def annotation_nodes(code: str | None, module: str) -> Nodes:
    """An annotation whose names link to what they mean in a module. Without a module, they are guessed."""
    if not code:
        return ()
    return type_nodes(code, Origin(symbol=f"{module}:") if module else None)


def type_parameter_nodes(type_parameters: Sequence[str], module: str) -> Nodes:
    """``[T: Hashable, *Ts]``, in which the bounds and defaults are links. Nothing where there are none."""
    nodes: list[Node] = []
    for code in type_parameters:
        name = code.partition(" ")[0].removesuffix(":")
        nodes += [", " if nodes else "[", name, *annotation_nodes(code.removeprefix(name), module)]
    return (*nodes, "]") if nodes else ()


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
