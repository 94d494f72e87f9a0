"""Reads a module from its source file, its stub, or both."""

import ast
import re
from collections.abc import Callable
from itertools import islice

from msgspec.structs import replace

from refwright.extract.python.dispatch import registrations
from refwright.extract.python.exports import read_exports
from refwright.extract.python.flow import loaded_statements
from refwright.extract.python.imports import doubtful_bindings, lazy_bindings
from refwright.extract.python.scope import Scope
from refwright.extract.python.skimming import skimmed
from refwright.extract.python.stubs import merge_stub
from refwright.extract.python.syntax import Source, dotted
from refwright.model.symbols import Module, Symbol
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_LICENCE = lazy_regex(r"\W*(copyright\b|\(c\)|©|licensed (under|to)\b|spdx-|(mit|bsd|apache)\b[^\n]*licen[sc]e)", re.I)
_SETS_OTHERS = lazy_regex(r"""setattr(?<!\wsetattr)\(\s*+(?!self\b)[\w.]++,\s*+(?:["'](\w+)["'],)?""")
_ADDS_COMPUTED_EXPORT = lazy_regex(r"^[ \t]+__all__\.append\((?![\"'])", re.M)
_REGISTERS = lazy_regex(r"\.register\b")
_MAY_OPEN_CALL = lazy_regex(r"\((?<![,:=(\[{]\()(?<![,:=] \()")
"""Any parenthesis but those that plainly start a tuple."""
_WRITES_GLOBALS = ("globals()", "locals()[", "locals().update", "vars()[", "sys.modules[")


def read_module(
    files: Files, name: str, paths: tuple[str, ...], on_parsed: Callable[[Source], object] | None = None
) -> Module:
    """Reads the module ``name``. A file that cannot be read gives a diagnostic, never an exception.

    Args:
        files: The project's files.
        name: The module's dotted name.
        paths: Its ``.py`` file, its ``.pyi`` file, or both in that order. For a namespace package, its folder.
        on_parsed: Is shown each file's tree, which the module does not keep.
    """
    if files.is_folder(paths[0]):
        return Module(Symbol(name, "", "module", Position(paths[0])), is_package=True)
    modules = [_read_file(files, name, path, on_parsed) for path in paths]
    return merge_stub(*modules) if len(modules) == 2 else modules[0]


def _read_file(files: Files, name: str, path: str, on_parsed: Callable[[Source], object] | None) -> Module:
    is_package = path.rpartition("/")[2].startswith("__init__.")
    try:
        text = files.read_python(path)
        source = skimmed(text)
        if on_parsed:
            on_parsed(source)
        return _read_source(source, text, name, is_package)
    except Unreadable as error:
        fault = error.diagnostic
    except RecursionError:
        fault = Diagnostic(Position(path), "unreadable-source", "cannot read: nested too deeply")
    return Module(Symbol(name, "", "module", Position(path)), is_package, dynamic=True, diagnostics=(fault,))


def _read_source(source: Source, text: Text, name: str, is_package: bool) -> Module:
    body = source.tree.body
    package = name if is_package else name.rpartition(".")[0]
    scope = Scope(
        source, Symbol(name, "", "module", Position(source.file), doc=_description(source, body)), package, {}
    )
    symbol = scope.read(body)
    may_be_lazy = "__getattr__" in text.value or "Lazy" in text.value or "lazy" in text.value
    lazy = tuple(dict.fromkeys(lazy_bindings(source.tree, package))) if may_be_lazy else ()
    doubtful = doubtful_bindings(source.tree, package) if "__getattr__" in symbol.members else ()
    bindings = [binding for binding in scope.bindings if binding not in doubtful]
    exports = read_exports(source) if "__all__" in text.value else None
    statements = list(loaded_statements(body))
    module = Module(
        symbol,
        is_package,
        (*bindings, *lazy),
        dynamic="__getattr__" in symbol.members or any(marker in text.value for marker in _WRITES_GLOBALS),
        sets_elsewhere=(*_assigned_attributes(statements), *_names_for_setattr(text.value, statements)),
        callees=tuple(dict.fromkeys(name for statement in statements for name in _callees(source, statement))),
        assigns_docs="__doc__" in text.value and any(map(_assigns_doc, statements)),
        registrations=tuple(registrations(source, name, body)) if _REGISTERS.search(text.value) else (),
    )
    if exports is None:
        return module
    is_complete = exports.complete and not (module.dynamic and _ADDS_COMPUTED_EXPORT.search(text.value))
    names = exports.names
    if exports.has_public_globals:
        bound = {binding.name: binding.kind for binding in bindings if binding.name[0] != "_"}
        is_complete &= bound.pop("*", None) is None
        names = tuple(dict.fromkeys([*(names or ()), *(name for name, kind in bound.items() if kind != "delete")]))
    return replace(module, exports=names, export_sources=exports.sources, exports_complete=is_complete)


def _description(source: Source, body: list[ast.stmt]) -> Text | None:
    """The docstring; but where that is a licence, the string after it, if there is one."""
    for statement in body[:2]:
        doc = source.docstring(statement)
        if doc is None or not _LICENCE.match(doc.value):
            return doc
    return None


def _assigned_attributes(statements: list[ast.stmt]) -> list[str]:
    assignments = (statement for statement in statements if isinstance(statement, ast.Assign))
    return [target.attr for assign in assignments for target in assign.targets if isinstance(target, ast.Attribute)]


def _names_for_setattr(code: str, statements: list[ast.stmt]) -> list[str]:
    """The names that ``setattr`` may give another object. Where they are computed, the keys of the module's tables."""
    literals = _SETS_OTHERS.findall(code) if "setattr(" in code else []
    if all(literals):
        return literals
    values = (statement.value for statement in statements if isinstance(statement, (ast.Assign, ast.AnnAssign)))
    keys = (key for value in values if isinstance(value, ast.Dict) for key in value.keys)
    written = [key.value for key in keys if isinstance(key, ast.Constant) and isinstance(key.value, str)]
    return [*filter(None, literals), *written]


def _callees(source: Source, statement: ast.stmt) -> list[str]:
    value = statement.value if isinstance(statement, (ast.Expr, ast.Assign, ast.AnnAssign)) else None
    if value is None or isinstance(value, (ast.Constant, ast.Name, ast.Attribute)):
        return []
    most = len(_MAY_OPEN_CALL.findall(source.segment(value)))  # So a table of data, which may be huge, is not walked.
    calls = islice((node for node in ast.walk(value) if isinstance(node, ast.Call)), most)
    return [name for call in calls if (name := dotted(call.func))]


def _assigns_doc(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([target, *_]) | ast.AugAssign(target):
            return getattr(target, "attr", None) == "__doc__" or getattr(target, "id", None) == "__doc__"
        case ast.Expr(ast.Call(ast.Name("setattr"), [_, ast.Constant("__doc__"), _])):
            return True
    return False
