"""Follows calls: of functions, of classes, and of what stands in for Python's own."""

import ast
import contextlib
from collections.abc import Hashable
from functools import cache
from typing import Any, NamedTuple

from refwright.api.namespaces import Unknown
from refwright.evaluate.data import is_key
from refwright.evaluate.program import FunctionNode
from refwright.evaluate.statements import YIELDED, Break, Continue, Return, Statements, is_yield
from refwright.evaluate.strings import SCALARS
from refwright.evaluate.triggers import is_attaching
from refwright.evaluate.values import (
    ABSENT,
    DEEPEST_CALL,
    LONGEST_STRING,
    MISUSE,
    MOST_STEPS,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Instance,
    Named,
    Partial,
    Raised,
    Record,
    Scope,
    Stream,
    Thing,
    Unfollowed,
    Wrapper,
    symbol_of,
)
from refwright.evaluate.world import World
from refwright.extract.python.flow import every_statement
from refwright.model.symbols import Symbol

_CACHES = {"cache", "lru_cache"}
TRANSPARENT = {
    *("cached_property", "classmethod", "final", "override", "property", "set_module", "staticmethod", "wraps"),
    *_CACHES,
}
"""The decorators that leave what a function computes as it is."""


class _Shape(NamedTuple):
    """What each call of a function needs to know of it."""

    positional: list[str]
    names: list[str]
    """Those and the keyword-only ones."""
    defaults: dict[str, ast.expr | None]
    is_generator: bool


class Calls(Statements):
    """The evaluator for code inside functions."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.decorated: Named | None = None
        self.early: dict[FunctionNode, dict[str, Any]] = {}
        """Like :attr:`Function.early`, for the functions that have a symbol."""
        self._shape_of = cache(_shape_of)
        self._function_of = cache(self._find_function) if world.keeps_lookups else self._find_function
        self._cached: dict[Hashable, Any] = {}

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if not isinstance(callee, Thing):
            if callable(callee):
                return self.sized(callee(*arguments, **keywords))
        elif isinstance(callee, Partial):
            return self.call(callee.callee, [*callee.arguments, *arguments], callee.keywords | keywords)
        elif isinstance(callee, Instance):
            return self.call(self.attribute(callee, "__call__"), arguments, keywords)
        elif isinstance(callee, Named):
            found = callee.found
            if isinstance(found, Unknown) and found.name in self.standard.functions:
                return self.sized(self.standard.functions[found.name](*arguments, **keywords))
            if len(arguments) == 2 and is_attaching(found):
                self.set_attribute(arguments[0], "__doc__", arguments[1])
                return arguments[0]
            if isinstance(keywords.get("doc"), str) and self.world.triggers.makes_native_function(found):
                return Wrapper(callee, attributes={"__doc__": keywords["doc"]})
            if arguments and _is_function(arguments[0]) and self.world.triggers.only_wraps(found):
                return self.standard.wrapper_of(arguments[0])
            # Another library's code is read only where it is given a function or a class, or helps to decorate one.
            if isinstance(found, Unknown) and (self.decorated or any(map(_is_definition, arguments))):
                reached = self.world.libraries.code_of(found)
                if reached is not found:
                    return self.call(self.world.value_of(reached), arguments, keywords)
        return self._attempt(callee, arguments, keywords)

    def edits_docs(self, callee: Any) -> bool:
        """Whether a callable may change a docstring."""
        if isinstance(callee, Partial):
            return self.edits_docs(callee.callee)
        if isinstance(callee, Instance):
            return self.edits_docs(self.class_member(callee.cls, "__call__"))
        if isinstance(callee, Function):
            return self.stores_docs(callee.node, callee.scope)
        if isinstance(callee, Named):
            return self.world.triggers.edits(callee.found)
        return isinstance(callee, Unfollowed)

    def sized(self, result: Any) -> Any:
        """Pays for the size of what a built-in function returned."""
        if isinstance(result, str):
            if len(result) > LONGEST_STRING:
                raise Exhausted
            self.steps_left -= len(result) // 2000
        elif isinstance(result, (list, tuple, dict)):
            self.spend(len(result) // 20)
        return result

    def enter(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Follows the body of one of the project's functions, or constructs one of its classes."""
        if isinstance(callee, Function):
            return self._enter_function(callee, arguments, keywords)
        symbol = symbol_of(callee)
        if symbol and symbol.kind == "class":
            return self._construct(callee, symbol, arguments, keywords)
        function, is_cached = self._function_of(callee) if symbol else (None, False)
        if function is None:
            raise Abort
        if not is_cached or keywords or not all(map(is_key, arguments)):
            return self._enter_function(function, arguments, keywords)
        key = (callee, *arguments, *map(type, arguments))
        if key not in self._cached:
            result = self._enter_function(function, arguments, keywords)
            if not isinstance(result, SCALARS):
                return result
            self._cached[key] = result
        return self._cached[key]

    def run_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope) -> None:
        """Follows the body of a function whose arguments are bound. A generator is run to its end at once."""
        if not self._shape_of(node).is_generator:
            self.run(node.body, scope)
            return
        items = scope.variables[YIELDED] = Stream()
        with contextlib.suppress(Return):
            self.run(node.body, scope)
        raise Return(items)

    def abandon(self, function: Function, scope: Scope) -> None:
        """Marks as unknown what the rest of a call may have changed outside it."""
        if isinstance(function.node, ast.Lambda):
            return
        left, self.steps_left = self.steps_left, MOST_STEPS // 10
        with contextlib.suppress(Abort, Exhausted, RecursionError, *MISUSE):
            for change in (change for node in function.node.body for change in self.changes_in(node)):
                if change.how != "bound":
                    self.spoil(change, scope)
                elif change.path[0] in scope.nonlocals:
                    self.assign(ast.Name(change.path[0]), OPAQUE, scope)
        self.steps_left = left

    def _attempt(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if not self.depth and any(argument is OPAQUE for argument in [*arguments, *keywords.values()][:2]):
            self.has_lost_target |= self.edits_docs(callee)
        try:
            return self.enter(callee, arguments, keywords)
        except (Abort, Exhausted, RecursionError) as error:
            if isinstance(error, Raised) and self.depth:
                raise
            given = [*arguments, *keywords.values()]
            for value in given:
                # A function that was entered has marked the objects that it changes. Any other only reads them.
                if not isinstance(value, Instance) or (value.data is not None and not symbol_of(callee)):
                    self.world.poison(value)
            edits = self.edits_docs(callee)
            if edits:
                self._doubt_target(given)
            if not isinstance(error, Abort):
                raise
            return Unfollowed() if edits and not self.depth else OPAQUE

    def _doubt_target(self, given: list[Any]) -> None:
        # While a symbol is being decorated, other symbols among the arguments are only sources of text.
        for value in given:
            if isinstance(value, (Function, Wrapper)) or (
                isinstance(value, Named) and (not self.decorated or value is self.decorated)
            ):
                self.world.doubt(value)

    def _find_function(self, callee: Named) -> tuple[Function | None, bool]:
        """The code that runs when a symbol is called, and whether its results are cached."""
        symbol, world = callee.found, self.world
        if not isinstance(symbol, Symbol):
            return None, False
        decorators = {decorator.name.rpartition(".")[2] for decorator in symbol.decorators}
        # With any other decorator, what is called is whatever that made of the function.
        if not decorators <= TRANSPARENT or not isinstance(node := world.definition(symbol), ast.FunctionDef):
            return None, False
        parent = world.api.parent(symbol)
        cls = world.named(parent) if parent and parent.kind == "class" else None
        # Its globals are looked up in its module, which is loaded only if one of them is a variable.
        return Function(node, Scope(symbol.module), cls=cls), bool(decorators & _CACHES)

    def _enter_function(self, function: Function, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if self.depth >= DEEPEST_CALL:
            raise Exhausted
        variables = self._bind(function, arguments, keywords)
        scope = Scope(function.scope.module, function.scope, variables, function=function)
        self.depth += 1
        try:
            if isinstance(function.node, ast.Lambda):
                return self.value(function.node.body, scope)
            self.run_function(function.node, scope)
        except Return as returned:
            return returned.value
        except Raised:
            if self.depth == 1:
                self.abandon(function, scope)
            raise
        except (Abort, Exhausted):
            self.abandon(function, scope)
            raise
        except (Break, Continue, *MISUSE) as error:
            self.abandon(function, scope)
            raise Abort from error
        finally:
            self.depth -= 1
        return None

    def _bind(self, function: Function, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        spec, shape = function.node.args, self._shape_of(function.node)
        bound = dict(zip(shape.positional, arguments, strict=False))
        rest = dict(keywords)
        for name in shape.names[len(bound) :]:
            if name in rest:
                bound[name] = rest.pop(name)
            elif default := shape.defaults.get(name):
                bound[name] = self._default_value(default, function)
            else:
                raise Abort
        if spec.vararg:
            bound[spec.vararg.arg] = tuple(arguments[len(shape.positional) :])
        if spec.kwarg:
            bound[spec.kwarg.arg] = rest
        if (rest and not spec.kwarg) or (len(arguments) > len(shape.positional) and not spec.vararg):
            raise Abort
        return bound

    def _default_value(self, default: ast.expr, function: Function) -> Any:
        value = self.value(default, function.scope)  # This loads the module, if the default needs one of its variables.
        early = function.early or self.early.get(function.node)
        return self.value(default, Scope(function.scope.module, function.scope, early)) if early else value

    def _construct(self, cls: Named, symbol: Symbol, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        bases = self.world.library_bases(cls) or []
        if self.class_member(cls, "__new__") is not ABSENT or self.world.api.is_enum(symbol):
            raise Abort
        if tuple in bases:
            return Record(self._fields(cls, arguments, keywords))
        made = Instance(cls, {} if dict in bases else None)
        is_dataclass = any(decorator.name.endswith("dataclass") for decorator in symbol.decorators)
        if is_dataclass and "__init__" not in symbol.members:
            made.attributes = self._fields(cls, arguments, keywords)
            start, arguments, keywords = self.class_member(cls, "__post_init__"), [], {}
        else:
            start = self.class_member(cls, "__init__")
        if start is not ABSENT:
            self.enter(start, [made, *arguments], keywords)
        elif made.data is not None:
            made.data.update(self.standard.make_dict(*arguments, **keywords))
        elif arguments or keywords or (symbol.decorators and not is_dataclass):
            raise Abort
        return made

    def _fields(self, cls: Named, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        """The attributes that the constructor of a dataclass or a named tuple sets."""
        fields: dict[str, Symbol] = {}
        for ancestor in filter(None, map(symbol_of, reversed(self.world.ancestors(cls)))):
            for name, member in ancestor.members.items():
                is_declared = member.annotation or (ancestor.call and member.kind == "attribute")
                is_field = member.kind == "attribute" and is_declared and "instance" not in member.traits
                if is_field and "ClassVar" not in (member.annotation or ""):
                    fields[name] = member
        has_other_order = any(
            "KW_ONLY" in (field.annotation or "") or (field.call and {"init", "kw_only"} & {*field.call.keywords})
            for field in fields.values()
        )
        if len(arguments) > len(fields) or not keywords.keys() <= fields.keys() or (arguments and has_other_order):
            raise Abort
        given = dict(zip(fields, arguments, strict=False)) | keywords
        return {name: given[name] if name in given else self._default(field) for name, field in fields.items()}

    def _default(self, field: Symbol) -> Any:
        value = self.world.value_of(field)
        if isinstance(value, Thing) and "default_factory" in value.attributes:
            return self.call(value.attributes["default_factory"], [], {})
        return OPAQUE if symbol_of(value) is field else value


def _is_function(value: Any) -> bool:
    symbol = symbol_of(value)
    return isinstance(value, (Function, Wrapper)) or (symbol is not None and symbol.kind in ("function", "method"))


def _is_definition(value: Any) -> bool:
    symbol = symbol_of(value)
    return _is_function(value) or (symbol is not None and symbol.kind == "class")


def _shape_of(node: FunctionNode) -> _Shape:
    spec = node.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    keyword_only = [parameter.arg for parameter in spec.kwonlyargs]
    defaults: dict[str, ast.expr | None] = dict(zip(reversed(positional), reversed(spec.defaults), strict=False))
    defaults |= dict(zip(keyword_only, spec.kw_defaults, strict=True))
    statements = [] if isinstance(node, ast.Lambda) else [statement for statement, _ in every_statement(node.body)]
    return _Shape(positional, [*positional, *keyword_only], defaults, is_generator=any(map(is_yield, statements)))
