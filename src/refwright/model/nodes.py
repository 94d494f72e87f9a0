"""Walking, rebuilding and reading the nodes of a :mod:`~refwright.model.tree`."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from refwright.model.tree import Element, InlineCode, Math, Node, Nodes, Ref, Role

Kind = TypeVar("Kind", bound=Element)

_BRANCHES: dict[type, tuple[str, ...]] = {
    kind: tuple(name for name, annotation in kind.__annotations__.items() if annotation == "Nodes")
    for kind in Element.__subclasses__()
}


def walk(nodes: Iterable[Node], passed: Container[type] = ()) -> Iterator[Node]:
    """Every node, each before those inside it. Those of the ``passed`` kinds are left out, with all that they hold."""
    pending = [*nodes][::-1]
    while pending:
        if type(node := pending.pop()) in passed:
            continue
        yield node
        if names := _BRANCHES.get(type(node)):
            for branch in names[::-1]:
                if inside := getattr(node, branch):
                    pending += inside[::-1]


def rebuild(node: Node, change: Callable[[Nodes], Nodes]) -> Node:
    """The node with ``change`` applied to each of its sequences of nodes."""
    changed = {}
    for name in _BRANCHES.get(type(node), ()):
        nodes = getattr(node, name)
        # Plain text, which is what most branches hold, is never changed unless it may have Chinese lines to join.
        if nodes and (len(nodes) > 1 or type(nodes[0]) is not str or not nodes[0].isascii()):
            changed[name] = change(nodes)
    return replace(node, **changed) if changed and not isinstance(node, str) else node


def of_kind(kind: type[Kind], nodes: Iterable[Node]) -> list[Kind]:
    """The nodes of one kind, without looking inside any."""
    return [node for node in nodes if isinstance(node, kind)]


def with_commas(items: Iterable[Node | Nodes]) -> Nodes:
    """Some nodes, or runs of them, as a list within a line."""
    return tuple(node for item in items for node in (", ", *(item if isinstance(item, tuple) else (item,))))[1:]


def with_code(words: str) -> Nodes:
    """Some words, with inline code where they have backticks."""
    return tuple(InlineCode(piece) if at % 2 else piece for at, piece in enumerate(words.split("`")) if piece)


def plain_text(nodes: Iterable[Node]) -> str:
    """The words of some inline nodes, on one line."""
    if not nodes:
        return ""
    words: list[str] = []
    _add_words(nodes, words)
    return " ".join("".join(words).split())


def _add_words(nodes: Iterable[Node], words: list[str]) -> None:
    for node in nodes:
        if isinstance(node, str):
            words.append(node)
        elif type(node) is InlineCode or type(node) is Role:
            words.append(node.text)
        elif type(node) is Math:
            words.append(node.latex)
        elif type(node) is Ref and not node.children:
            words.append(node.target)
        else:
            for branch in _BRANCHES[type(node)]:
                _add_words(getattr(node, branch), words)
