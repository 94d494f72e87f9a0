"""sphinx-paramlinks: an anchor for each parameter, and a role that leads to it."""

from msgspec.structs import replace

from refwright.markup.roles import split_title
from refwright.model.nodes import rebuild
from refwright.model.pages import Published
from refwright.model.tree import Entry, Field, Fields, InlineCode, Node, Nodes, Ref, RefRole, Role, Target
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension


def parameter_link(draft: Draft, role: Role) -> Nodes:
    """``paramref``. A name without a dot is a parameter of the object whose docstring this is."""
    title, target = split_title(role.text)
    name = target.lstrip("!~").replace(".params.", ".")
    shown = InlineCode(title or (name.rpartition(".")[2] if "~" in target[:2] else name.lstrip(".")))
    if target.startswith("!"):
        return (shown,)
    plain = name.replace("*", "").replace(".__init__.", ".")
    return (Ref(RefRole.PARAMETER, plain, (shown,), origin=draft.origin(role.at)),)


def with_parameter_anchors(draft: Draft, nodes: Nodes, owner: str = "") -> Nodes:
    """A page's nodes with the anchor ``OWNER.params.NAME`` on each row of a parameter table."""

    def anchored(node: Node) -> Node:
        if isinstance(node, Fields) and node.kind == "parameters" and owner:
            return replace(node, children=tuple(_anchored_row(draft, row, owner) for row in node.children))
        inner = node.anchor.removesuffix(".__init__") if isinstance(node, Entry) else owner
        return rebuild(node, lambda children: with_parameter_anchors(draft, children, inner))

    return tuple(map(anchored, nodes))


def _anchored_row(draft: Draft, row: Node, owner: str) -> Node:
    if not isinstance(row, Field):
        return row
    anchors = [anchor for name in row.names if (anchor := draft.claim(f"{owner}.params.{name.lstrip('*')}"))]
    draft.objects += [Published(anchor, "py:parameter", anchor) for anchor in anchors]
    if anchors and not row.anchor:
        row = replace(row, anchor=anchors.pop(0))
    return replace(row, children=(*row.children, *(Target(anchor, anchor=anchor) for anchor in anchors)))


EXTENSION = Extension(
    names=("sphinx_paramlinks",),
    effect="An anchor for each parameter",
    roles={"paramref": parameter_link},
    is_always_understood=True,
    finish=with_parameter_anchors,
)
