"""The docstrings that belong to no symbol: of setters, of ``singledispatch`` implementations, and in ``__test__``."""

import ast
import re
from collections.abc import Iterator

from refwright.extract.python.flow import every_statement
from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import Source, dotted, literal_string
from refwright.model.symbols import Symbol
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

_SIGNS = lazy_regex(rb"@[\w.]+\.(setter|deleter|register)\b|__test__")


def other_docstrings(files: Files, module: Symbol) -> list[Symbol]:
    """A symbol for each, named like ``Pot.size.setter``, ``area.register.int`` or ``__test__.name``."""
    file = module.position.file
    if not file.endswith(".py") or not files.is_file(file):
        return []
    try:
        content = files.read_bytes(file)
        if not (b">>>" in content or b"testcode" in content) or not _SIGNS.search(content):
            return []
        source = Source(files.read_python(file))
    except Unreadable:
        return []  # Loading the code has reported it.
    symbols: dict[str, Symbol] = {}
    for qualname, node in (*_of_functions(source.tree.body, ""), *_of_test_table(source.tree.body)):
        if text := source.string(node):
            unique = f"{qualname}_{node.lineno}" if qualname in symbols else qualname
            symbols[unique] = Symbol(module.module, unique, "function", source.position(node), doc=text.clean())
    return list(symbols.values())


def _of_functions(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.expr]]:
    for statement, _ in every_statement(body):
        if isinstance(statement, ast.ClassDef):
            yield from _of_functions(statement.body, f"{prefix}{statement.name}.")
        elif isinstance(statement, Function) and isinstance(first := statement.body[0], ast.Expr):
            names = (_name_by(decorator, statement) for decorator in statement.decorator_list)
            if name := next(filter(None, names), ""):
                yield prefix + name, first.value


def _name_by(decorator: ast.expr, function: Function) -> str:
    name = dotted(decorator.func if isinstance(decorator, ast.Call) else decorator) or ""
    if name.endswith((".setter", ".deleter")):
        return name
    if not name.endswith(".register"):
        return ""
    annotations = [argument.annotation for argument in function.args.args if argument.annotation]
    types = decorator.args if isinstance(decorator, ast.Call) else annotations
    words = re.findall(r"\w+", ast.unparse(types[0])) if types else [function.name]
    return f"{name}.{'_'.join(words)}"


def _of_test_table(body: list[ast.stmt]) -> Iterator[tuple[str, ast.expr]]:
    """The strings in ``__test__``, also by the name of a variable. Its functions and classes are symbols already."""
    variables: dict[str, ast.expr] = {}
    entries: list[tuple[str | None, ast.expr]] = []
    for statement, _ in every_statement(body):
        match statement:
            case ast.Assign([ast.Name("__test__")], table) | ast.AnnAssign(ast.Name("__test__"), _, table):
                if isinstance(table, ast.Dict):
                    entries += zip(map(literal_string, table.keys), table.values, strict=True)
                elif isinstance(table, ast.Call):
                    entries += ((keyword.arg, keyword.value) for keyword in table.keywords)
            case ast.Assign([ast.Subscript(ast.Name("__test__"), key)], value):
                entries.append((literal_string(key), value))
            case ast.Assign([ast.Name(variable)], value):
                variables[variable] = value
    for name, value in entries:
        if name:
            yield f"__test__.{name}", variables.get(dotted(value) or "", value)
