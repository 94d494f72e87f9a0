"""The rule ``misplaced-docstring``."""

import ast
import re
import textwrap
from collections.abc import Iterator

from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import literal_string, parse_quietly
from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

ABOUT = About(
    name="misplaced-docstring",
    severity="warning",
    summary="A function or class has a description that is not its docstring.",
    reason="Only a plain string that comes first is a docstring. One that stands after some code, or an f-string, is "
    "shown by neither `help` nor the site.",
    exceptions="A definition that has a docstring. Code that is commented out with quotes. A string after an "
    "attribute, which describes that, and a remark in the middle of a body, unless it lists parameters or results.",
    hint="make it the first statement, as a plain string",
    example=Example(
        '\ndef cool(pot):\n    return pot\n    """Lets a pot cool down."""\n',
        '\ndef cool(pot):\n    """Lets a pot cool down."""\n    return pot\n',
    ),
    is_default=False,
)
_SECTION = lazy_regex(r"^\s*(Args:|Arguments:|Parameters:?$|Returns?:|:param |:returns?:)", re.M)


def check(case: Case) -> Iterator[Diagnostic]:
    """Looks into the bodies of the public definitions that have no docstring."""
    for symbol in case.symbols:
        constructor = symbol.members.get("__init__")
        for definition in filter(None, (symbol, constructor)):
            if not definition.doc and definition.doc_complete and definition.kind != "module":
                yield from _misplaced(case, definition)


def _misplaced(case: Case, symbol: Symbol) -> Iterator[Diagnostic]:
    bodies = case.library.bodies
    node = bodies.statement(symbol) if re.search(r"(?m)^\s*[rf]*(\"\"\"|''')", bodies.text(symbol)) else None
    if not isinstance(node, (Function, ast.ClassDef)):
        return
    for index, statement in enumerate(node.body):
        if not isinstance(statement, ast.Expr):
            continue
        if index == 0 and isinstance(statement.value, ast.JoinedStr):
            message = f"an f-string is no docstring, so '{symbol.name}' has none"
        elif index and _describes_whole(literal_string(statement.value) or "", node, index):
            message = f"this string does not come first, so '{symbol.name}' has no docstring"
        else:
            continue
        line = symbol.position.line + statement.lineno - node.lineno
        position = Position(symbol.position.file, line, statement.col_offset + 1)
        yield Diagnostic(position, "misplaced-docstring", message, symbol.id, symbol.name)
        return


def _describes_whole(text: str, node: Function | ast.ClassDef, index: int) -> bool:
    if _SECTION.search(text):
        return True
    is_prose = (
        len(text.split()) > 2
        and text.lstrip()[0].isupper()
        and isinstance(parse_quietly(textwrap.dedent(text)), SyntaxError)
    )
    is_after_imports = all(isinstance(earlier, (ast.Import, ast.ImportFrom)) for earlier in node.body[:index])
    return is_prose and (is_after_imports or isinstance(node.body[index - 1], ast.Return))
