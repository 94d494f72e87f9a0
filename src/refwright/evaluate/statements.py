"""Follows the statements of a function, and calls."""

import ast
from collections.abc import Sequence
from typing import Any

from refwright.api.namespaces import Unknown
from refwright.evaluate.expressions import MISUSE, Expressions
from refwright.evaluate.standard import items_of
from refwright.evaluate.strings import is_plain
from refwright.evaluate.triggers import is_attaching
from refwright.evaluate.values import (
    DEEPEST_CALL,
    LONGEST_STRING,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Instance,
    Named,
    Partial,
    Raised,
    Scope,
    Thing,
    Unfollowed,
)
from refwright.evaluate.world import World
from refwright.extract.python.flow import every_statement
from refwright.extract.python.imports import import_bindings
from refwright.extract.python.syntax import dotted
from refwright.model.symbols import Symbol

TRANSPARENT = {"cache", "classmethod", "lru_cache", "property", "set_module", "staticmethod", "wraps"}
MUTATORS = {
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
}


class LeavesBlock(Exception):
    """A ``return``, ``break`` or ``continue`` that unwinds to its function or loop."""


class Return(LeavesBlock):
    """A ``return``, with its value."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Break(LeavesBlock):
    """A ``break``."""


class Continue(LeavesBlock):
    """A ``continue``."""


class Statements(Expressions):
    """The evaluator for code inside functions."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.depth = 0
        self.decorated: Named | None = None
        self.has_lost_target = False
        """Whether a docstring helper was applied to something unknown."""

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(callee, Partial):
            return self.call(callee.callee, [*callee.arguments, *arguments], callee.keywords | keywords)
        if callable(callee):
            return self.sized(callee(*arguments, **keywords))
        if isinstance(callee, Instance):
            return self.call(self.attribute(callee, "__call__"), arguments, keywords)
        if isinstance(callee, Named):
            found = callee.found
            if is_attaching(found) and len(arguments) == 2:
                self.set_attribute(arguments[0], "__doc__", arguments[1])
                return arguments[0]
            if isinstance(found, Unknown) and found.name in self.standard.functions:
                return self.call(self.standard.functions[found.name], arguments, keywords)
        given = [*arguments, *keywords.values()]
        self.has_lost_target |= (
            any(argument is OPAQUE for argument in given[:2]) and not self.depth and self.edits_docs(callee)
        )
        try:
            return self.enter(callee, arguments, keywords)
        except (Abort, Exhausted, RecursionError) as error:
            for value in given:
                self.world.poison(value)
            edits = self.edits_docs(callee)
            if edits:
                self._doubt_target(given)
            if not isinstance(error, Abort) or (isinstance(error, Raised) and self.depth):
                raise
            return Unfollowed() if edits and not self.depth else OPAQUE

    def _doubt_target(self, given: list[Any]) -> None:
        # While a symbol is being decorated, other symbols among the arguments are only sources of text.
        for value in given:
            if isinstance(value, Function) or (
                isinstance(value, Named) and (not self.decorated or value is self.decorated)
            ):
                self.world.doubt(value)

    def edits_docs(self, callee: Any) -> bool:
        """Whether a callable may change a docstring."""
        if isinstance(callee, Function):
            return self._stores_docs(callee.node, callee.scope)
        return isinstance(callee, Unfollowed) or (isinstance(callee, Named) and self.world.triggers.edits(callee.found))

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name("__doc__") if scope.owner:
                self.world.set_doc(scope.owner, value)
            case ast.Name(name):
                scope.variables[name] = value
            case ast.Attribute(inner, name):
                holder = self.value(inner, scope)
                if name == "__doc__" and holder is OPAQUE and not self.depth:
                    self.has_lost_target = True
                    # As in `Model.save = copy(Model.save)`: what the name meant before is the best guess.
                    found = self.world.api.resolve(dotted(inner) or "", self.world.api.modules[scope.module].symbol)
                    if isinstance(found, Symbol):
                        self.world.doubt(self.world.named(found))
                self.set_attribute(holder, name, value)
            case ast.Subscript(inner, key_node):
                container, key = self.value(inner, scope), self.value(key_node, scope)
                if (isinstance(container, dict) and is_plain(key)) or (
                    isinstance(container, list) and isinstance(key, int)
                ):
                    container[key] = value
                else:
                    self.world.poison(container)
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, _unpacked(value, parts), strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, item, scope)

    def run(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        """Follows a block."""
        for statement in body:
            self.spend(1)
            self.statement(statement, scope)

    def statement(self, node: ast.stmt, scope: Scope) -> None:
        """Follows one statement."""
        match node:
            case ast.Expr(ast.Yield() | ast.YieldFrom()) | ast.Global() | ast.Nonlocal() | ast.Match():
                raise Abort
            case ast.Expr(value):
                self.value(value, scope)
            case ast.Assign(targets, value):
                result = self.value(value, scope)
                for target in targets:
                    self.assign(target, result, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value, scope), scope)
            case ast.AugAssign(target, kind, value):
                self.augment(target, kind, value, scope)
            case ast.Return(value):
                raise Return(self.value(value, scope) if value else None)
            case ast.If():
                self.branch(node, scope)
            case ast.For() | ast.While():
                self.loop(node, scope)
            case ast.Break():
                raise Break
            case ast.Continue():
                raise Continue
            case ast.Raise():
                raise Raised
            case ast.Try():
                self.try_block(node, scope)
            case ast.With(items, body):
                self.forget([ast.Expr(item.optional_vars) for item in items if item.optional_vars], scope)
                self.run(body, scope)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                made: Any = Function(node, scope)
                for decorator in reversed(node.decorator_list):
                    result = self.call(self.value(decorator, scope), [made], {})
                    made = made if result is OPAQUE else result
                scope.variables[name] = made
            case ast.ClassDef(name):
                scope.variables[name] = OPAQUE
            case ast.Import() | ast.ImportFrom():
                self.import_names(node, scope)
            case ast.Delete(targets):
                for target in (target for target in targets if isinstance(target, ast.Subscript)):
                    container, key = self.value(target.value, scope), self.value(target.slice, scope)
                    if isinstance(container, dict) and is_plain(key):
                        container.pop(key, None)
                    else:
                        self.world.poison(container)

    def branch(self, node: ast.If, scope: Scope) -> None:
        """Follows an ``if``. Where the test is unknown, it goes on only if neither branch matters."""
        holds = self.holds(node.test, scope)
        if holds is None and isinstance(node.body[-1], ast.Raise):
            holds = False
        elif holds is None and node.orelse and isinstance(node.orelse[-1], ast.Raise):
            holds = True
        if holds is None:
            self._skip(node, scope)
        else:
            self.run(node.body if holds else node.orelse, scope)

    def forget(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        """Marks as unknown everything that some skipped statements may change."""
        for statement, _ in every_statement(body):
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                scope.variables[statement.name] = OPAQUE
                continue
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    self.assign(node, OPAQUE, scope)
                elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
                    is_change = not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in MUTATORS
                    holder = scope.variables.get(node.value.id) if is_change else None
                    self.world.poison(holder)
                    if (
                        isinstance(node, ast.Attribute)
                        and isinstance(holder, Thing)
                        and isinstance(node.ctx, ast.Store)
                    ):
                        self.set_attribute(holder, node.attr, OPAQUE)

    def package(self, scope: Scope) -> str:
        """Where a scope's relative imports start."""
        return scope.module if self.world.api.modules[scope.module].is_package else scope.module.rpartition(".")[0]

    def try_block(self, node: ast.Try, scope: Scope) -> None:
        """Follows a ``try``."""
        # `branch` assumes that an `if ...: raise` with an unknown test does not raise. With a handler, it well may.
        if node.handlers and any(isinstance(statement, ast.Raise) for statement, _ in every_statement(node.body)):
            raise Abort
        try:
            try:
                self.run(node.body, scope)
            except Raised:
                if len(node.handlers) != 1:
                    raise Abort from None  # Which handler applies is not known.
                self.run(node.handlers[0].body, scope)
            else:
                self.run(node.orelse, scope)
        except LeavesBlock:
            self.run(node.finalbody, scope)
            raise
        self.run(node.finalbody, scope)

    def _skip(self, node: ast.stmt, scope: Scope) -> None:
        exits = ast.Return if isinstance(node, ast.For | ast.While) else ast.Return | ast.Break | ast.Continue
        if any(isinstance(statement, exits) for statement, _ in every_statement([node])) or self._stores_docs(
            node, scope
        ):
            raise Abort
        self.forget([node], scope)

    def _stores_docs(self, node: ast.stmt | ast.Lambda, scope: Scope) -> bool:
        return self.world.triggers.in_lines(
            scope.module, self.source(scope).file, node.lineno, node.end_lineno or node.lineno
        )

    def augment(self, target: ast.expr, kind: ast.operator, node: ast.expr, scope: Scope) -> None:
        """Follows ``target += node`` and its kin."""
        current, operand = self.value(target, scope), self.value(node, scope)
        try:
            result = self.binary(kind, current, operand)
        except (Abort, *MISUSE):
            self.world.poison(current)
            result = OPAQUE
        if isinstance(current, list) and isinstance(result, list):
            current[:] = result
        elif isinstance(current, dict) and isinstance(result, dict):
            current.update(result)
        else:
            self.assign(target, result, scope)

    def loop(self, node: ast.For | ast.While, scope: Scope) -> None:
        """Follows a ``for`` or ``while``."""
        try:
            items = iter(items_of(self.value(node.iter, scope))) if isinstance(node, ast.For) else iter(())
        except Abort:
            self._skip(node, scope)
            return
        done = object()
        while True:
            if isinstance(node, ast.While):
                if not self.standard.truth(self.value(node.test, scope)):
                    break
            elif (item := next(items, done)) is done:
                break
            else:
                self.assign(node.target, item, scope)
            try:
                self.run(node.body, scope)
            except Break:
                return
            except Continue:
                continue
        self.run(node.orelse, scope)

    def import_names(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        """Binds what an ``import`` names."""
        for binding in import_bindings(node, self.package(scope)):
            path = ".".join(filter(None, (binding.module, binding.attribute)))
            scope.variables[binding.name] = self.world.value_of(self.world.api.lookup(path) or Unknown(path))

    def sized(self, result: Any) -> Any:
        """Pays for the size of what a built-in function returned."""
        steps = 0
        if isinstance(result, list | tuple | dict):
            steps = len(result) // 20
        elif isinstance(result, str):
            if len(result) > LONGEST_STRING:
                raise Exhausted
            steps = len(result) // 2000
        self.spend(steps)
        return result

    def enter(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Follows the body of one of the project's functions, or constructs one of its classes."""
        symbol = callee.found if isinstance(callee, Named) and isinstance(callee.found, Symbol) else None
        if symbol and symbol.kind == "class":
            return self._construct(callee, symbol, arguments, keywords)
        if symbol and any(decorator.name.rpartition(".")[2] not in TRANSPARENT for decorator in symbol.decorators):
            raise Abort  # What is called is whatever the decorator made of it.
        if symbol and isinstance(node := self.world.definition(symbol), ast.FunctionDef):
            callee = Function(node, self.world.scopes.get(f"{symbol.module}:") or Scope(symbol.module))
        if not isinstance(callee, Function):
            raise Abort
        if self.depth >= DEEPEST_CALL:
            raise Exhausted
        scope = Scope(callee.scope.module, callee.scope, self._bind(callee, arguments, dict(keywords)))
        self.depth += 1
        try:
            if isinstance(callee.node, ast.Lambda):
                return self.value(callee.node.body, scope)
            self.run_function(callee.node, scope)
        except Return as returned:
            return returned.value
        except (Break, Continue, *MISUSE) as error:
            raise Abort from error
        finally:
            self.depth -= 1
        return None

    def run_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope) -> None:
        """Follows the body of a function whose arguments are bound."""
        self.run(node.body, scope)

    def _construct(self, cls: Named, symbol: Symbol, arguments: list[Any], keywords: dict[str, Any]) -> Instance:
        members = self.world.api.members(symbol)
        if "__new__" in members or ("__init__" not in members and (arguments or keywords or symbol.decorators)):
            raise Abort
        made = Instance(cls)
        if "__init__" in members:
            self.enter(self.world.named(members["__init__"].symbol), [made, *arguments], keywords)
        return made

    def _bind(self, function: Function, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        spec = function.node.args
        names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        bound = dict(zip(names, arguments, strict=False))
        if spec.vararg:
            bound[spec.vararg.arg] = tuple(arguments[len(names) :])
        elif len(arguments) > len(names):
            raise Abort
        defaults: dict[str, ast.expr | None] = dict(zip(reversed(names), reversed(spec.defaults), strict=False))
        defaults |= {
            parameter.arg: default for parameter, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
        }
        for name in (*names[len(arguments) :], *(parameter.arg for parameter in spec.kwonlyargs)):
            if name in keywords:
                bound[name] = keywords.pop(name)
            elif default := defaults.get(name):
                bound[name] = self.value(default, function.scope)
            else:
                raise Abort
        if spec.kwarg:
            bound[spec.kwarg.arg] = keywords
        elif keywords:
            raise Abort
        return bound


def _unpacked(value: Any, targets: list[ast.expr]) -> Sequence[Any]:
    """What each target of ``a, *b = value`` gets."""
    star = next((index for index, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if isinstance(value, list | tuple):
        if star is None and len(value) == len(targets):
            return value
        if star is not None and len(value) >= len(targets) - 1:
            end = len(value) - (len(targets) - star - 1)
            return [*value[:star], list(value[star:end]), *value[end:]]
    return [OPAQUE] * len(targets)
