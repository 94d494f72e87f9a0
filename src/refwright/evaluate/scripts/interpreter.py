"""The whole evaluator for scripts: modules, definitions, calls, and the limits on each top-level statement."""

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.evaluate.calls import TRANSPARENT
from refwright.evaluate.changes import MUTATORS
from refwright.evaluate.data import items_of, known
from refwright.evaluate.scripts.classes import ScriptClass, ScriptObject, decorator_names
from refwright.evaluate.scripts.control import ChangedFolder, Control, changed_variable, scopes_around
from refwright.evaluate.scripts.disk import Disk, name_of
from refwright.evaluate.scripts.effects import Effects, is_harmless
from refwright.evaluate.scripts.losses import Losses
from refwright.evaluate.scripts.modules import ScriptModule, ScriptWorld, as_module
from refwright.evaluate.scripts.operations import is_unknown
from refwright.evaluate.scripts.partly_known import Deferred, is_incomplete
from refwright.evaluate.statements import YIELDED, LeavesBlock, Return, is_yield
from refwright.evaluate.strings import Str, is_plain
from refwright.evaluate.values import (
    MISUSE,
    MOST_STEPS,
    MOST_STEPS_IN_MODULE,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Instance,
    Named,
    Partial,
    Raised,
    Scope,
    StandIn,
)
from refwright.extract.python.flow import every_statement
from refwright.extract.python.imports import import_bindings
from refwright.extract.python.syntax import Source, dotted, last_name
from refwright.model.symbols import Symbol
from refwright.source.causes import Cause
from refwright.source.files import Files, Unreadable
from refwright.source.text import Text

MOST_STEPS_IN_STATEMENT = 1_000_000
"""For a script's top-level statement, or one call of a hook. It may be a loop over every file of the project."""
MOST_STEPS_IN_SCRIPT = 3_000_000
_STEPS_ALWAYS_LEFT = 2_000
"""What a statement gets once the script's steps are spent, so that the plain settings after it are still read."""


class Interpreter(Control):
    """Follows scripts.

    Args:
        api: The package, as far as it has been read.
        files: The project's files.
        docs: The folder of the pages, which is also the working directory at first.
    """

    def __init__(self, api: Api, files: Files, docs: str) -> None:
        losses = Losses()
        disk = Disk(files, docs, losses, self.spend)
        super().__init__(ScriptWorld(api, files, disk, losses, self._run_module), disk, losses)
        self.effects = Effects(disk)
        self.has_unknown_settings = False
        """Whether code that was not followed may have set any variable of the script."""
        self.results: dict[Hashable, Any] | None = None
        """If set, what the package's functions gave for plain arguments. A template may ask the same for each cell."""
        self._script_steps = MOST_STEPS_IN_SCRIPT
        self._discarded: ast.expr | None = None
        self.standard.functions |= {
            "__import__": lambda name, *_, fromlist=(), **__: self._import(name if fromlist else name.split(".")[0]),
            "compile": lambda text, *_, **__: text,
            "contextlib.chdir": partial(ChangedFolder, disk),
            "importlib.import_module": self._import,
            "importlib.util.module_from_spec": lambda spec: as_module(spec.attribute("<module>")),
            "importlib.util.spec_from_file_location": self._spec,
            "runpy.run_path": lambda path, **_: self.world.run(self._module_in("<run_path>", path)).variables,
        }

    def run_script(self, file: str, name: str, given: dict[str, Any]) -> ScriptModule:
        """Follows a script whose ``__name__`` is ``name``, and which starts with some variables."""
        self.home = file
        module = self.world.module_at(file, name)
        module.scope.variables |= given
        self.world.run(module)
        return module

    def call_hook(self, callee: Any, arguments: list[Any]) -> Any:
        """Calls one of the script's functions, as its tool would. The losses are placed in the function's file."""
        function = callee.callee if isinstance(callee, Partial) else callee
        outer = self.home, self.losses.place
        self.home = function.scope.module if isinstance(function, Function) else self.home
        result = OPAQUE
        with self._bounded(MOST_STEPS_IN_STATEMENT, has_effects=True):
            result = self.world.trusted(self.call(callee, arguments, {}))
        self.home, self.losses.place = outer
        return result

    def statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Expr(ast.Yield()):
                super().statement(node, scope)
            case ast.Expr(ast.YieldFrom(value)):
                scope.variables[YIELDED] += items_of(self.or_rest(self.value(value, scope), like=[]))
            case ast.Expr(value):
                if not (self.losses.is_muted and scope.parent is None) or _may_change_data(value, scope):
                    self._discarded = value
                    self.value(value, scope)
            case ast.FunctionDef() | ast.ClassDef() if self.losses.is_muted and scope.parent is None:
                self.bind(node.name, self._library_definition(node, scope), scope)
            case ast.FunctionDef() | ast.ClassDef():
                self.bind(node.name, self._definition(node, scope), scope)
            case _:
                super().statement(node, scope)

    def import_names(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for binding, alias in zip(import_bindings(node, self.package(scope)), node.names, strict=True):
            if not self.losses.is_muted:
                # A helper may write pages as it is imported.
                self._import(binding.module if binding.attribute else alias.name)
            if binding.name == "*":
                self._import_all(binding.module, scope)
            else:
                self.bind(
                    binding.name, Deferred(partial(self.world.imported, binding.module, binding.attribute)), scope
                )

    def call_expression(self, node: ast.Call, scope: Scope) -> Any:
        is_statement, place = node is self._discarded, self.losses.place
        written = dotted(node.func) or ""
        if written in ("globals", "locals", "vars") and not node.args:
            return (list(scopes_around(scope))[-1] if written == "globals" else scope).variables
        receiver = self.value(node.func.value, scope) if isinstance(node.func, ast.Attribute) else None
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        callee = self.attribute(receiver, method) if method else self.value(node.func, scope)
        arguments = self.sequence(node.args, scope)
        pairs = [(keyword.arg, keyword.arg is None, keyword.value) for keyword in node.keywords]
        keywords = self.mapping(pairs, scope, is_lenient=method == "format")
        if method in ("extend", "update") and arguments:
            arguments[0] = self.or_rest(arguments[0], like=receiver)
        try:
            if is_incomplete(arguments) or is_incomplete(keywords):
                raise Abort
            if written == "exec":
                return self._exec(scope, *arguments)
            return self._follow(callee, arguments, keywords)
        except Raised:
            raise
        except (Abort, *MISUSE) as error:
            self.losses.place = place
            is_data = isinstance(receiver, (str, list, dict)) and is_plain((receiver, arguments))
            if is_data and isinstance(error, (LookupError, ValueError)):
                raise Raised(type(error).__name__) from error
            if isinstance(receiver, (list, dict)) and method in MUTATORS:
                self.world.poison(receiver)
            elif not isinstance(receiver, (str, list, dict, tuple)):
                name = _name_of(callee) or (f".{method}" if method else written or ".")
                self.not_followed(name, [*arguments, *keywords.values()], is_statement=is_statement)
            return OPAQUE

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        try:
            return self._follow(callee, arguments, keywords)
        except Raised:
            raise
        except (Abort, *MISUSE):
            self.not_followed(_name_of(callee) or ".", [*arguments, *keywords.values()], is_statement=False)
            return OPAQUE

    def not_followed(self, name: str, given: list[Any], *, is_statement: bool) -> None:
        """Notes what a call that cannot be followed may have done."""
        if self.losses.is_muted or is_harmless(name):
            return
        for value in given:
            if isinstance(value, StandIn) and (escapes := getattr(value, "escapes", None)):
                escapes(name.lstrip("."))
            elif is_statement and any(value is table for table in self.shared):
                self._lose_settings(name.lstrip("."))
            elif is_statement and name != "exec":
                self.world.poison(value)
        self.effects.of_call(name, given, is_statement=is_statement)

    def _follow(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(callee, Partial):
            return self._follow(callee.callee, [*callee.arguments, *arguments], callee.keywords | keywords)
        if isinstance(callee, Named) and isinstance(callee.found, Unknown):
            callee = self.standard.functions.get(callee.found.name, OPAQUE)
        if callable(callee):
            return self.sized(callee(*arguments, **keywords))
        if isinstance(callee, (Instance, ScriptObject)):
            return self._follow(self.attribute(callee, "__call__"), arguments, keywords)
        if isinstance(callee, ScriptClass):
            made = ScriptObject(callee)
            if callee.find("__init__") is not OPAQUE:
                self._follow(made.attribute("__init__"), arguments, keywords)
            elif arguments or keywords:
                raise Abort
            return made
        return self.enter(callee, arguments, keywords)

    def enter(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        given = (*arguments, *keywords.values())
        if self.results is None or not isinstance(callee, Named) or not all(map(_is_scalar, given)):
            return self._enter_anew(callee, arguments, keywords)
        key = callee, given, tuple(map(type, given)), tuple(keywords)
        if key not in self.results:
            result = self._enter_anew(callee, arguments, keywords)
            if not _is_scalar(result):
                return result
            self.results[key] = result
        return self.results[key]

    def _enter_anew(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        symbol = callee.found if isinstance(callee, Named) else None
        if isinstance(symbol, Symbol) and symbol.kind != "class":
            node = self.world.definition(symbol)
            is_wrapped = any(decorator.name.rpartition(".")[2] not in TRANSPARENT for decorator in symbol.decorators)
            if is_wrapped or not isinstance(node, ast.FunctionDef):
                raise Abort
            module = self.world.module_at(symbol.position.file, symbol.module, is_library=True)
            callee = Function(node, self.world.run(module))
        place, start = self.losses.place, len(self.forks)
        try:
            result = super().enter(callee, arguments, keywords)
        except Raised:
            returns = [fork for fork in self.forks[start:] if isinstance(fork.leaves, Return)]
            if not returns:
                self.join(start, LeavesBlock)
                raise
            returns[-1].state.restore()
            result = getattr(returns[-1].leaves, "value", None)
        self.losses.place = place
        return self.join(start, LeavesBlock, result)

    def run_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope) -> None:
        """A generator is run to its end at once, and gives a list."""
        if not any(is_yield(statement) for statement, _ in every_statement(node.body)):
            self.run(node.body, scope)
            return
        start = len(self.forks)
        scope.variables[YIELDED] = []
        with suppress(Return):
            self.run(node.body, scope)
        self.join(start, Return)
        raise Return(scope.variables[YIELDED])

    def _run_module(self, module: ScriptModule) -> None:
        source = self.world.source(module.file)
        if source is None:
            if not module.is_library:
                self.losses.add(
                    Cause.UNFOLLOWED_STATEMENT, module.file, f"'{module.file}' cannot be read, and is not followed"
                )
            return
        if not module.is_library:
            self.shared.append(module.scope.variables)
            self._run_top(source.tree.body, module.scope)
            return
        self.world.volatile[module.file] = _volatile_names(source.tree)
        losses = self.losses
        outer = (
            losses.is_muted,
            losses.undecided,
            self.forks,
            self.shared,
            self.depth,
            self.steps_left,
            self._script_steps,
        )
        losses.is_muted, losses.undecided, self.forks, self.shared, self.depth = True, [], [], [], 0
        self._script_steps = MOST_STEPS_IN_MODULE
        try:
            self._run_top(source.tree.body, module.scope, MOST_STEPS)
        finally:
            losses.is_muted, losses.undecided, self.forks, self.shared, self.depth = outer[:5]
            self.steps_left, self._script_steps = outer[5:]

    def _run_top(self, body: Sequence[ast.stmt], scope: Scope, most_steps: int = MOST_STEPS_IN_STATEMENT) -> None:
        for node in body:
            steps = max(min(most_steps, self._script_steps), _STEPS_ALWAYS_LEFT)
            left_before, is_done = self.steps_left, False
            with self._bounded(steps, has_effects=_has_effects(node)):
                self.run([node], scope)
                is_done = True
            self._script_steps -= steps - max(self.steps_left, 0)
            if not is_done:
                self.steps_left = MOST_STEPS
                self.forget([node], scope)
            self.steps_left = left_before

    @contextmanager
    def _bounded(self, steps: int, *, has_effects: bool) -> Iterator[None]:
        """Gives some work its steps. If it fails, that is a loss, and the evaluation goes on after it."""
        losses = self.losses
        forks, undecided = len(self.forks), len(losses.undecided)
        self.steps_left = steps
        try:
            yield
        except (Exhausted, RecursionError):
            losses.add(
                Cause.CONFIGURATION_LIMIT,
                losses.place.file,
                "this is not followed to its end: it goes beyond a limit on steps, depth or size",
            )
            self.disk.is_all_uncertain |= has_effects and not losses.is_muted
        except (Raised, LeavesBlock) as error:
            if has_effects and isinstance(error, Raised):
                cause = " for ".join(filter(None, [error.args[0] or "an error", *map(repr, error.args[1:])]))
                losses.add(
                    Cause.UNFOLLOWED_STATEMENT,
                    error.args[0],
                    f"this would raise {cause}, so what follows it is left out",
                )
        del self.forks[forks:], losses.undecided[undecided:]

    def _definition(self, node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> Any:
        made: Any
        if isinstance(node, ast.ClassDef):
            place, body = self.losses.place, Scope(scope.module, scope)
            made = ScriptClass(node, self.sequence(node.bases, scope), attributes=body.variables)
            self.run(node.body, body)
            self.losses.place = place
        else:
            made = Function(node, scope)
            if "contextmanager" in decorator_names(made):
                return OPAQUE  # Its two halves run before and after a block, which is not modelled.
        for decorator in reversed(node.decorator_list):
            callee = self.value(decorator, scope)
            # A decorator of another library is taken to leave the function's work as it is.
            if not is_unknown(callee):
                made = self.call(callee, [made], {})
        return made

    def _library_definition(self, node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> Any:
        """A function or class of the package: its symbol if it has one. Its decorators are never followed."""

        def resolve() -> Any:
            module = self.world.modules.get(scope.module)
            symbol = self.world.api.symbol(f"{module.name}:{node.name}") if module else None
            if symbol and symbol.position.line == node.lineno:
                return self.world.named(symbol)
            if isinstance(node, ast.ClassDef):
                return OPAQUE
            function = Function(node, scope)
            return function if TRANSPARENT.issuperset(decorator_names(function)) else OPAQUE

        return Deferred(resolve)

    def _import(self, name: str) -> Any:
        parts = known(name).split(".")
        for length in range(1, len(parts) + 1):
            module = self.world.find(".".join(parts[:length]))
            if module is None or module.is_library:
                break
            self.world.run(module)
        return self.world.imported(name)

    def _import_all(self, name: str, scope: Scope) -> None:
        module, own = self.world.find(name), self.world.modules.get(scope.module)
        if module is None or not module.file:
            if not is_harmless(f"{name}.*"):
                self._lose_settings(f"from {name} import *")
        elif own and own.is_library:
            own.stars.append(module)
        else:
            variables = self.world.run(module).variables
            exports = variables.get("__all__")
            for variable, value in list(variables.items()):
                if variable in exports if isinstance(exports, (list, tuple)) else not variable.startswith("_"):
                    self.bind(variable, value, scope)
            if own:
                own.stars += module.stars

    def _lose_settings(self, cause: str) -> None:
        self.has_unknown_settings |= not self.losses.is_muted
        self.losses.add(Cause.UNKNOWN_SETTING_VALUE, cause, f"'{cause}' is not followed, and may set any setting")

    def _exec(self, scope: Scope, text: Any, variables: Any = None, local_variables: Any = None) -> None:
        """``exec``. The code is followed like the script's own."""
        table = next(table for table in (local_variables, variables, scope.variables) if table is not None)
        try:
            place = text.text.position(0) if isinstance(text, Str) else self.losses.place
            source = Source(Text.written(str(known(text)), place))
        except (Abort, Unreadable):
            if table is scope.variables:
                self._lose_settings("exec")
            self.world.poison(None if table is scope.variables else table)
            return
        if not isinstance(table, dict):
            raise Abort
        parent = scope.parent if table is scope.variables else None
        self.run(source.tree.body, Scope(self.world.add_source(source), parent, table))

    def _module_in(self, name: str, path: Any) -> ScriptModule:
        file = self.disk.absolute(path)
        if self.disk.kind(file) != "file":
            raise Raised("FileNotFoundError", self.disk.shown(file))
        return self.world.module_at(name_of(file), known(name))

    def _spec(self, name: str, location: Any, **_: Any) -> StandIn:
        """``importlib.util.spec_from_file_location``."""
        module = self._module_in(name, location)
        execute: Callable[[Any], Any] = lambda loaded: self.world.run(as_module(loaded)) and None  # noqa: E731
        loader = StandIn(attributes={"exec_module": execute})
        return StandIn(attributes={"<module>": module, "loader": loader, "name": name})


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, (str, int, float))


def _name_of(callee: Any) -> str:
    if isinstance(callee, Partial):
        return _name_of(callee.callee)
    if isinstance(callee, Named):
        return callee.found.path if isinstance(callee.found, Symbol) else callee.found.name
    return ""


def _has_effects(node: ast.stmt) -> bool:
    """Whether a statement calls something for its effect, other than to log."""
    calls = (inner.value for inner, _ in every_statement([node]) if isinstance(inner, ast.Expr))
    names = (dotted(call.func) or f".{last_name(call.func)}" for call in calls if isinstance(call, ast.Call))
    return any(not is_harmless(name) or name.startswith("os.") for name in names)


def _may_change_data(call: ast.expr, scope: Scope) -> bool:
    """Whether an expression at the top of one of the package's modules may change one of its variables."""
    if not isinstance(call, ast.Call):
        return False
    names = (node.id for node in ast.walk(call) if isinstance(node, ast.Name))
    return any(name == "exec" or isinstance(scope.variables.get(name), (list, dict)) for name in names)


def _volatile_names(tree: ast.Module) -> set[str]:
    names: set[str] = set()
    pending = [statement for statement, _ in every_statement(tree.body)]
    while pending:
        definition = pending.pop()
        if isinstance(definition, ast.ClassDef):
            pending += definition.body
        elif isinstance(definition, (ast.FunctionDef, ast.AsyncFunctionDef)):
            nodes = list(ast.walk(definition))
            local = {node.arg for node in nodes if isinstance(node, ast.arg)}
            local |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
            names |= {changed.id for changed in map(changed_variable, nodes) if changed} - local
            names |= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    imports = (node for node, _ in every_statement(tree.body) if isinstance(node, ast.Import))
    return names - {alias.asname or alias.name for node in imports for alias in node.names}
