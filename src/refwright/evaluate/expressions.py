"""Evaluates expressions. One that cannot be worked out is opaque, which only matters if a docstring needs it."""

import ast
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from refwright.evaluate.data import set_of
from refwright.evaluate.operators import Operators
from refwright.evaluate.pieces import WATCHED, names_in_defaults
from refwright.evaluate.program import FunctionNode
from refwright.evaluate.strings import Str, concatenate, guessed, is_small
from refwright.evaluate.values import (
    MISUSE,
    OPAQUE,
    Abort,
    Exhausted,
    Function,
    Instance,
    Named,
    Parent,
    Raised,
    Scope,
    Stream,
    is_vague,
    symbol_of,
)
from refwright.evaluate.world import World, literal
from refwright.extract.python.syntax import Source, literal_string

_CONTAINERS = (list, tuple, dict)
_FAILURES = (Abort, *MISUSE)
_ITEMS_IN_STEP = 50
_CHARACTERS_IN_STEP = 500
_ASK_THEIR_SCOPE = ("dir", "globals", "locals", "super", "vars")


class Expressions(Operators):
    """The layer of the evaluator that handles expressions. A subclass supplies calls and assignments."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._literals: dict[ast.Constant, Str] = {}
        # A table is several times as fast as a `match`, and this is the evaluator's innermost loop.
        self._expressions: dict[type, Callable[[Any, Scope], Any]] = {
            ast.Attribute: lambda node, scope: self.attribute(self.value(node.value, scope), node.attr),
            ast.BinOp: self._binary,
            ast.BoolOp: self._boolean,
            ast.Call: self.call_expression,
            ast.Compare: self._comparison,
            ast.Constant: self._constant,
            WATCHED[ast.Constant]: self._constant,
            ast.Dict: self._dict,
            ast.DictComp: self._dict_comprehension,
            ast.GeneratorExp: lambda node, scope: Stream(self._list_comprehension(node, scope)),
            ast.IfExp: self._choice,
            ast.JoinedStr: lambda node, scope: concatenate(self._pieces(node, scope)),
            ast.Lambda: self.function,
            ast.List: lambda node, scope: self.sequence(node.elts, scope),
            ast.ListComp: self._list_comprehension,
            ast.Name: lambda node, scope: self.variable(node.id, scope),
            ast.NamedExpr: self._named_expression,
            ast.Set: lambda node, scope: set_of(self.sequence(node.elts, scope)),
            ast.SetComp: lambda node, scope: set_of(self._list_comprehension(node, scope)),
            ast.Slice: self._slice,
            ast.Subscript: lambda node, scope: self.item(self.value(node.value, scope), self.value(node.slice, scope)),
            ast.Tuple: lambda node, scope: tuple(self.sequence(node.elts, scope)),
            ast.UnaryOp: self._unary,
        }

    @abstractmethod
    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        """Binds the target of an assignment or a loop."""

    def value(self, node: ast.expr, scope: Scope) -> Any:
        """The value of an expression."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise Exhausted
        try:
            value = self.compute(node, scope)
            # Whatever is done with a value next may take time and memory in proportion to its size.
            if isinstance(value, str):
                self.steps_left -= len(value) // _CHARACTERS_IN_STEP
                return value
            value = self.world.trusted(value)
        except Raised:
            raise
        except _FAILURES:
            return OPAQUE
        if isinstance(value, _CONTAINERS):
            self.steps_left -= len(value) // _ITEMS_IN_STEP
        return value

    def compute(self, node: ast.expr, scope: Scope) -> Any:
        """Like :meth:`value`, but raises where the value cannot be worked out."""
        return self._expressions[type(node)](node, scope)

    def holds(self, node: ast.expr, scope: Scope) -> bool | None:
        """Whether a condition is true. None if that is not known."""
        value = self.value(node, scope)
        try:
            return self.standard.truth(value)
        except Abort:
            return None

    def source(self, scope: Scope) -> Source:
        """The file that holds a scope's code."""
        source = self.world.source(self.world.api.modules[scope.module].symbol.file)
        if source is None:
            raise Abort
        return source

    def variable(self, name: str, scope: Scope) -> Any:
        """What a name holds."""
        current: Scope | None = scope
        while current:
            if current.owner is None:
                if name in current.variables:
                    return current.variables[name]
            elif name == "__doc__":
                return self.world.doc(current.owner)
            elif name in current.variables:
                return self._variable_of_body(name, current)
            current = current.parent
        return self.world.global_value(scope.module, name)

    def call_expression(self, node: ast.Call, scope: Scope) -> Any:
        """Evaluates the callee and the arguments of a call, and makes it."""
        if isinstance(node.func, ast.Name) and node.func.id in _ASK_THEIR_SCOPE:
            if node.func.id == "super":
                return self.parent(node, scope)
            if not node.args:
                return self._names_of_scope(node.func.id, scope)
        callee = self.value(node.func, scope)
        try:
            arguments = self.sequence(node.args, scope) if node.args else []
            result = self.call(callee, arguments, self._keywords(node, scope) if node.keywords else {})
        except Raised:
            raise
        except _FAILURES:
            self._spoil_receiver(node, scope)
            raise
        if result is OPAQUE and is_vague(callee):
            self._spoil_receiver(node, scope)
        return result

    def function(self, node: FunctionNode, scope: Scope) -> Function:
        """The function that a ``def`` or a ``lambda`` makes."""
        return Function(node, scope, early=self.early_values(node, scope))

    def early_values(self, node: FunctionNode, scope: Scope) -> dict[str, Any]:
        """The variables of a scope that a function's defaults use. They may hold something else once it is called."""
        return {name: self.variable(name, scope) for name in names_in_defaults(node) if name in scope.variables}

    def parent(self, node: ast.Call, scope: Scope) -> Any:
        """The result of a call of ``super``."""
        if node.args:
            cls, receiver = self.sequence(node.args, scope)
        else:
            while scope.function is None and scope.parent:
                scope = scope.parent
            if scope.function is None or not scope.function.node.args.args:
                return OPAQUE
            cls, receiver = scope.function.cls, scope.variables[scope.function.node.args.args[0].arg]
        return Parent(cls, receiver) if symbol_of(cls) and isinstance(receiver, (Instance, Named)) else OPAQUE

    def sequence(self, items: Sequence[ast.expr], scope: Scope) -> list[Any]:
        """The items of a list display, or the positional arguments of a call."""
        values: list[Any] = []
        for item in items:
            if isinstance(item, ast.Starred):
                values += self.items(self.value(item.value, scope))
                self.spend(len(values) // 20)
            else:
                values.append(self.value(item, scope))
        return values

    def mapping(
        self, pairs: list[tuple[Any, bool, ast.expr]], scope: Scope, is_lenient: bool = False
    ) -> dict[Any, Any]:
        """A dict display, or the keywords of a call. Each pair is a key, whether it is ``**``, and the value."""
        values: dict[Any, Any] = {}
        for key, is_spread, node in pairs:
            value = self.value(node, scope)
            if is_spread and isinstance(value, dict):
                values.update(value)
            elif not is_spread and key is not OPAQUE and (not isinstance(key, tuple) or is_small(key)):
                values[key] = value
            elif not is_lenient:
                raise Abort
        return values

    def loops(self, loops: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        """Binds the variables of a comprehension for each of its items."""
        for item in self.items(self.value(loops[0].iter, scope)):
            self.spend(1)
            self.assign(loops[0].target, item, scope)
            if all(self.standard.truth(self.value(test, scope)) for test in loops[0].ifs):
                yield from self.loops(loops[1:], scope) if len(loops) > 1 else [scope]

    def _variable_of_body(self, name: str, scope: Scope) -> Any:
        value = self.world.trusted(scope.variables[name])
        if scope.parent is None and self.world.is_volatile(scope.module, name, value):
            return OPAQUE
        # Not knowing a value does not stop its name from being given a docstring.
        owner = symbol_of(scope.owner) if value is OPAQUE else None
        return self.world.named(owner.members[name]) if owner and name in owner.members else value

    def _names_of_scope(self, function: str, scope: Scope) -> Any:
        """``globals()`` and its kin."""
        owner = self.world.named(self.world.api.modules[scope.module].symbol) if function == "globals" else scope.owner
        if function == "dir":
            return OPAQUE if owner is None else sorted(self.world.names_in(owner))
        return dict(scope.variables) if owner is None else self.world.contents(owner)

    def _keywords(self, node: ast.Call, scope: Scope) -> dict[str, Any]:
        # `format` goes on past an unknown `**table`, and leaves a hole for each field that it cannot fill.
        is_format = isinstance(node.func, ast.Attribute) and node.func.attr == "format"
        pairs = [(keyword.arg, keyword.arg is None, keyword.value) for keyword in node.keywords]
        return self.mapping(pairs, scope, is_format)

    def _spoil_receiver(self, node: ast.Call, scope: Scope) -> None:
        if isinstance(node.func, ast.Attribute) and isinstance(
            node.func.value, (ast.Name, ast.Attribute, ast.Subscript)
        ):
            self.world.poison(self.value(node.func.value, scope))

    def _constant(self, node: ast.Constant, scope: Scope) -> Any:
        value = node.value
        if not isinstance(value, str):
            return OPAQUE if isinstance(value, bytes) else value
        if (text := self._literals.get(node)) is None:
            text = literal(self.source(scope), node, value)
            if self.world.keeps_lookups:
                self._literals[node] = text
        return text

    def _binary(self, node: ast.BinOp, scope: Scope) -> Any:
        return self.binary(node.op, self.value(node.left, scope), self.value(node.right, scope))

    def _unary(self, node: ast.UnaryOp, scope: Scope) -> Any:
        operand = self.value(node.operand, scope)
        if isinstance(node.op, ast.Not):
            return not self.standard.truth(operand)
        return -operand if isinstance(node.op, ast.USub) else OPAQUE

    def _comparison(self, node: ast.Compare, scope: Scope) -> Any:
        if len(node.ops) == 1:
            return self.compare(node.ops[0], self.value(node.left, scope), self.value(node.comparators[0], scope))
        values = [self.value(operand, scope) for operand in (node.left, *node.comparators)]
        return all(map(self.compare, node.ops, values, values[1:]))

    def _choice(self, node: ast.IfExp, scope: Scope) -> Any:
        holds = self.holds(node.test, scope)
        if holds is not None:
            return self.value(node.body if holds else node.orelse, scope)
        # A switch such as `settings["verbose"]` is likeliest to be off. The text that this gives is marked.
        is_switch = isinstance(node.test, ast.Subscript) and literal_string(node.test.slice) is not None
        text = self.value(node.orelse, scope) if is_switch else OPAQUE
        return guessed(text) if isinstance(text, str) and text.strip() else OPAQUE

    def _slice(self, node: ast.Slice, scope: Scope) -> Any:
        bounds = [bound and self.value(bound, scope) for bound in (node.lower, node.upper, node.step)]
        return slice(*bounds) if all(bound is None or isinstance(bound, int) for bound in bounds) else OPAQUE

    def _dict(self, node: ast.Dict, scope: Scope) -> Any:
        entries = zip(node.keys, node.values, strict=True)
        return self.mapping([(key and self.value(key, scope), key is None, item) for key, item in entries], scope)

    def _list_comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp, scope: Scope) -> list[Any]:
        return [self.value(node.elt, inner) for inner in self.loops(node.generators, Scope(scope.module, scope))]

    def _dict_comprehension(self, node: ast.DictComp, scope: Scope) -> Any:
        inners = self.loops(node.generators, Scope(scope.module, scope))
        return self.standard.make_dict(
            [(self.value(node.key, inner), self.value(node.value, inner)) for inner in inners]
        )

    def _named_expression(self, node: ast.NamedExpr, scope: Scope) -> Any:
        self.assign(node.target, result := self.value(node.value, scope), scope)
        return result

    def _pieces(self, node: ast.JoinedStr, scope: Scope) -> Iterator[str]:
        source = self.source(scope)
        for index, part in enumerate(node.values):
            if isinstance(part, ast.FormattedValue):
                spec = self.value(part.format_spec, scope) if part.format_spec else ""
                conversion = chr(part.conversion) if part.conversion > 0 else None
                yield self.show(self.value(part.value, scope), conversion, spec)
            elif isinstance(part, ast.Constant):
                text = str(literal(source, part, str(part.value)))
                yield Str(text, lambda index=index: _formatted_parts(source, node)[index])  # type: ignore[misc]

    def _boolean(self, node: ast.BoolOp, scope: Scope) -> Any:
        is_or, is_unknown = isinstance(node.op, ast.Or), False
        for operand in node.values[:-1]:
            value = self.value(operand, scope)
            try:
                if self.standard.truth(value) == is_or:
                    if not is_unknown:
                        return value
                    return is_or if isinstance(value, bool) else OPAQUE
            except Abort:
                is_unknown = True
        last = self.value(node.values[-1], scope)
        return last if not is_unknown or last is is_or else OPAQUE


_formatted_parts = lru_cache(maxsize=16)(Source.formatted_parts)
