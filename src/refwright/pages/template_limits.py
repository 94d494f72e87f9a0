"""Counts the steps and sizes of a Jinja template, so that it ends the same way on every machine.

Jinja's sandbox keeps a template from reaching Python, but not from looping for hours or filling the memory. Here each
template is rewritten to pay for its work, and an operation that could make a huge value is measured before it runs.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.filters import FILTERS
from jinja2.runtime import Context, Macro
from jinja2.sandbox import SandboxedEnvironment, SandboxedFormatter
from jinja2.tests import test_in
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from refwright.source.lazy_regex import lazy_regex

MAX_STEPS = 500_000
MAX_SIZE = 1_000_000
"""Of the output and of any one value, in characters and items."""
_MAX_BITS = 4096
_ITEMS_PER_STEP = 25
_CHARACTERS_PER_STEP = 250

_PADDING = {"batch", "center", "ljust", "rjust", "round", "slice", "to_bytes", "zfill"}
"""The filters and methods whose result is about as large as a number that they are given."""
_REPEATING = {"expandtabs", "indent", "join", "tojson", "translate", "underline", "urlize", "wordwrap"}
"""Those that may repeat an argument for each part of their subject."""
_CHEAP = {"attr", "count", "d", "default", "first", "items", "last", "length"}
"""The filters that cost the same whatever the size of their subject."""
_PERCENT_FIELD = lazy_regex(r"%(?:\([^)]*\))?([-#+ \d.*]*)")


class BeyondLimit(Exception):
    """A template has gone too far. The message is the limit, such as ``500,000 steps``."""


@dataclass
class _Budget:
    steps: int


_budget: ContextVar[_Budget] = ContextVar("budget")


@contextmanager
def new_budget() -> Iterator[None]:
    """Allows :data:`MAX_STEPS` steps for all that a :class:`LimitedEnvironment` renders inside the block."""
    token = _budget.set(_Budget(MAX_STEPS))
    try:
        yield
    finally:
        _budget.reset(token)


def _spend(steps: int) -> None:
    budget = _budget.get()
    budget.steps -= steps
    if budget.steps < 0:
        raise BeyondLimit(f"{MAX_STEPS:,} steps")


def _allow(size: int, most: int = MAX_SIZE) -> None:
    if size > most:
        raise BeyondLimit(f"{MAX_SIZE:,} characters or items in its output or in one value")


def _allow_bits(bits: int) -> None:
    if bits > _MAX_BITS:
        raise BeyondLimit(f"{_MAX_BITS:,} bits in a number")


def _pay_for_length(value: object) -> None:
    """Pays for going through a value once, without looking into its items."""
    if isinstance(value, (str, bytes)):
        _spend(1 + len(value) // _CHARACTERS_PER_STEP)
    elif isinstance(value, (list, tuple, dict, set, range)):
        _spend(1 + len(value) // _ITEMS_PER_STEP)
    else:
        _spend(1)


def _measure(value: object) -> int:
    """Pays for a value and all that it holds, and returns its size."""
    size, pending = 0, [value]
    while pending:
        part = pending.pop()
        _pay_for_length(part)
        if isinstance(part, int):
            _allow_bits(part.bit_length())
        elif isinstance(part, (str, bytes, range)):
            size += len(part)
        elif isinstance(part, dict):
            pending += (part.keys(), part.values())
        elif isinstance(part, Namespace):
            pending.append(part._Namespace__attrs)  # Jinja offers no other way to list what a namespace holds.
        elif isinstance(part, (list, tuple, set, MappingView)):
            items: list[Any] = list(part)  # type: ignore[arg-type]
            size += len(items)
            if set(map(type, items)) == {str}:  # A list of names is the usual case, and is measured at once.
                size += sum(map(len, items))
            else:
                pending += items
        _allow(size)
    return size


def _largest_number(values: Iterable[object]) -> int:
    return max((abs(value) for value in values if isinstance(value, int)), default=0)


def _widths(specification: str) -> int:
    """The sum of the width and the precision in a format such as ``>10.3f``."""
    return sum(map(int, re.findall(r"\d+", specification)))


def _check_percent_format(form: str, values: object) -> None:
    listed = list(values) if isinstance(values, tuple) else [values]
    fields = _PERCENT_FIELD.findall(form)
    _allow(sum(_widths(field) + field.count("*") * _largest_number(listed) for field in fields))
    _allow(len(fields) * _measure(values), MAX_STEPS * _CHARACTERS_PER_STEP)


class _FormatCheck(SandboxedFormatter):
    """Tries ``str.format`` field by field, as only then are the widths known."""

    size = 0

    def format_field(self, value: Any, format_spec: str) -> Any:
        self.size += _measure(value) + _widths(format_spec)
        _allow(self.size)
        return super().format_field(value, format_spec)


def _check_growth(name: str, subject: Any, arguments: list[Any]) -> None:
    """Refuses a filter or method whose result would be too large to make at all."""
    sizes = [_measure(argument) for argument in arguments]
    if name in _PADDING:
        _allow(_largest_number(arguments))
    elif name in _REPEATING:
        # This estimate is far too high for most calls, so it only guards the memory. The result is measured anyway.
        _allow(_measure(subject) * max([_largest_number(arguments), *sizes]), MAX_STEPS * _CHARACTERS_PER_STEP)
    elif name == "replace" and len(arguments) > 1:
        _allow(str(subject).count(str(arguments[0])) * max(sizes))


def _listed(arguments: Iterable[Any]) -> list[Any]:
    """The arguments with each iterator made a list, which can be measured."""
    return [list(argument) if isinstance(argument, Iterator) else argument for argument in arguments]


def _limited(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """A filter that pays for its subject and its result."""
    first = 1 if hasattr(function, "jinja_pass_arg") else 0  # Jinja gives some filters its context first.

    @wraps(function)
    def limited(*arguments: Any, **keywords: Any) -> Any:
        given = _listed(arguments) if name in _REPEATING else list(arguments)
        subject, *rest = given[first:]
        _measure(subject)
        _check_growth(name, subject, [*rest, *keywords.values()])
        if name == "format":
            _check_percent_format(str(subject), keywords or tuple(rest))
        result = function(*given, **keywords)
        _measure(result)
        return result

    return function if name in _CHEAP else limited


# The rewritten templates call these three. They take the context only so that Jinja never calls them while compiling.


@pass_context
def _steps_filter(_: Context, steps: int) -> None:
    _spend(steps)


@pass_context
def _length_filter(_: Context, value: object) -> object:
    _pay_for_length(value)
    return value


@pass_context
def _size_filter(_: Context, value: object) -> object:
    _measure(value)
    return value


_OWN_FILTERS = {"_steps": _steps_filter, "_length": _length_filter, "_size": _size_filter}
_FILTERS = {name: _limited(name, function) for name, function in FILTERS.items()}
_IN_TEST = _limited("in", test_in)


def _through(name: str, value: nodes.Expr) -> nodes.Expr:
    """The expression ``value | name``."""
    return nodes.Filter(value, name, [], [], None, None, lineno=value.lineno)  # Nodes take their fields by place only.


class _Metering(NodeTransformer):
    """Rewrites a template so that it pays for each body that it enters, and for each value that it makes or writes."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        is_repeatable = isinstance(node, (nodes.Template, nodes.For, nodes.Macro, nodes.CallBlock, nodes.Block))
        steps = _cost(node) if is_repeatable else 0
        super().generic_visit(node)
        match node:
            case nodes.For() if node.test:
                node.test = _through("_length", node.test)  # type: ignore[arg-type]
            case nodes.Output() | nodes.Concat():
                node.nodes = [
                    part if isinstance(part, nodes.TemplateData) else _through("_size", part) for part in node.nodes
                ]
            case nodes.Compare() | nodes.Operand():
                node.expr = _through("_length", node.expr)
            case nodes.Getitem(arg=nodes.Slice()):
                return _through("_length", node)
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load"):
                return _through("_size", node)
        if steps:
            payment = _through("_steps", nodes.Const(steps, lineno=node.lineno))
            node.body.insert(0, nodes.ExprStmt(payment, lineno=node.lineno))  # type: ignore[attr-defined]
        return node


def _cost(node: nodes.Node) -> int:
    """The steps for running a body once: one for each node in it, and some for its fixed text."""
    characters = sum(len(text.data) for text in node.find_all(nodes.TemplateData))
    return 1 + sum(1 for _ in node.find_all(nodes.Node)) + characters // _CHARACTERS_PER_STEP


class LimitedEnvironment(SandboxedEnvironment):
    """Jinja's sandbox, which raises :class:`BeyondLimit`. It renders only inside :func:`new_budget`."""

    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def __init__(self, filters: Mapping[str, Callable[..., Any]], **options: Any) -> None:
        # The optimiser would run filters while compiling, so a cached template would cost less than a new one.
        super().__init__(optimized=False, **options)
        self.filters = _FILTERS | {name: _limited(name, function) for name, function in filters.items()} | _OWN_FILTERS
        self.tests["in"] = _IN_TEST
        del self.globals["lipsum"]  # Its text is random, and as long as it is asked to be.

    def compile(self, source: Any, name: str | None = None, filename: str | None = None, *args: Any, **kw: Any) -> Any:
        """Compiles a template together with its payments."""
        tree = _Metering().visit(self.parse(source, name, filename))
        return super().compile(tree.set_environment(self), name, filename, *args, **kw)

    def concat(self, pieces: Iterable[str]) -> str:
        """Joins the output of a template, a block or a macro, and stops as soon as it is too long."""
        kept, size = [], 0
        for piece in pieces:
            size += len(piece)
            _allow(size)
            kept.append(piece)
        _spend(size // _CHARACTERS_PER_STEP)
        return "".join(kept)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Measures what an operator would make, before it does."""
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            _allow_bits((abs(left).bit_length() - 1) * right)
        elif operator == "*" and isinstance(left, Sized) != isinstance(right, Sized):
            _allow((_measure(left) + _measure(right)) * _largest_number([left, right]))
        elif operator == "%" and isinstance(left, str):
            _check_percent_format(left, right)
        result = super().call_binop(context, operator, left, right)
        _measure(result)
        return result

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Measures the arguments and the result of a function or method. A macro pays in its own body."""
        if isinstance(function, Macro):
            return super().call(context, function, *arguments, **keywords)
        name = getattr(function, "__name__", "")
        subject = getattr(getattr(function, "__wrapped__", function), "__self__", None)
        given = _listed(arguments) if name in _REPEATING else list(arguments)
        named = {key: value for key, value in keywords.items() if key not in ("_loop_vars", "_block_vars")}
        _pay_for_length(subject)
        _check_growth(name, subject, [*given, *named.values()])
        if isinstance(subject, str) and name == "format":
            _FormatCheck(self).vformat(subject, given, named)
        elif isinstance(subject, str) and name == "format_map" and given:
            _FormatCheck(self).vformat(subject, (), given[0])
        result = super().call(context, function, *given, **keywords)
        _measure(result)
        return result
