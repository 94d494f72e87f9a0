"""Follows the body of a module or class.

Unlike a function, a body never fails as a whole: a statement that cannot be followed makes its
targets unknown, and the next one is tried.
"""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from refwright.api.lookup import Api
from refwright.evaluate.definitions import FAILURES, Definitions
from refwright.evaluate.program import Definition
from refwright.evaluate.reading import Reader
from refwright.evaluate.values import MOST_STEPS, MOST_STEPS_IN_MODULE, Exhausted, Function, Named, Scope, Thing
from refwright.evaluate.world import World
from refwright.extract.python.flow import every_statement
from refwright.extract.python.imports import import_bindings
from refwright.extract.python.syntax import Source, dotted
from refwright.model.symbols import Symbol


class Evaluator(Definitions):
    """The whole evaluator. Its results gather in :attr:`world`."""

    def __init__(self, api: Api, reader: Reader) -> None:
        super().__init__(World(api, reader, self._module, keeps_lookups=True))
        self._module_steps = 0
        self._rewarded = 0
        """How many of the changed objects have added to the budget of a module."""

    def follow_assignment(self, variable: Symbol) -> None:
        """Follows the one statement that defines a variable, without loading its module."""
        world = self.world
        parent, source = world.api.parent(variable), world.source(variable.file)
        if parent is None or source is None or f"{variable.module}:" in world.scopes:
            return
        owner = world.definition(parent) if parent.kind == "class" else source.tree
        statements = (statement for statement, _ in every_statement(owner.body if owner else []))
        scope = Scope(variable.module, owner=world.named(parent))
        if parent.kind == "class":
            scope.parent = Scope(variable.module)
            scope.variables |= world.contents(scope.owner)
        world.module = variable.module
        with self._apart():
            self.body([node for node in statements if node.lineno == variable.position.line][:1], scope)

    def body(self, body: Sequence[ast.stmt], scope: Scope, *, in_loop: bool = False) -> None:
        source = self.source(scope)
        for node in body:
            self.world.statement = source.position(node)
            self.renew_steps()
            try:
                self._top_statement(node, scope)
            except FAILURES as error:
                self._give_up(node, scope)
                if isinstance(error, (Exhausted, RecursionError)):
                    self.world.beyond.setdefault(scope.module, source.position(node))
                if isinstance(error, Exhausted):
                    self.steps_left = 0  # Whichever limit it was, it costs the statement's whole share.
                    if in_loop:
                        raise
            if self.world.is_guessing:
                self._forget_values([node], scope)

    def renew_steps(self) -> None:
        self._module_steps += self.steps_left - 1 + MOST_STEPS * (len(self.world.changed) - self._rewarded)
        self._rewarded = len(self.world.changed)
        self.steps_left = min(MOST_STEPS, self._module_steps)
        self._module_steps -= self.steps_left
        self.world.is_guessing = False

    def _module(self, source: Source, scope: Scope) -> None:
        with self._apart():
            self.body(source.tree.body, scope)

    @contextlib.contextmanager
    def _apart(self) -> Iterator[None]:
        """A module is entered when one of its values is needed, which may be deep inside another's statement."""
        world = self.world
        outer = self.steps_left, self.depth, self._module_steps, self.decorated, world.is_guessing, world.is_undecided
        self.steps_left, self.depth, self._module_steps, self.decorated = 0, 0, MOST_STEPS_IN_MODULE, None
        world.is_undecided = False
        try:
            yield
        finally:
            self.steps_left, self.depth, self._module_steps, self.decorated = outer[:4]
            world.is_guessing, world.is_undecided = outer[4:]

    def _top_statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.definition(node, scope)
            case ast.Assign([ast.Name() as target], value) | ast.AnnAssign(
                ast.Name() as target, _, ast.expr() as value
            ):
                self.variable_definition(target, value, scope)
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.For():
                self._top_loop(node, scope)
            case ast.If(test, body, otherwise):
                self._condition(test, body, otherwise, scope)
            case ast.Try(body, handlers, otherwise, final):
                self.body([*body, *otherwise], scope)
                self._forget_values([statement for handler in handlers for statement in handler.body], scope)
                self.body(final, scope)
            case ast.With(_, body):
                self.body(body, scope)
            case ast.Expr(ast.Call() as call):
                if self._matters(call, scope):
                    self.value(call, scope)
            case _:
                self.statement(node, scope)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for binding, alias in zip(import_bindings(node, self.package(scope)), node.names, strict=True):
            scope.variables.pop(binding.name, None)  # The linked namespace knows what it means.
            # The imported module may add to a table of fragments that this one reads.
            names = [binding.module, f"{binding.module}.{binding.attribute}"] if binding.attribute else [alias.name]
            # A package around this module is being loaded already when Python gets here.
            names = [name for name in names if not scope.module.startswith(f"{name}.")]
            for module in filter(None, map(self.world.api.modules.get, names)):
                self.world.settle(self.world.named(module.symbol))

    def _matters(self, call: ast.Call, scope: Scope) -> bool:
        """Whether a call that is made for its effect may change a docstring, a class, or one of the variables."""
        receiver = call.func
        while isinstance(receiver, (ast.Attribute, ast.Subscript)):
            receiver = receiver.value
        variable = scope.variables.get(dotted(receiver) or "")
        return (
            self.edits(call, scope)
            or self.attaches(call, scope)
            or any(isinstance(scope.variables.get(dotted(argument) or ""), (list, dict)) for argument in call.args)
            or (receiver is not call.func and dotted(receiver) in scope.variables)
            or (isinstance(variable, Function) and self.edits_docs(variable))
            or dotted(getattr(receiver, "func", receiver)) in ("globals", "vars")
        )

    def _condition(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt], scope: Scope) -> None:
        is_script = isinstance(test, ast.Compare) and dotted(test.left) == "__name__"
        holds = self.holds(test, scope)
        if holds is not None or is_script:
            self.body(body if holds else otherwise, scope)
            return
        # Which branch runs depends on the platform or on what is installed. Definitions and first docstrings
        # from both branches are kept. A value that either sets, or a docstring that it changes, becomes unknown.
        world = self.world
        start, defined, was_undecided = len(world.rewritten), len(world.reached), world.is_undecided
        world.is_undecided = True
        try:
            self.body([*otherwise, *body], scope)
        finally:
            world.is_undecided = was_undecided
        inside = list(world.reached)[defined:] if len(world.rewritten) > start else []
        world.doubted.update(thing for thing in world.rewritten[start:] if thing not in inside)
        self._forget_values([*body, *otherwise], scope)

    def _forget_values(self, body: list[ast.stmt], scope: Scope) -> None:
        for statement, _ in every_statement(body):
            targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
            is_doc = any("__doc__" in (dotted(target) or "") for target in targets if target)
            if isinstance(statement, (ast.Assign, ast.AugAssign, ast.AnnAssign)) and not is_doc:
                self.forget([statement], scope)

    def _top_loop(self, node: ast.For, scope: Scope) -> None:
        assigned = [change.path[0] for change in self.changes_in(node) if change.how == "bound"]
        has_exit = any(isinstance(statement, (ast.Break, ast.Continue)) for statement, _ in every_statement(node.body))
        if has_exit:
            self.statement(node, scope)
            return
        for item in self.items(self.value(node.iter, scope)):
            self.spend(1)
            self.assign(node.target, item, scope)
            self.has_lost_target = False
            self.body(node.body, scope, in_loop=True)
            # The helper's unknown argument was made from a variable of this iteration.
            for value in map(scope.variables.get, assigned if self.has_lost_target else ()):
                self._doubt_variable(value, scope)
        self.body(node.orelse, scope)

    def _doubt_variable(self, value: Any, scope: Scope) -> None:
        value = scope.variables.get(value) if isinstance(value, str) else value  # As in `globals()[name]`.
        if isinstance(value, Named) and isinstance(value.found, Symbol) and value.found.has_doc:
            self.world.doubt(value)

    def _give_up(self, node: ast.stmt, scope: Scope) -> None:
        """Marks as incomplete the docstrings that a failed statement may have changed."""
        if isinstance(node, Definition):
            if symbol := self.member(node.name, scope):
                self.world.doubt(self.world.named(symbol))
            return
        left, self.steps_left = self.steps_left, MOST_STEPS // 10
        with contextlib.suppress(*FAILURES):
            for inner in ast.walk(node):
                target = None
                if isinstance(inner, ast.Attribute) and inner.attr == "__doc__" and isinstance(inner.ctx, ast.Store):
                    target = inner.value
                elif isinstance(inner, ast.Call) and inner.args and self.edits(inner, scope):
                    target = inner.args[0]
                if target and isinstance(thing := self.value(target, scope), Thing):
                    self.world.doubt(thing)
            self.forget([node], scope)
        self.steps_left = left
