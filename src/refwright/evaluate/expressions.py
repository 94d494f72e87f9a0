"""Evaluates expressions. One that cannot be worked out is opaque, which only matters if a docstring needs it."""

import ast
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from refwright.api.namespaces import Unknown
from refwright.evaluate.standard import Standard, items_of, subscript
from refwright.evaluate.strings import HOLE, Str, concatenate, is_plain, is_small, percent, shown
from refwright.evaluate.values import (
    LONGEST_SEQUENCE,
    LONGEST_STRING,
    MOST_STEPS,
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
from refwright.evaluate.world import World, literal
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Symbol

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitOr: operator.or_,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}
_LARGEST_NUMBER = 10**18
_SIZED = (str, list, tuple, dict)
_ITEMS_IN_STEP = 50
_CHARACTERS_IN_STEP = 500
MISUSE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What Python raises when the project applies an operation to the wrong kind of value, or to an unknown one."""


class Expressions(ABC):
    """The layer of the evaluator that handles expressions. A subclass supplies calls and assignments."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.standard = Standard(self)
        self.steps_left = MOST_STEPS

    @abstractmethod
    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """The result of a call."""

    @abstractmethod
    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        """Binds the target of an assignment or a loop."""

    def spend(self, steps: int) -> None:
        """Counts work against the current statement's limit."""
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Exhausted

    def value(self, node: ast.expr, scope: Scope) -> Any:
        """The value of an expression."""
        self.spend(1)
        try:
            value = self.world.trusted(self.compute(node, scope))
        except Raised:
            raise
        except (Abort, *MISUSE):
            return OPAQUE
        # Whatever is done with a value next may take time and memory in proportion to its size.
        if isinstance(value, _SIZED) and len(value) >= _ITEMS_IN_STEP:
            self.spend(len(value) // (_CHARACTERS_IN_STEP if isinstance(value, str) else _ITEMS_IN_STEP))
        return value

    def holds(self, node: ast.expr, scope: Scope) -> bool | None:
        """Whether a condition is true. None if that is not known."""
        value = self.value(node, scope)
        try:
            return self.standard.truth(value)
        except Abort:
            return None

    def attribute(self, value: Any, name: str, default: Any = OPAQUE) -> Any:
        """``getattr(value, name, default)``. The default only applies where the attribute is known to be absent."""
        if not isinstance(value, Named | Function | Instance | Partial):
            return default if is_plain(value) and not hasattr(value, name) else self.standard.method(value, name)
        if name == "__doc__":
            return self.world.doc(value)
        self.world.settle(value)
        if name in value.attributes:
            return value.attributes[name]
        if name in ("__func__", "fget"):
            return value
        if isinstance(value, Instance):
            found = self.world.member(value.cls, name) if value.cls else OPAQUE
            kind = found.found.kind if isinstance(found, Named) and isinstance(found.found, Symbol) else ""
            if kind == "property":
                return self.call(found, [value], {})
            return Partial(found, (value,)) if kind == "method" and "staticmethod" not in found.found.traits else found
        if isinstance(value, Function):
            if name == "__name__":
                return getattr(value.node, "name", "<lambda>")
            return OPAQUE if name.startswith("__") else default
        return self._named_attribute(value, name, default) if isinstance(value, Named) else OPAQUE

    def item(self, container: Any, key: Any) -> Any:
        """``container[key]``."""
        return subscript(container, key)

    def set_attribute(self, value: Any, name: str, new: Any) -> None:
        """``setattr(value, name, new)``."""
        if isinstance(value, Thing) and name == "__doc__":
            self.world.set_doc(value, new)
        elif isinstance(value, Named) and isinstance(value.found, Unknown) and isinstance(new, Thing):
            # A method that is added to a native class is described under the name that it gets there.
            self.world.becomes[self.world.named(Unknown(f"{value.found.name}.{name}"))] = new
        elif isinstance(value, Thing):
            value.attributes[name] = new

    def binary(self, kind: ast.operator, left: Any, right: Any) -> Any:
        """The result of an arithmetic or string operator."""
        if isinstance(left, str) and isinstance(kind, ast.Mod):
            self.spend(len(left) // 200)
            return percent(left, right)
        if isinstance(kind, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
            parts = [operand if isinstance(operand, str) else HOLE for operand in (left, right)]
            self.spend(sum(map(len, parts)) // 2000)
            return concatenate(parts)
        if isinstance(kind, ast.Mult):
            sizes = [
                len(operand) if isinstance(operand, str | list | tuple) else abs(operand) for operand in (left, right)
            ]
            if sizes[0] * sizes[1] > LONGEST_STRING:
                raise Exhausted
        result = _ARITHMETIC[type(kind)](left, right)
        if isinstance(result, list | tuple | dict | str):
            self.spend(len(result) // 20)
        if (isinstance(result, list | tuple) and len(result) > LONGEST_SEQUENCE) or (
            isinstance(result, int) and abs(result) > _LARGEST_NUMBER
        ):
            raise Exhausted
        return result

    def source(self, scope: Scope) -> Source:
        """The file that holds a scope's code."""
        source = self.world.source(self.world.api.modules[scope.module].symbol.position.file)
        if source is None:
            raise Abort
        return source

    def _named_attribute(self, value: Named, name: str, default: Any) -> Any:
        found = value.found
        if isinstance(found, Unknown):
            is_special = name.startswith("__") and name.endswith("__") and name != "__init__"
            return OPAQUE if is_special else self.world.member(value, name)
        if found.kind != "attribute" and name in ("__name__", "__qualname__", "__module__"):
            return {"__name__": found.name if found.qualname else found.module, "__qualname__": found.qualname}.get(
                name, found.module
            )
        if found.kind in ("function", "method"):
            # Decorators that leave the docstring alone are passed over, so nothing here is wrapped.
            return OPAQUE if name.startswith("__") and name != "__wrapped__" else default
        if name == "__dict__":
            return self.world.contents(value)
        if found.kind == "module" and name == "__all__":
            return self.world.api.namespaces[found.module].starred()
        member = self.world.member(value, name)
        is_class_method = (
            isinstance(member, Named) and isinstance(member.found, Symbol) and "classmethod" in member.found.traits
        )
        return Partial(member, (value,)) if is_class_method else member

    def compute(self, node: ast.expr, scope: Scope) -> Any:
        """Like :meth:`value`, but raises where the value cannot be worked out."""
        match node:
            case ast.Constant(value):
                if isinstance(value, str):
                    return literal(self.source(scope), node, value)
                return OPAQUE if isinstance(value, bytes) else value
            case ast.Name(name):
                return self.variable(name, scope)
            case ast.Attribute(inner, name):
                return self.attribute(self.value(inner, scope), name)
            case ast.Call():
                return self.call_expression(node, scope)
            case ast.JoinedStr():
                return concatenate(self._pieces(node, scope))
            case ast.BinOp(left, kind, right):
                return self.binary(kind, self.value(left, scope), self.value(right, scope))
            case ast.BoolOp(kind, operands):
                return self._boolean(isinstance(kind, ast.Or), operands, scope)
            case ast.UnaryOp(ast.Not(), operand):
                return not self.standard.truth(self.value(operand, scope))
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand, scope)
            case ast.Compare(left, [kind], [right]):
                return self.compare(kind, self.value(left, scope), self.value(right, scope))
            case ast.Compare(left, kinds, rights):
                values = [self.value(operand, scope) for operand in (left, *rights)]
                return all(map(self.compare, kinds, values, values[1:]))
            case ast.IfExp(test, body, otherwise):
                return self.value(body if self.standard.truth(self.value(test, scope)) else otherwise, scope)
            case ast.Subscript(container, key):
                return self.item(self.value(container, scope), self.value(key, scope))
            case ast.Slice(lower, upper, step):
                return slice(*(bound and self.value(bound, scope) for bound in (lower, upper, step)))
            case ast.List(items):
                return self.sequence(items, scope)
            case ast.Tuple(items) | ast.Set(items):
                return tuple(self.sequence(items, scope))
            case ast.Dict(keys, values):
                return self.mapping(
                    [
                        (key and self.value(key, scope), key is None, item)
                        for key, item in zip(keys, values, strict=True)
                    ],
                    scope,
                )
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return [self.value(item, inner) for inner in self.loops(loops, Scope(scope.module, scope))]
            case ast.DictComp(key, item, loops):
                inners = self.loops(loops, Scope(scope.module, scope))
                return self.standard.functions["dict"](
                    [(self.value(key, inner), self.value(item, inner)) for inner in inners]
                )
            case ast.Lambda():
                return Function(node, scope)
            case ast.NamedExpr(target, inner):
                self.assign(target, result := self.value(inner, scope), scope)
                return result
        return OPAQUE

    def variable(self, name: str, scope: Scope) -> Any:
        """What a name holds."""
        current: Scope | None = scope
        while current:
            if name == "__doc__" and current.owner:
                return self.world.doc(current.owner)
            if name in current.variables:
                value = current.variables[name]
                is_global = current.owner is not None and current.parent is None
                if is_global and not isinstance(value, Thing) and self.world.triggers.is_volatile(current.module, name):
                    return OPAQUE
                symbol = (
                    current.owner.found.members.get(name)
                    if current.owner and isinstance(current.owner.found, Symbol)
                    else None
                )
                # Not knowing a value does not stop its name from being given a docstring.
                return self.world.named(symbol) if value is OPAQUE and symbol else value
            current = current.parent
        return self.world.global_value(scope.module, name)

    def call_expression(self, node: ast.Call, scope: Scope) -> Any:
        """Evaluates the callee and the arguments of a call, and makes it."""
        if isinstance(node.func, ast.Name) and node.func.id == "globals":
            return self.world.contents(self.world.named(self.world.api.modules[scope.module].symbol))
        callee = self.value(node.func, scope)
        try:
            arguments = self.sequence(node.args, scope)
            # `format` goes on past an unknown `**table`, and leaves a hole for each field that it cannot fill.
            is_format = isinstance(node.func, ast.Attribute) and node.func.attr == "format"
            keywords = self.mapping(
                [(keyword.arg, keyword.arg is None, keyword.value) for keyword in node.keywords], scope, is_format
            )
            result = self.call(callee, arguments, keywords)
        except (Abort, *MISUSE):
            self._spoil_receiver(node, scope)
            raise
        if callee is OPAQUE:
            self._spoil_receiver(node, scope)
        return result

    def _spoil_receiver(self, node: ast.Call, scope: Scope) -> None:
        if isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Name | ast.Attribute):
            self.world.poison(self.value(node.func.value, scope))

    def _pieces(self, node: ast.JoinedStr, scope: Scope) -> Iterator[str]:
        source = self.source(scope)
        for index, part in enumerate(node.values):
            if isinstance(part, ast.FormattedValue):
                spec = self.value(part.format_spec, scope) if part.format_spec else ""
                yield shown(self.value(part.value, scope), chr(part.conversion) if part.conversion > 0 else None, spec)
            elif isinstance(part, ast.Constant):
                text = str(literal(source, part, str(part.value)))
                yield Str(text, lambda index=index: source.formatted_parts(node)[index])  # type: ignore[misc]

    def _boolean(self, is_or: bool, operands: list[ast.expr], scope: Scope) -> Any:
        is_unknown = False
        for operand in operands[:-1]:
            value = self.value(operand, scope)
            try:
                if self.standard.truth(value) == is_or:
                    if not is_unknown:
                        return value
                    return is_or if isinstance(value, bool) else OPAQUE
            except Abort:
                is_unknown = True
        last = self.value(operands[-1], scope)
        return last if not is_unknown or last is is_or else OPAQUE

    def compare(self, kind: ast.cmpop, left: Any, right: Any) -> Any:
        """The result of one comparison."""
        if isinstance(kind, ast.Is | ast.IsNot) or (isinstance(left, Thing) and isinstance(right, Thing)):
            is_vague = any(
                isinstance(operand, Named)
                and not isinstance(operand.found, Unknown)
                and operand.found.kind == "attribute"
                for operand in (left, right)
            )
            if (
                any(operand is OPAQUE or isinstance(operand, Unfollowed) for operand in (left, right))
                or is_vague
                or not isinstance(kind, ast.Is | ast.IsNot | ast.Eq | ast.NotEq)
            ):
                return OPAQUE
            return (left is right) == isinstance(kind, ast.Is | ast.Eq)
        operands = (left, list(right) if isinstance(right, dict) and isinstance(kind, ast.In | ast.NotIn) else right)
        self.spend(sum(len(operand) // 50 for operand in operands if isinstance(operand, list | tuple)))
        if not is_plain(operands) or any(isinstance(operand, str) and HOLE in operand for operand in operands):
            return OPAQUE
        return _COMPARISONS[type(kind)](*operands)

    def sequence(self, items: Sequence[ast.expr], scope: Scope) -> list[Any]:
        """The items of a list display, or the positional arguments of a call."""
        values: list[Any] = []
        for item in items:
            values += (
                items_of(self.value(item.value, scope)) if isinstance(item, ast.Starred) else [self.value(item, scope)]
            )
        self.spend(len(values) // 20)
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
        for item in items_of(self.value(loops[0].iter, scope)):
            self.spend(1)
            self.assign(loops[0].target, item, scope)
            if all(self.standard.truth(self.value(test, scope)) for test in loops[0].ifs):
                yield from self.loops(loops[1:], scope) if len(loops) > 1 else [scope]
