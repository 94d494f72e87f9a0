"""The names that a ``conftest.py`` gives every example through pytest's ``doctest_namespace``. Nothing is run."""

import ast
import posixpath
from collections.abc import Iterator

from refwright.extract.python.syntax import literal_string, parse_quietly
from refwright.source.files import Files, join

_FIXTURE = "doctest_namespace"


def conftest_setup(files: Files, folder: str) -> list[ast.stmt]:
    """Statements that bind those names for the files of a folder: the imports, and an assignment for each."""
    outer = conftest_setup(files, posixpath.dirname(folder)) if folder.strip("./") else []
    text = "\n".join(files.lines(join(folder or ".", "conftest.py")))
    tree = parse_quietly(text) if _FIXTURE in text else None
    if not isinstance(tree, ast.Module):
        return outer
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    given = [
        ast.Assign([ast.Name(name, ast.Store())], value, lineno=value.lineno)
        for node in ast.walk(tree)
        for name, value in _given(node)
        if name
    ]
    return [*outer, *imports, *given]


def _given(node: ast.AST) -> Iterator[tuple[str | None, ast.expr]]:
    match node:
        case ast.Assign([ast.Subscript(ast.Name(table), key)], value) if table == _FIXTURE:
            yield literal_string(key), value
        case ast.Call(ast.Attribute(ast.Name(table), "update"), arguments, keywords) if table == _FIXTURE:
            yield from ((keyword.arg, keyword.value) for keyword in keywords)
            for mapping in (argument for argument in arguments if isinstance(argument, ast.Dict)):
                yield from (
                    (literal_string(key) if key else None, value)
                    for key, value in zip(mapping.keys, mapping.values, strict=True)
                )
