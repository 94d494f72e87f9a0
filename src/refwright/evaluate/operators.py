"""The layer of the evaluator that applies arithmetic, string and comparison operators to values."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from refwright.evaluate.data import is_key
from refwright.evaluate.objects import Objects
from refwright.evaluate.strings import HOLE, SCALARS, concatenate, is_plain, percent, percent_keys
from refwright.evaluate.type_names import union
from refwright.evaluate.values import (
    ABSENT,
    LONGEST_SEQUENCE,
    LONGEST_STRING,
    OPAQUE,
    Exhausted,
    Instance,
    Named,
    Printed,
    Raised,
    SetValue,
    StandIn,
    Thing,
    is_vague,
    outside_name,
)

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitOr: operator.or_,
}
_SET_OPERATORS = {ast.BitOr: "union", ast.Sub: "difference", ast.BitAnd: "intersection"}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_LARGEST_NUMBER = 10**18


class Operators(Objects):
    """Each result is the true one, or is opaque."""

    def binary(self, kind: ast.operator, left: Any, right: Any) -> Any:
        """The result of an arithmetic or string operator."""
        if isinstance(left, str) and isinstance(kind, ast.Mod):
            return self._percent(left, right)
        if isinstance(kind, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
            parts = [operand if isinstance(operand, str) else HOLE for operand in (left, right)]
            self.spend(sum(map(len, parts)) // 2000)
            return concatenate(parts)
        if isinstance(left, SetValue) and type(kind) in _SET_OPERATORS:
            return self.standard.method(left, _SET_OPERATORS[type(kind)])(right)
        if isinstance(kind, ast.BitOr) and isinstance(left, (Named, Printed)):
            return union(left, right)
        if isinstance(kind, ast.Mult):
            sizes = [
                len(operand) if isinstance(operand, (str, list, tuple)) else abs(operand) for operand in (left, right)
            ]
            if sizes[0] * sizes[1] > LONGEST_STRING:
                raise Exhausted
        result = _ARITHMETIC[type(kind)](left, right)
        if isinstance(result, int):
            if abs(result) > _LARGEST_NUMBER:
                raise Exhausted
        elif isinstance(result, (list, tuple, dict, str)):
            self.spend(len(result) // 20)
            if len(result) > LONGEST_SEQUENCE and isinstance(result, (list, tuple)):
                raise Exhausted
        return result

    def compare(self, kind: ast.cmpop, left: Any, right: Any) -> Any:
        """The result of one comparison."""
        if type(left) is int and type(right) is int and type(kind) in _COMPARISONS:
            return _COMPARISONS[type(kind)](left, right)
        if isinstance(kind, (ast.In, ast.NotIn)):
            is_in = self._is_in(left, right)
            return is_in if is_in is OPAQUE else is_in == isinstance(kind, ast.In)
        if isinstance(kind, (ast.Is, ast.IsNot)) or isinstance(left, Thing) or isinstance(right, Thing):
            is_same = self._is_same(left, right, is_identity=isinstance(kind, (ast.Is, ast.IsNot)))
            is_known = is_same is not OPAQUE and isinstance(kind, (ast.Is, ast.IsNot, ast.Eq, ast.NotEq))
            return is_same == isinstance(kind, (ast.Is, ast.Eq)) if is_known else OPAQUE
        is_ordering_sets = isinstance(left, SetValue) and not isinstance(kind, (ast.Eq, ast.NotEq))
        if is_ordering_sets or not (self._is_comparable(left) and self._is_comparable(right)):
            return OPAQUE
        return _COMPARISONS[type(kind)](left, right)

    def _percent(self, template: str, values: Any) -> str:
        self.spend(len(template) // 200)
        if isinstance(values, Instance) and (keys := percent_keys(template)):
            values = {key: self._item_or_opaque(values, key) for key in dict.fromkeys(keys)}
        return percent(template, values, self.show)

    def _item_or_opaque(self, table: Instance, key: str) -> Any:
        try:
            return self.item(table, key)
        except Raised:
            return OPAQUE  # The code works where it is run, so something that was not followed supplies it.

    def _is_same(self, left: Any, right: Any, *, is_identity: bool) -> Any:
        # What another library names is some object. It is not None, and it is none of the project's.
        if any(is_vague(operand) and not outside_name(operand) for operand in (left, right)):
            return OPAQUE
        if left is right or is_identity:
            return left is right
        if not (isinstance(left, Thing) and isinstance(right, Thing)) and (is_vague(left) or is_vague(right)):
            return OPAQUE
        # Two objects of these kinds may be equal though they are not the same.
        return OPAQUE if any(isinstance(operand, (Instance, Printed, StandIn)) for operand in (left, right)) else False

    def _is_in(self, item: Any, container: Any) -> Any:
        if isinstance(container, Instance):
            answer = self.special(container, "__contains__", item)
            return self._is_in(item, self.items(container)) if answer is ABSENT else self.standard.truth(answer)
        if isinstance(container, dict) and is_key(item):
            self.spend(len(container) // 50)
            return item in container or self._lacks(container)
        if isinstance(container, str) and isinstance(item, str) and HOLE not in item and item in container:
            return True
        if isinstance(container, (list, tuple)) and isinstance(item, Thing) and is_key(item):
            return item in container or self._lacks(container)
        if not isinstance(container, (str, list, tuple)):
            return OPAQUE
        return item in container if self._is_comparable(item) and self._is_comparable(container) else OPAQUE

    def _lacks(self, keys: Any) -> Any:
        """False, if none of some keys could be the one that was not found among them."""
        return False if all(map(is_key, keys)) else OPAQUE

    def _is_comparable(self, value: Any) -> bool:
        if isinstance(value, SCALARS):
            return not isinstance(value, str) or HOLE not in value
        if isinstance(value, (list, tuple)):
            self.spend(len(value) // 50)
            if any(isinstance(item, str) and HOLE in item for item in value):
                return False
        return is_plain(value)
