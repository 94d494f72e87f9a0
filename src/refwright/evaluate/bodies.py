"""Follows the body of a module or class.

Unlike a function, a body never fails as a whole: a statement that cannot be followed makes its
targets unknown, and the next one is tried.
"""

import ast
import contextlib
from collections.abc import Sequence
from typing import Any

from refwright.api.lookup import Api
from refwright.evaluate.expressions import MISUSE
from refwright.evaluate.standard import items_of
from refwright.evaluate.statements import LeavesBlock, Statements
from refwright.evaluate.values import (
    MOST_STEPS,
    MOST_STEPS_IN_MODULE,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Instance,
    Named,
    Scope,
    Thing,
)
from refwright.evaluate.world import Definition, World
from refwright.extract.python.flow import every_statement
from refwright.extract.python.imports import import_bindings
from refwright.extract.python.syntax import Source, dotted
from refwright.model.symbols import Symbol
from refwright.source.files import Files

_FAILURES = (Abort, Exhausted, LeavesBlock, RecursionError, *MISUSE)


class Evaluator(Statements):
    """The whole evaluator. Its results gather in :attr:`world`."""

    def __init__(self, api: Api, files: Files) -> None:
        super().__init__(World(api, files, self._module))
        self._module_steps = 0

    def _module(self, source: Source, scope: Scope) -> None:
        # A module is entered when one of its values is needed, which may be deep inside another's statement.
        outer = self.steps_left, self.depth, self._module_steps, self.decorated
        self.depth, self._module_steps, self.decorated = 0, MOST_STEPS_IN_MODULE, None
        try:
            self._body(source.tree.body, scope)
        finally:
            self.steps_left, self.depth, self._module_steps, self.decorated = outer

    def _body(self, body: Sequence[ast.stmt], scope: Scope, *, in_loop: bool = False) -> None:
        source = self.source(scope)
        for node in body:
            self.world.statement = source.position(node)
            self._renew_steps()
            try:
                self._top_statement(node, scope)
            except _FAILURES as error:
                self._give_up(node, scope)
                if isinstance(error, Exhausted | RecursionError):
                    self.world.beyond.setdefault(scope.module, source.position(node))
                if isinstance(error, Exhausted):
                    self.steps_left = 0  # Whichever limit it was, it costs the statement's whole share.
                    if in_loop:
                        raise

    def _renew_steps(self) -> None:
        """Gives the next statement its step budget, out of what the module has left."""
        self._module_steps += self.steps_left - 1
        self.steps_left = min(MOST_STEPS, self._module_steps)
        self._module_steps -= self.steps_left

    def _top_statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._definition(node, scope)
            case ast.Import() | ast.ImportFrom():
                for binding in import_bindings(node, self.package(scope)):
                    scope.variables.pop(binding.name, None)  # The linked namespace knows what it means.
                    # The imported module may add to a table of fragments that this one reads.
                    if module := self.world.api.modules.get(binding.module):
                        self.world.settle(self.world.named(module.symbol))
            case ast.For():
                self._top_loop(node, scope)
            case ast.If(test, body, otherwise):
                self._condition(test, body, otherwise, scope)
            case ast.Try(body, handlers, otherwise, final):
                self._body([*body, *otherwise], scope)
                self._forget_values([statement for handler in handlers for statement in handler.body], scope)
                self._body(final, scope)
            case ast.With(_, body):
                self._body(body, scope)
            case ast.Expr(ast.Call(callee) as call):
                receiver = callee
                while isinstance(receiver, ast.Attribute | ast.Subscript):
                    receiver = receiver.value
                takes_table = any(
                    isinstance(scope.variables.get(dotted(argument) or ""), list | dict) for argument in call.args
                )
                if (
                    self._edits(call, scope)
                    or dotted(callee) == "setattr"
                    or takes_table
                    or (receiver is not callee and dotted(receiver) in scope.variables)
                ):
                    self.value(call, scope)
            case ast.Assign([ast.Name(name)], ast.Call() as call) if self._edits(call, scope) and name != "__doc__":
                self._product(name, self.value(call, scope), scope)
            case _:
                self.statement(node, scope)

    def _condition(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt], scope: Scope) -> None:
        holds = self.holds(test, scope)
        if holds is not None:
            self._body(body if holds else otherwise, scope)
            return
        # Which branch runs depends on the platform or on what is installed. Definitions and first docstrings
        # from both branches are kept. A value that either sets, or a docstring that it changes, becomes unknown.
        world = self.world
        start, defined = len(world.rewritten), len(world.reached)
        self._body([*otherwise, *body], scope)
        inside = list(world.reached)[defined:]
        world.doubted.update(thing for thing in world.rewritten[start:] if thing not in inside)
        self._forget_values([*body, *otherwise], scope)

    def _forget_values(self, body: list[ast.stmt], scope: Scope) -> None:
        for statement, _ in every_statement(body):
            targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
            is_doc = any("__doc__" in (dotted(target) or "") for target in targets if target)
            if isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign) and not is_doc:
                self.forget([statement], scope)

    def _top_loop(self, node: ast.For, scope: Scope) -> None:
        if any(isinstance(statement, ast.Break | ast.Continue) for statement, _ in every_statement(node.body)):
            self.statement(node, scope)
            return
        assigned = [
            inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
        ]
        for item in items_of(self.value(node.iter, scope)):
            self.spend(1)
            self.assign(node.target, item, scope)
            self.has_lost_target = False
            self._body(node.body, scope, in_loop=True)
            # The helper's unknown argument was made from a variable of this iteration.
            for value in map(scope.variables.get, assigned if self.has_lost_target else ()):
                value = scope.variables.get(value) if isinstance(value, str) else value  # As in `globals()[name]`.
                if isinstance(value, Named) and isinstance(value.found, Symbol) and value.found.doc:
                    self.world.doubt(value)
        self._body(node.orelse, scope)

    def _edits(self, node: ast.expr, scope: Scope) -> bool:
        while isinstance(node, ast.Call):
            node = node.func
        return (name := dotted(node)) is not None and self.world.triggers.by_name(name, scope.module)

    def _member(self, name: str, scope: Scope) -> Symbol | None:
        return scope.owner.found.members.get(name) if scope.owner and isinstance(scope.owner.found, Symbol) else None

    def _definition(self, node: Definition, scope: Scope) -> None:
        symbol = self._member(node.name, scope)
        if symbol is None or symbol.position.line != node.lineno:
            return  # An overload, a setter, or a definition that another replaces.
        named = scope.variables[node.name] = self.world.named(symbol)
        self.world.reached[named] = None
        if isinstance(node, ast.ClassDef):
            module = self.world.scopes[f"{scope.module}:"]
            self._body(node.body, self.world.scopes.setdefault(symbol.id, Scope(scope.module, module, owner=named)))
        for decorator in reversed(node.decorator_list):
            if self._edits(decorator, scope):
                self.world.statement = self.source(scope).position(decorator)
                self._renew_steps()
                self._decorate(named, decorator, scope)

    def _decorate(self, named: Named, decorator: ast.expr, scope: Scope) -> None:
        self.decorated = named
        try:
            callee = self.value(decorator, scope)
            if callee is OPAQUE or (isinstance(callee, Named) and not self.edits_docs(callee)):
                self.world.doubt(named)
            result = self.call(callee, [named], {})
        finally:
            self.decorated = None
        if isinstance(result, Thing) and result is not named and "__doc__" in result.attributes:
            self.world.set_doc(named, result.attributes["__doc__"])

    def _product(self, name: str, value: Any, scope: Scope) -> None:
        """Handles ``name = helper(...)``, where the helper makes or describes a function."""
        scope.variables[name] = value
        symbol = self._member(name, scope)
        if symbol is None or not isinstance(value, Named | Function | Instance) or "__doc__" not in value.attributes:
            return
        named = self.world.named(symbol)
        if value is not named:
            self.world.set_doc(named, self.world.doc(value))
            self.world.becomes[named] = value
            scope.variables[name] = value if isinstance(value, Named) or self.edits_docs(value) else named

    def _give_up(self, node: ast.stmt, scope: Scope) -> None:
        """Marks as incomplete the docstrings that a failed statement may have changed."""
        if isinstance(node, Definition):
            if symbol := self._member(node.name, scope):
                self.world.doubt(self.world.named(symbol))
            return
        left, self.steps_left = self.steps_left, MOST_STEPS // 10
        with contextlib.suppress(*_FAILURES):
            for inner in ast.walk(node):
                target = None
                if isinstance(inner, ast.Attribute) and inner.attr == "__doc__" and isinstance(inner.ctx, ast.Store):
                    target = inner.value
                elif isinstance(inner, ast.Call) and inner.args and self._edits(inner, scope):
                    target = inner.args[0]
                if target and isinstance(thing := self.value(target, scope), Thing):
                    self.world.doubt(thing)
            self.forget([node], scope)
        self.steps_left = left
