"""Finds the names in a type, so that each can become a link."""

import re

from refwright.model.tree import Node, Nodes, Origin, Ref, RefRole

_TOKEN = re.compile(
    r"""(?P<string>"[^"]*"|'[^']*')|(?<![\w.])(?P<short>[~.]{0,8})(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)*)"""
)
_WORDS = {"None", "True", "False", "of", "or", "optional", "default"}


def type_nodes(code: str, origin: Origin | None = None) -> Nodes:
    """A type with a reference for each name. Such a reference may stay unresolved.

    With an ``origin`` the type is an annotation, whose names mean what they mean in that module's code.
    """
    nodes: list[Node] = []
    end = 0
    role = RefRole.ANNOTATION if origin else RefRole.TYPE_NAME
    for token in _TOKEN.finditer(code):
        name = token["name"]
        if name and name not in _WORDS:
            shown = name.rpartition(".")[2] if "~" in token["short"] else name
            nodes += [
                code[end : token.start()],
                Ref(role, name, (shown,), origin=origin),
            ]
            end = token.end()
    return tuple(node for node in (*nodes, code[end:]) if node)
