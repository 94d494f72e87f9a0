"""Finds what a project's code does with a docstring, or with the string that one is made from."""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from refwright.api.lookup import Api
from refwright.extract.python.syntax import dotted, last_name, parse_quietly
from refwright.model.symbols import Symbol
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_CALLED = lazy_regex(r"(?<![\w.])([A-Za-z_][\w.]*)\(")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ABOUT_DOCS = lazy_regex(r"doc", re.I)


class _Statement(NamedTuple):
    node: ast.stmt
    parts: list[ast.AST]
    """Its own nodes, without those of the statements inside it."""
    scopes: tuple[ast.stmt, ...]
    """The definitions that it stands in, the outermost first."""

    @property
    def is_in_function(self) -> bool:
        return any(not isinstance(scope, ast.ClassDef) for scope in self.scopes)

    @property
    def targets(self) -> list[str]:
        """The names that it assigns to. One that is not a dotted name is known by its last part."""
        stored = [part for part in self.parts if isinstance(getattr(part, "ctx", None), ast.Store)]
        return [dotted(part) or getattr(part, "attr", "") for part in stored if isinstance(part, ast.expr)]


class _Read(NamedTuple):
    position: Position
    is_copy: bool
    """Whether the text goes into another docstring, and nowhere else."""


class Uses:
    """Answers from the syntax alone, and so errs on the side of caution."""

    def __init__(self, api: Api, files: Files) -> None:
        self._api = api
        self._files = files
        self._statements = cache(self._read_statements)

    def is_only_docs(self, position: Position, holders: Sequence[Symbol]) -> bool:
        """Whether the string at a position serves only to describe some symbols."""
        around = [
            statement
            for statement in self._statements(position.file)
            if any(_is_string_on(part, position.line) for part in statement.parts)
        ]
        # A `#:` comment is in no string at all.
        return not around or self._only_describes(around[-1], position.file, [symbol.name for symbol in holders])

    def reader_of(self, symbol: Symbol, *, counts_copies: bool) -> Position | None:
        """A place where the code takes a symbol's docstring for something else, such as a program's help."""
        reads = self._reads.get(symbol.id, ())
        return next((read.position for read in reads if counts_copies or not read.is_copy), None)

    def meets_unknown_code(self, symbol: Symbol) -> bool:
        """Whether a symbol, or its class, is handed to code that was not followed and that may format docstrings."""
        parent = self._api.parent(symbol)
        if parent and parent.kind == "class" and self.meets_unknown_code(parent):
            return True
        bases = self._api.mro(symbol) if symbol.kind == "class" else ()
        for cls in (base for base in bases if isinstance(base, Symbol) and "metaclass" in base.keywords):
            metaclass = self._api.resolve(cls.keywords["metaclass"], cls)
            if metaclass is None or isinstance(metaclass, Symbol) or not _is_standard(metaclass.name):
                return True
        callees = [decorator.name for decorator in symbol.decorators]
        for statement in self._statements(symbol.position.file):
            for call in (part for part in statement.parts if isinstance(part, ast.Call)):
                if not statement.is_in_function and symbol.name in map(last_name, _arguments(call)):
                    callees.append(_callee(call))
        return any(self._leaves_project(callee, symbol, set()) for callee in callees)

    def _only_describes(self, statement: _Statement, file: str, holders: Sequence[str]) -> bool:
        if isinstance(statement.node, (ast.Expr, *_DEFINITIONS)):
            return True  # A docstring, or the argument of a call or a decorator that attaches one.
        others = [name for name in statement.targets if name.rpartition(".")[2] not in ("__doc__", *holders)]
        if not others:
            return bool(statement.targets)
        if statement.is_in_function:
            return any(name.endswith("__doc__") for other in self._siblings(statement, file) for name in other.targets)
        # A private variable is no more than a step on the way, if each statement that reads it only describes.
        if len(others) > 1 or not others[0].startswith("_") or self._is_named_elsewhere(others[0], file):
            return False
        readers = [other for other in self._statements(file) if other is not statement and _loads(other, others[0])]
        # With more readers than known holders, some docstring has the text in a way that was not evaluated.
        return len(readers) <= len(holders) and all(
            not reader.is_in_function
            and reader.node.lineno > statement.node.lineno
            and self._only_describes(reader, file, holders)
            and not _is_other_call(reader)
            for reader in readers
        )

    def _siblings(self, statement: _Statement, file: str) -> Iterator[_Statement]:
        """The statements of the same function, and of those inside it."""
        return (other for other in self._statements(file) if statement.scopes[-1] in other.scopes)

    def _is_named_elsewhere(self, name: str, file: str) -> bool:
        word = re.compile(rf"\b{re.escape(name)}\b")
        others = (module.position.file for module in self._modules_with(name) if module.position.file != file)
        return any(word.search(line) for other in others for line in self._files.lines(other))

    def _leaves_project(self, callee: str, scope: Symbol, seen: set[str]) -> bool:
        """Whether calling a name may run code of another library than the standard one."""
        found = self._api.resolve(callee, scope) if callee else None
        if found is None:
            # Inside a function it is a local variable. Outside, only a property's own decorators are known.
            return not seen and not callee.endswith((".setter", ".getter", ".deleter"))
        if not isinstance(found, Symbol):
            return not _is_standard(found.name)
        if found.id in seen:
            return False
        seen.add(found.id)
        code = "\n".join(self._files.lines(found.position.file)[found.position.line - 1 : found.end_line])
        callees = (name for name in {*_CALLED.findall(code), *found.bases} if ".__doc__." not in name)
        return any(self._leaves_project(name, found, seen) for name in callees)

    @cached_property
    def _reads(self) -> dict[str, list[_Read]]:
        """By the id of the symbol whose docstring is read. Making a docstring from itself does not count."""
        reads = defaultdict(list)
        for module in self._modules_with("__doc__", "getdoc"):
            for statement in self._statements(module.position.file):
                targets = statement.targets
                is_copy = bool(targets) and all(name.endswith("__doc__") for name in targets)
                for owner in _docstrings_read(statement):
                    symbol = self._meaning(owner, statement, module)
                    if symbol and f"{owner}.__doc__".lstrip(".") not in targets:
                        reads[symbol.id].append(_Read(Position(module.position.file, statement.node.lineno), is_copy))
        for borrower in self._api.symbols():
            # A decorator such as `@copy_doc(other)` may be another library's.
            for decorator in (call for call in borrower.decorators if _ABOUT_DOCS.search(call.name)):
                for argument in (*decorator.arguments, *decorator.keywords.values()):
                    if isinstance(lender := self._api.resolve(argument, borrower), Symbol):
                        reads[lender.id].append(_Read(borrower.position, is_copy=True))
        return reads

    def _meaning(self, name: str, statement: _Statement, module: Symbol) -> Symbol | None:
        """The symbol that a name stands for in a statement. The empty name is the module or class itself."""
        names = [getattr(scope, "name", "") for scope in statement.scopes]
        classes = [scope.name for scope in statement.scopes if isinstance(scope, ast.ClassDef)]
        first, _, rest = name.partition(".")
        if statement.is_in_function and first in ("self", "cls") and classes:
            return self._api.symbol(f"{module.module}:{'.'.join([*classes, rest.removeprefix('__class__')])}")
        if not statement.is_in_function and (own := self._api.symbol(f"{module.module}:{'.'.join([*names, name])}")):
            return own
        found = self._api.resolve(name, module) if name else module
        return found if isinstance(found, Symbol) else None

    def _modules_with(self, *words: str) -> Iterator[Symbol]:
        """The modules whose source has any of some words."""
        for module in self._api.modules.values():
            data = self._files.contents.get(module.symbol.position.file, b"")
            if any(word.encode() in data for word in words):
                yield module.symbol

    def _read_statements(self, file: str) -> list[_Statement]:
        tree = parse_quietly("\n".join(self._files.lines(file)))
        return list(_statements_in(tree.body, ())) if isinstance(tree, ast.Module) else []


def _statements_in(body: Sequence[ast.stmt], scopes: tuple[ast.stmt, ...]) -> Iterator[_Statement]:
    for node in body:
        parts: list[ast.AST] = []
        inner: list[ast.stmt] = []
        pending = list(ast.iter_child_nodes(node))
        while pending:
            child = pending.pop()
            if isinstance(child, ast.stmt):
                inner.append(child)
            else:
                parts.append(child)
                pending += ast.iter_child_nodes(child)
        yield _Statement(node, parts, scopes)
        yield from _statements_in(inner[::-1], (*scopes, node) if isinstance(node, _DEFINITIONS) else scopes)


def _docstrings_read(statement: _Statement) -> Iterator[str]:
    """The dotted names whose docstrings a statement reads, with the empty name for a bare ``__doc__``."""
    if isinstance(statement.node, ast.If) and not statement.is_in_function:
        return  # A guard for `python -OO`, under which there are no docstrings.
    for part in statement.parts:
        match part:
            case ast.Name("__doc__", ast.Load()):
                yield ""
            case ast.Attribute(owner, "__doc__", ast.Load()) if name := dotted(owner):
                yield name
            case ast.Call(callee, [owner, *_]) if last_name(callee) == "getdoc" and (name := dotted(owner)):
                yield name


def _is_string_on(node: ast.AST, line: int) -> bool:
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return node.lineno <= line <= (node.end_lineno or node.lineno)
    return False


def _loads(statement: _Statement, name: str) -> bool:
    named = (part for part in statement.parts if isinstance(part, (ast.Name, ast.Attribute)))
    return any(last_name(part) == name and isinstance(part.ctx, ast.Load) for part in named)


def _is_other_call(statement: _Statement) -> bool:
    """Whether a statement is a call whose name does not say that it is about docs."""
    return isinstance(statement.node, ast.Expr) and not _ABOUT_DOCS.search(last_name(statement.node.value))


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _callee(call: ast.Call) -> str:
    """``a.b`` for ``a.b(x)`` and ``a.b(x)(y)``. Empty if it is not a name."""
    return _callee(call.func) if isinstance(call.func, ast.Call) else dotted(call.func) or ""


def _is_standard(name: str) -> bool:
    first = name.partition(".")[0]
    return first in (*sys.stdlib_module_names, "typing_extensions") or hasattr(builtins, first)
