"""A script's statements. One that cannot be followed makes its targets unknown, and the next one is tried.

Where a test is unknown, both ways are followed, and only what they agree on is kept.
"""

import ast
import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from refwright.evaluate.changes import MUTATORS
from refwright.evaluate.data import items_of
from refwright.evaluate.scripts.disk import Disk
from refwright.evaluate.scripts.file_functions import Walk
from refwright.evaluate.scripts.losses import Losses
from refwright.evaluate.scripts.modules import ScriptWorld
from refwright.evaluate.scripts.operations import Operations, stands_for_rest
from refwright.evaluate.scripts.partly_known import Rest
from refwright.evaluate.scripts.states import State, merged
from refwright.evaluate.statements import Break, Continue, LeavesBlock, Return, catches
from refwright.evaluate.values import MISUSE, OPAQUE, Abort, Raised, Scope, StandIn
from refwright.extract.python.flow import every_statement
from refwright.extract.python.syntax import last_name
from refwright.source.text import Position


class _Fork(NamedTuple):
    """One way of an undecided branch has left its block. The other goes on, and they meet where the first lands."""

    leaves: LeavesBlock
    state: State
    position: Position


class Control(Operations):
    """The layer of a script's evaluator that handles branches, loops and exceptions."""

    def __init__(self, world: ScriptWorld, disk: Disk, losses: Losses) -> None:
        super().__init__(world, disk, losses)
        self.home = ""
        """The file in which losses are placed: the script, or the file of the hook that is being called."""
        self.forks: list[_Fork] = []
        self.shared: list[dict[str, Any]] = [self.standard.environment.attributes, disk.process]
        """The tables of variables that any statement may change, besides those of its own scopes."""

    def run(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        for node in body:
            self.spend(1)
            if scope.module == self.home:
                self.losses.place = self.source(scope).position(node)
            try:
                self.statement(node, scope)
            except Raised:
                raise
            except (Abort, *MISUSE):
                self.forget([node], scope)

    def statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Global(names):
                self.declared.setdefault(scope, {}).update(dict.fromkeys(names, list(scopes_around(scope))[-1]))
            case ast.Nonlocal(names):
                for name in names:
                    holder = next((outer for outer in scopes_around(scope.parent) if name in outer.variables), scope)
                    self.declared.setdefault(scope, {})[name] = holder
            case ast.Raise(exception):
                raise Raised(last_name(exception) if exception else "")
            case ast.With():
                self._with(node, scope)
            case ast.Match(_, cases):
                self._match(node.subject, cases, scope)
            case ast.Delete(targets):
                for name in (target.id for target in targets if isinstance(target, ast.Name)):
                    scope.variables.pop(name, None)
                super().statement(node, scope)
            case _:
                super().statement(node, scope)

    def compute(self, node: ast.expr, scope: Scope) -> Any:
        if not isinstance(node, ast.IfExp):
            return super().compute(node, scope)
        place, holds = self.losses.place, self.holds(node.test, scope)
        if holds is not None:
            return self.value(node.body if holds else node.orelse, scope)
        values: list[Any] = []

        def take(arm: ast.expr) -> None:
            values.append(self.value(arm, scope))

        self.either(partial(take, node.body), partial(take, node.orelse), scope, place)
        return merged(values[0], values[-1], Rest(place), {})

    def branch(self, node: ast.If, scope: Scope) -> None:
        place, holds = self.losses.place, self.holds(node.test, scope)
        # A check that stops the script is taken to pass, as it does wherever the docs can be built.
        if holds is None and _stops(node.body):
            holds = False
        elif holds is None and _stops(node.orelse):
            holds = True
        if holds is None:
            self.either(partial(self.run, node.body, scope), partial(self.run, node.orelse, scope), scope, place)
        else:
            self.run(node.body if holds else node.orelse, scope)

    def either(self, first: Callable[[], None], second: Callable[[], None], scope: Scope, place: Position) -> None:
        """Follows two ways of which exactly one is taken."""
        before = self.state(scope)
        self.losses.undecided.append(place)
        try:
            first_leaves = _attempt(first)
            after_first = before.now()
            before.restore()
            second_leaves = _attempt(second)
        finally:
            self.losses.undecided.remove(place)
        leaves = second_leaves
        if first_leaves is None and second_leaves is None:
            after_first.merge(Rest(place, is_branch=True))
        elif isinstance(first_leaves, LeavesBlock) and not isinstance(second_leaves, Raised):
            self._fork(_Fork(first_leaves, after_first, place))
        elif not isinstance(first_leaves, Raised):
            if isinstance(second_leaves, LeavesBlock):
                self._fork(_Fork(second_leaves, before.now(), place))
            after_first.restore()
            leaves = first_leaves
        if leaves:
            raise leaves

    def state(self, scope: Scope) -> State:
        """All that a statement in a scope may change."""
        state = State.reachable_from([*self.shared, *(outer.variables for outer in scopes_around(scope))])
        self.spend(state.size // 10)
        return state

    def join(self, start: int, kind: type[LeavesBlock], value: Any = None) -> Any:
        """Merges in the ways that left by a ``kind`` of statement since there were ``start`` forks.

        Returns:
            What is known of a result that is ``value`` on this way.
        """
        for fork in reversed(self.forks[start:]):
            if isinstance(fork.leaves, kind):
                rest = Rest(fork.position, is_branch=True)
                fork.state.merge(rest)
                if isinstance(fork.leaves, Return):
                    value = merged(fork.leaves.value, value, rest, fork.state.contents())
                self.forks.remove(fork)
                self.losses.undecided.remove(fork.position)
        return value

    def loop(self, node: ast.For | ast.While, scope: Scope) -> None:
        place, start = self.losses.place, len(self.forks)

        def once() -> None:
            inner = len(self.forks)
            with contextlib.suppress(Continue):
                self.run(node.body, scope)
            self.join(inner, Continue)

        try:
            for is_certain in self._rounds(node, scope):
                self.spend(1)
                if is_certain:
                    once()
                else:
                    self.either(once, lambda: None, scope, place)
        except Break:
            self.join(start, Continue)
        else:
            self.run(node.orelse, scope)
        self.join(start, Break)

    def try_block(self, node: ast.Try, scope: Scope) -> None:
        """A call that is not followed, or an import from another library, is taken to succeed."""
        try:
            try:
                self.run(node.body, scope)
            except Raised as error:
                handler = next((handler for handler in node.handlers if catches(handler, error)), None)
                if handler is None:
                    raise
                if handler.name:
                    scope.variables[handler.name] = OPAQUE
                self.run(handler.body, scope)
            else:
                self.run(node.orelse, scope)
        except (LeavesBlock, Raised):
            self.run(node.finalbody, scope)
            raise
        self.run(node.finalbody, scope)

    def forget(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        for statement, _ in every_statement(body):
            if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                self.bind(statement.name, OPAQUE, scope)
                continue
            extended = statement.target if isinstance(statement, ast.AugAssign) else None
            for node in ast.walk(statement):
                changed = changed_variable(node)
                value = self.variable(changed.id, scope) if changed else None
                if isinstance(value, (list, dict)) and (changed is not node or node is extended):
                    self.world.poison(value)
                elif changed is node and changed:
                    self.bind(changed.id, OPAQUE, scope)

    def _fork(self, fork: _Fork) -> None:
        self.forks.append(fork)
        self.losses.undecided.append(fork.position)

    def _rounds(self, node: ast.For | ast.While, scope: Scope) -> Iterator[bool]:
        """Prepares each round of a loop, and says whether it is certain. One uncertain round stands for any number."""
        if isinstance(node, ast.While):
            while holds := self.holds(node.test, scope):
                start = len(self.forks)
                yield True
                if len(self.forks) > start:
                    break  # It may have been left, so its test says no more.
            if holds is not False:
                yield False
            return
        for item in self._loop_items(self.value(node.iter, scope)):
            self.assign(node.target, item, scope)
            yield not stands_for_rest(item)

    def _loop_items(self, value: Any) -> Iterable[Any]:
        try:
            return value.steps() if isinstance(value, Walk) else items_of(value)
        except Abort:
            return [self.rest()]

    def _with(self, node: ast.With, scope: Scope) -> None:
        folder, suppressed = None, []
        for item in node.items:
            value = self.value(item.context_expr, scope)
            if isinstance(item.context_expr, ast.Call) and last_name(item.context_expr.func) == "suppress":
                suppressed += item.context_expr.args
            if isinstance(value, ChangedFolder):
                folder = folder or value.previous
            if item.optional_vars:
                self.assign(item.optional_vars, value, scope)
        try:
            self.run(node.body, scope)
        except Raised as error:
            if not catches(ast.ExceptHandler(ast.Tuple(suppressed, ast.Load()), None, []), error):
                raise
        finally:
            self.disk.current = folder or self.disk.current

    def _match(self, subject: ast.expr, cases: list[ast.match_case], scope: Scope) -> None:
        """Follows a ``match`` as the chain of ``if`` statements that it stands for."""
        chain: list[ast.stmt] = []
        for case in reversed(cases):
            tests = [_pattern_test(subject, case.pattern), *filter(None, [case.guard])]
            test = ast.BoolOp(ast.And(), tests)
            chain = [ast.fix_missing_locations(ast.copy_location(ast.If(test, case.body, chain), case.pattern))]
        self.run(chain, scope)


class ChangedFolder(StandIn):
    """What ``contextlib.chdir`` returns."""

    def __init__(self, disk: Disk, path: Any) -> None:
        super().__init__()
        self.previous, disk.current = disk.current, disk.absolute(path)


def scopes_around(scope: Scope | None) -> Iterator[Scope]:
    """A scope and those that enclose it. The last is a module's."""
    while scope:
        yield scope
        scope = scope.parent


def changed_variable(node: ast.AST) -> ast.Name | None:
    """The variable that an expression assigns to, or whose list or dict it changes."""
    if isinstance(node, ast.Name):
        return node if isinstance(node.ctx, ast.Store) else None
    is_stored = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
    if not is_stored and not (isinstance(node, ast.Attribute) and node.attr in MUTATORS):
        return None
    while isinstance(node, (ast.Subscript, ast.Attribute)):
        node = node.value
    return node if isinstance(node, ast.Name) else None


def _attempt(way: Callable[[], None]) -> LeavesBlock | Raised | None:
    try:
        way()
    except (LeavesBlock, Raised) as leaves:
        return leaves
    return None


def _stops(body: list[ast.stmt]) -> bool:
    match body:
        case [*_, ast.Raise()]:
            return True
        case [*_, ast.Expr(ast.Call(callee))]:
            return last_name(callee) == "exit"
    return False


def _pattern_test(subject: ast.expr, pattern: ast.pattern) -> ast.expr:
    """The test that a pattern makes. That of one which takes its subject apart is unknown."""
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(constant):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(constant)])
        case ast.MatchOr(patterns):
            return ast.BoolOp(ast.Or(), [_pattern_test(subject, inner) for inner in patterns])
        case ast.MatchAs(None, None):
            return ast.Constant(True)
    return ast.Await(subject)  # The evaluator knows nothing of what is awaited.
