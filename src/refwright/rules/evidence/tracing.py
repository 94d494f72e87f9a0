"""Follows imports and simple variables through a script, to learn what its names stand for. Nothing is run."""

import ast
import re
import sys
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from refwright.api.namespaces import Found
from refwright.extract.python.syntax import last_name
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.rules.evidence.scripts import Piece, Script
from refwright.rules.evidence.surroundings import Surroundings
from refwright.source.text import Position


class Value(NamedTuple):
    """Something of the project that an expression stands for."""

    symbol: Symbol
    is_instance: bool = False
    """For a class, whether this is an instance of it. For a method, whether it was taken from one."""
    is_assumed: bool = False
    """Whether it goes back to a name that the script never binds, and which may mean something else."""


class Called(NamedTuple):
    """A call of something of the project."""

    callee: Value
    node: ast.Call
    piece: Piece


class Absent(NamedTuple):
    """A name that its module or class does not define."""

    owner: Symbol | None
    """None for a package that is not the project's."""
    name: str
    position: Position


@dataclass
class Trace:
    """What one script uses."""

    owner: Symbol | None
    calls: list[Called] = field(default_factory=list)
    absent: list[Absent] = field(default_factory=list)


_Names = ChainMap[str, Value | None]
_CONDITIONAL = (ast.If, ast.For, ast.AsyncFor, ast.While, ast.Match)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_KERNEL_DECORATORS = ("kernel", "func", "prim_func")
"""They compile a body in a language of their own, in which a name may take other arguments than it does in Python."""


def trace(library: Library, script: Script, surroundings: Surroundings) -> Trace:
    """Reads a script from top to bottom."""
    tracer = _Tracer(library, script, surroundings)
    tracer.read(script.pieces[0]._replace(tree=ast.Module(surroundings.setup(script), []), may_fail=True))
    for piece in script.pieces:
        tracer.read(piece)
    return tracer.trace


class _Tracer:
    def __init__(self, library: Library, script: Script, surroundings: Surroundings) -> None:
        self._api = library.api
        self._surroundings = surroundings
        self._owner = script.owner
        self._piece = script.pieces[0]
        self._names: _Names = ChainMap()
        self._assigned: set[str] = set()
        """The attributes that the script itself sets."""
        self._has_foreign_star = False
        self._is_guarded = False
        self.trace = Trace(script.owner)

    def read(self, piece: Piece) -> None:
        self._piece = piece
        try:
            if isinstance(piece.tree, SyntaxError):
                raise RecursionError
            self._visit_all(piece.tree.body)
        except RecursionError:  # Whatever it binds is unknown from here on.
            bound = re.findall(r"(\w+) *(?=[,=])|\b(?:as|import|def|class|for) +(\w+)", piece.text.value)
            self._names = ChainMap({**self._names, **{first or second: None for first, second in bound}})

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self._visit(node)

    def _visit(self, node: ast.AST) -> Value | None:
        match node:
            case ast.Constant():
                pass
            case ast.Name(name, ast.Load()):
                return self._names[name] if name in self._names else self._unbound(name)
            case ast.Name(name) | ast.arg(name) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                self._names[name] = None
            case ast.Attribute(inner, name, ast.Load()):
                line, end = node.end_lineno or node.lineno, node.end_col_offset or 0
                return self._attribute(self._visit(inner), name, line, end - len(name.encode()))
            case ast.Attribute(inner, name):
                self._visit(inner)
                self._assigned.add(name)
            case ast.Call():
                return self._call(node)
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AnnAssign(target, annotation, value):
                self._visit(annotation)
                self._assign([target], value)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                self._definition(node)
            case ast.Try() | ast.With():
                self._guarded(node)
            case _ if isinstance(node, _COMPREHENSIONS):
                results = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
                self._inside([*node.generators, *results])
            case _ if isinstance(node, _CONDITIONAL):
                bound = self._inside(ast.iter_child_nodes(node))
                self._names.update(
                    {name: meaning if meaning == self._names.get(name) else None for name, meaning in bound.items()}
                )
            case _:
                self._visit_all(ast.iter_child_nodes(node))
        return None

    def _inside(self, nodes: Iterable[ast.AST]) -> dict[str, Value | None]:
        """Visits nodes in a scope of their own, and returns what they bind."""
        outer, self._names = self._names, self._names.new_child()
        self._visit_all(nodes)
        inner, self._names = self._names.maps[0], outer
        return dict(inner)

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda) -> None:
        decorators = getattr(node, "decorator_list", ())
        self._visit_all(decorators)
        first_call = len(self.trace.calls)
        head = [*node.bases] if isinstance(node, ast.ClassDef) else [node.args]
        if not isinstance(node, ast.Lambda):
            self._names[node.name] = None
        self._inside([*head, *(node.body if isinstance(node.body, list) else [node.body])])
        if any(last_name(decorator) in _KERNEL_DECORATORS for decorator in decorators):
            del self.trace.calls[first_call:]

    def _guarded(self, node: ast.Try | ast.With) -> None:
        """Code that catches an error may be there to show it."""
        catches = bool(node.handlers) if isinstance(node, ast.Try) else "aises" in ast.dump(node.items[0])
        outer, self._is_guarded = self._is_guarded, self._is_guarded or catches
        self._visit_all(ast.iter_child_nodes(node))
        self._is_guarded = outer

    def _assign(self, targets: list[ast.expr], value: ast.expr | None) -> None:
        found = self._visit(value) if value else None
        self._visit_all(targets)
        self._names.update({target.id: found for target in targets if isinstance(target, ast.Name)})

    def _call(self, node: ast.Call) -> Value | None:
        callee = self._visit(node.func)
        self._visit_all([*node.args, *(keyword.value for keyword in node.keywords)])
        if callee is None:
            return None
        if not self._is_guarded:
            self.trace.calls.append(Called(callee, node, self._piece))
        members = self._api.members(callee.symbol) if callee.symbol.kind == "class" else None
        is_made = members is not None and not callee.is_instance and "__new__" not in members
        return callee._replace(is_instance=True) if is_made else None

    def _attribute(self, owner: Value | None, name: str, line: int, column: int) -> Value | None:
        if owner is None or owner.symbol.kind not in ("module", "class") or name in self._assigned:
            return None
        found = self._api.descend(owner.symbol, [name])
        if found is None and not owner.is_assumed and not self._is_excused(line, line):
            self.trace.absent.append(Absent(owner.symbol, name, self._piece.position(line, column)))
        value = _value(found, owner.is_assumed)
        return value._replace(is_instance=owner.is_instance) if value and value.symbol.kind == "method" else value

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                found = self._module(alias.name, alias)
                top = alias.name.partition(".")[0]
                self._names[alias.asname or top] = found if alias.asname else self._module(top, None)
                continue
            reported_at = node if alias is node.names[0] else None  # An absent module is reported once.
            module = None if node.level else self._module(node.module or "", reported_at)
            if alias.name != "*":
                self._names[alias.asname or alias.name] = self._attribute(
                    module, alias.name, alias.lineno, alias.col_offset
                )
            elif module:
                space = self._api.namespaces[module.symbol.module]
                self._names.update({name: _value(space.names.get(name)) for name in space.starred()})
            else:
                self._has_foreign_star = True

    def _module(self, dotted: str, node: ast.alias | ast.ImportFrom | None) -> Value | None:
        """The module that is imported. If it is absent, that is recorded at the node."""
        modules, parts = self._api.modules, dotted.split(".")
        if dotted in modules:
            return Value(modules[dotted].symbol)
        if node and not self._is_excused(node.lineno, node.lineno):
            length = next((at for at in range(len(parts), 0, -1) if ".".join(parts[:at]) in modules), 0)
            owner = modules[".".join(parts[:length])].symbol if length else None
            line = self._piece.text.value.split("\n")[node.lineno - 1].encode()
            column = line.find(dotted.encode(), node.col_offset) + sum(
                len(part.encode()) + 1 for part in parts[:length]
            )
            name = (
                parts[length]
                if owner
                else ".".join([dotted, *(alias.name for alias in getattr(node, "names", [])[:1])])
            )
            if owner is None or self._api.descend(owner, [name]) is None:
                self.trace.absent.append(Absent(owner, name, self._piece.position(node.lineno, column)))
        return None

    def _unbound(self, name: str) -> Value | None:
        """What a name means that the script never binds. A docstring may count on its module's own names."""
        api, owner = self._api, self._owner
        if name in api.modules:
            return Value(api.modules[name].symbol)
        if self._has_foreign_star:
            return None
        if owner is None:
            return _value(self._surroundings.well_known(name), is_assumed=True) if name[0].isupper() else None
        if any(parameter.name == name for parameter in (owner.signature.parameters if owner.signature else ())):
            return None
        if found := api.namespaces[owner.module].names.get(name):
            # `trainer` or `logger` is more likely the reader's own variable than a module or function of that name.
            is_package = isinstance(found, Symbol) and found.path in api.modules and "." not in found.path
            return _value(found, not (is_package or name[0].isupper()))
        below = api.modules.get(f"{owner.module.partition('.')[0]}.{name}")
        return Value(below.symbol, is_assumed=True) if below and name not in sys.stdlib_module_names else None

    def _is_excused(self, first: int, last: int) -> bool:
        return self._is_guarded or self._piece.is_called_wrong(first, last)


def _value(found: Found | None, is_assumed: bool = False) -> Value | None:
    is_known = isinstance(found, Symbol) and found.kind in ("module", "class", "function", "method")
    return Value(found, is_assumed=is_assumed) if is_known and isinstance(found, Symbol) else None
