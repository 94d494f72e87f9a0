"""The ``# type:`` comments of PEP 484, which give types to code that has no annotations."""

import ast
import re

from refwright.extract.python.syntax import Source, parse_quietly, unparsed_annotation
from refwright.source.lazy_regex import lazy_regex

# Only punctuation may stand before the comment, so that it is not taken from a later argument, or from a string.
_COMMENT = lazy_regex(r"[\s,)]*# *type: *+(?!ignore\b)([^#]+)")


def type_after(source: Source, node: ast.stmt | ast.expr | ast.arg) -> str | None:
    """The type in a comment that follows an assignment or a parameter."""
    line = node.end_lineno or node.lineno
    if "type:" not in (text := source.lines[line - 1]):
        return None
    comment = _COMMENT.match(text, source.column(line, node.end_col_offset or 0))
    match parse_quietly(comment[1].strip()) if comment else None:
        case ast.Module([ast.Expr(annotation)]):
            return unparsed_annotation(annotation)
    return None


def function_types(source: Source, node: ast.FunctionDef | ast.AsyncFunctionDef) -> tuple[list[str], str] | None:
    """The types of the parameters and of the result, from a comment before the body. ``(...)`` gives none."""
    for line in source.lines[node.lineno - 1 : node.body[0].lineno - 1]:
        if "type:" not in line or not (comment := re.search(r"# *type: *(\([^#]*->[^#]+)", line)):
            continue
        try:
            tree = ast.parse(comment[1].strip(), mode="func_type")
            types = [unparsed_annotation(written) for written in tree.argtypes]
            return [] if types == ["..."] else types, unparsed_annotation(tree.returns)
        except (SyntaxError, ValueError, MemoryError):
            return None
    return None
