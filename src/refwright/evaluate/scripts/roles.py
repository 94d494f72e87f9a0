"""What a role that ``conf.py`` or a local extension defines as a function makes of its text."""

from collections.abc import Callable
from functools import partial
from typing import Any

from refwright.evaluate.scripts.disk import MACHINE
from refwright.evaluate.scripts.partly_known import has_holes
from refwright.evaluate.values import OPAQUE, Abort, StandIn
from refwright.markup.roles import split_title
from refwright.model.tree import InlineCode, Link, Node, Nodes, Span

_STYLED: dict[str, Callable[[Nodes], Node]] = {
    "emphasis": partial(Span, "em"),
    "strong": partial(Span, "strong"),
    "subscript": partial(Span, "sub"),
    "superscript": partial(Span, "sup"),
}


class _Element(StandIn):
    """One of docutils' inline nodes. Its attributes are the node's, with its kind and children beside them."""

    def attribute(self, name: str) -> Any:
        if name != "append":
            raise Abort
        return self.attributes["children"].append

    def item(self, key: Any) -> Any:
        return self.attributes.setdefault(key, []) if key == "classes" else self.attributes.get(key, OPAQUE)

    def set_item(self, key: Any, value: Any) -> None:
        self.attributes[key] = value


def _element(kind: str, rawsource: Any = "", text: Any = "", *children: Any, **attributes: Any) -> _Element:
    return _Element(attributes={**attributes, "kind": kind, "children": [text, *children]})


def _explicit_title(text: Any) -> tuple[bool, str, str]:
    title, target = split_title(_text(text))
    return bool(title), title or target, target


DOCUTILS_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"docutils.nodes.{kind}": partial(_element, kind) for kind in ("inline", "literal", "reference", *_STYLED)},
    **dict.fromkeys(("docutils.nodes.Text", "docutils.nodes.unescape", "docutils.utils.unescape"), lambda text: text),
    "docutils.parsers.rst.roles.set_classes": lambda options: None,
    "docutils.parsers.rst.roles.normalize_options": lambda options: options or {},
    "docutils.parsers.rst.roles.normalized_role_options": lambda options: options or {},
    "sphinx.util.nodes.split_explicit_title": _explicit_title,
}


def role_nodes(result: Any, at: int) -> Nodes | None:
    """The nodes for what a role's function returned. None unless all of them are known."""
    match result:
        case [list(made), []]:
            try:
                return _nodes(made, at)
            except (Abort, RecursionError):
                return None
    return None


def _nodes(made: list[Any], at: int) -> Nodes:
    return tuple(node for each in made for node in _node(each, at) if node != "")


def _node(made: Any, at: int) -> Nodes:
    if not isinstance(made, _Element):
        return (_text(made),)
    kind, children = made.attributes["kind"], made.attributes["children"]
    if kind == "literal":
        return (InlineCode("".join(map(_text, children))),)
    if kind == "reference":
        return (Link(_text(made.attributes.get("refuri")), _nodes(children, at), at),)
    return (_STYLED[kind](_nodes(children, at)),) if kind in _STYLED else _nodes(children, at)


def _text(value: Any) -> str:
    if not isinstance(value, str) or has_holes(value) or MACHINE in value:
        raise Abort
    return str(value)
