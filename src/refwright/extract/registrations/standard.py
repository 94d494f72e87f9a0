"""The operators, functions and methods of the language and its library that the evaluator knows."""

import operator
import re
from collections.abc import Callable
from typing import Any

from refwright.extract.registrations.pieces import written
from refwright.extract.registrations.values import (
    HOLE,
    MAX_LENGTH,
    Beyond,
    Call,
    Unknown,
    Value,
    as_text,
    concatenated,
    replaced,
)
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ARITHMETIC |= {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt}
_ARITHMETIC |= {"<=": operator.le, ">=": operator.ge}
_INTEGER = lazy_regex(r"(std::)?(u?int\d*(_t)?|long|size_t|short|unsigned)")
_SAME = lazy_regex(r"\w+_cast|move|forward|string|string_view|function|c?ref|float|double|u?int\d*(_t)?|size_t")
_CONTAINERS = ("array", "initializer_list", "set", "unordered_set", "vector")
_LARGEST = 2**63


def number(text: str) -> Value:
    """The value of a numeric literal."""
    text = text.replace("'", "").lower()[:100]
    try:
        is_integer = text.startswith("0x") or not re.search("[.e]", text)
        if not is_integer:
            return float(text.rstrip("fl"))
        value = int(text.rstrip("ul"), 8 if re.fullmatch(r"0\d+", text) else 0)
    except ValueError:
        return Unknown()
    return value if value < _LARGEST else Unknown()


def binary(sign: str, left: Value, right: Value, position: Position) -> Value:
    """The result of an operator that evaluates both sides."""
    if sign in ("+", "<<") and (isinstance(left, Text) or (sign == "+" and isinstance(right, Text))):
        return concatenated([as_text(left, position), as_text(right, position)])
    if sign in ("==", "!=") and not isinstance(left, Unknown) and not isinstance(right, Unknown):
        if left is None or right is None:
            return (left is right) == (sign == "==")
        if isinstance(left, Text) and isinstance(right, Text) and HOLE not in left.value + right.value:
            return (left.value == right.value) == (sign == "==")
    if sign in _ARITHMETIC and isinstance(left, (int, float)) and isinstance(right, (int, float)):
        result: int | float = _ARITHMETIC[sign](left, right)
        return result if abs(result) < _LARGEST else Unknown()
    return Unknown()


def function(call: Call) -> Value:
    """The result of a function or constructor. None if it is not one of those that are known."""
    name, count = call.name, len(call.arguments)
    if name in ("ReplaceAll", "replace_all", "replaceAll") and count == 3:
        text, old = call.text(0), call.text(1).value
        return _store(call, 0, Unknown() if HOLE in old else replaced(text, old, call.text(2)))
    if name in ("MakeString", "StrCat", "str", "to_string") and count:
        return concatenated([call.text(index) for index in range(count)])
    if name == "strcmp" and count == 2:
        is_different = binary("!=", call.value(0), call.value(1), call.position)
        return int(is_different) if isinstance(is_different, bool) else Unknown()
    if name in _CONTAINERS:
        first = call.value(0) if count else []
        return [*first] if isinstance(first, list) else Unknown()
    if not _SAME.fullmatch(name) or count > 1:
        return None
    if count:
        value = call.value(0)
    elif "string" in name:
        value = Text.derived("", call.position)
    else:
        value = 0
    value = value[0] if isinstance(value, list) and len(value) == 1 and not name.endswith(("_cast", "move")) else value
    target = written(call.types[0]) if call.types else name
    if isinstance(value, (int, float)) and abs(value) < _LARGEST:
        if target in ("float", "double"):
            return float(value)
        return int(value) if _INTEGER.fullmatch(target) else value
    return Unknown() if value is None else value


def method(receiver: Value, call: Call) -> tuple[Value, Value]:
    """The result of a method of a string or list, and what the receiver is afterwards."""
    name, count = call.name, len(call.arguments)
    if name in ("c_str", "data", "str", "begin", "end", "cbegin", "cend", "reserve"):
        return receiver, receiver
    content = receiver.value if isinstance(receiver, Text) and HOLE not in receiver.value else receiver
    if name in ("empty", "size", "length"):
        if not isinstance(content, (str, list)):
            return Unknown(), receiver
        return (not content if name == "empty" else len(content)), receiver
    if name in ("at", "back", "compare", "find", "front", "substr"):
        return Unknown(), receiver
    changed: Value = Unknown()
    if isinstance(receiver, Text) and name == "append" and count == 1:
        changed = concatenated([receiver, call.text(0)])
    elif isinstance(receiver, list) and name in ("push_back", "emplace_back") and count == 1:
        changed = [*receiver, call.value(0)]
    elif isinstance(receiver, list) and name == "insert" and call.written(0).endswith("end()"):
        changed = [*receiver, *more] if isinstance(more := call.value(1), list) else changed
    if isinstance(changed, list) and len(changed) > MAX_LENGTH // 100:
        raise Beyond(f"a list of {MAX_LENGTH // 100:,} items")
    return changed, changed


def _store(call: Call, index: int, value: Value) -> Value:
    """Stores a result in the variable that an argument names, as ``ReplaceAll`` may work in place, and returns it."""
    if (name := call.written(index).lstrip("&")) in call.frame.names:
        call.frame.names[name] = value
    return value
