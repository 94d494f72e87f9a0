"""The parts of a doc comment that ``check``, ``coverage`` and ``test`` look at, each with its place."""

import re
from collections.abc import Iterator

from refwright.model.cpp import TEMPLATE_PARAMETERS, CppSymbol
from refwright.model.nodes import of_kind, walk
from refwright.model.tree import Code, Field, Fields, Nodes
from refwright.pages.library import Library
from refwright.source.text import Position, Text

# A block that is only indented may be prose, in which a semicolon ends no line.
_SIGNS = {"cpp": r"[;}]", "c++": r"[;}]", "": r"(?m)[;}] *(//.*)?$"}


def listed_names(library: Library, symbol: CppSymbol, *, of_template: bool) -> Iterator[tuple[str, Position]]:
    """The names after ``\\param``, or after ``\\tparam``."""
    for table in of_kind(Fields, _nodes(library, symbol)):
        if symbol.doc and table.kind == "parameters" and (table.title == TEMPLATE_PARAMETERS) == of_template:
            for field in of_kind(Field, table.children):
                for name in field.names:
                    yield name, symbol.doc.position(max(symbol.doc.value.find(name, field.at), field.at))


def code_blocks(library: Library, symbol: CppSymbol) -> list[Text]:
    """The blocks of C++. A block that names no language counts as C++, so one without a statement is left out."""
    return [
        Text.written(node.text, symbol.doc.position(node.at))
        for node in walk(_nodes(library, symbol))
        if symbol.doc and isinstance(node, Code) and re.search(_SIGNS.get(node.language, "(?!)"), node.text)
    ]


def _nodes(library: Library, symbol: CppSymbol) -> Nodes:
    return library.parse(symbol.doc.value, "doxygen", is_docstring=True).children if symbol.doc else ()
