"""Goes through the code of a finished page. The page and each of its entries have names of their own."""

from typing import Literal

from msgspec.structs import replace

from refwright.markup.shown_code import shown_text
from refwright.model.pages import Mention
from refwright.model.tree import (
    PYTHON_NAMES,
    Box,
    Cell,
    Code,
    Entry,
    Field,
    Fields,
    Heading,
    Item,
    List,
    Node,
    Nodes,
    Paragraph,
    Row,
    Table,
)
from refwright.pages.code_names.blocks import Scope, trace_block
from refwright.pages.draft import Draft

_HOLD_BLOCKS = (Box, Cell, Field, Fields, Item, List, Row, Table)


class PageNames:
    """Gathers what the code of one page mentions and imports."""

    def __init__(self, draft: Draft) -> None:
        self.mentions: dict[Mention, int] = {}
        """Each with its number."""
        self.imports: set[tuple[str, str]] = set()
        self._owners = {item.anchor: item.symbol for item in draft.objects}
        self._global_setup = draft.library.options.doctest_global_setup
        self._scope: Scope | None = None
        self._anchor = self._owner = ""
        self._kind: Literal["setup", "use"] = "use"

    def marked(self, nodes: Nodes) -> Nodes:
        """The nodes, with the names in each block of Python marked. They are the same tuple if there are none."""
        changed: list[Node] | None = None
        for at, node in enumerate(nodes):
            if type(node) is not Paragraph and (new := self._marked(node)) is not node:
                changed = changed or list(nodes)
                changed[at] = new
        return tuple(changed) if changed else nodes

    def _marked(self, node: Node) -> Node:
        if isinstance(node, Code):
            return self._code(node) if node.language in PYTHON_NAMES and not node.is_output else node
        if isinstance(node, Heading) and node.level:
            self._anchor = node.anchor if node.level > 1 else ""
        if isinstance(node, Entry):
            outer = self._scope, self._anchor, self._owner
            self._scope, self._anchor = None, node.anchor or self._anchor
            self._owner = self._owners.get(node.anchor, "")
            children = self.marked(node.children)
            self._scope, self._anchor, self._owner = outer
        elif isinstance(node, Box) and node.variant == "setup":
            self._kind = "setup"
            children = self.marked(node.children)
            self._kind = "use"
        elif isinstance(node, _HOLD_BLOCKS):
            children = self.marked(node.children)
        else:
            return node
        return node if children is node.children else replace(node, children=children)

    def _code(self, code: Code) -> Code:
        if self._scope is None:
            self._scope = trace_block(self._global_setup, Scope()).scope
        traced = trace_block(shown_text(code), self._scope)
        self._scope = traced.scope
        self.imports.update(traced.imports)
        names = []
        for start, end, meaning, is_import in traced.names:
            if meaning.is_free and self._kind == "use":
                meaning = replace(meaning, owner=self._owner)
            mention = Mention(meaning, "import" if is_import else self._kind, self._anchor)
            names.append((start, end, self.mentions.setdefault(mention, len(self.mentions))))
        return replace(code, names=tuple(names)) if names else code
