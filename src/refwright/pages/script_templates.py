"""Renders the Jinja that a ``conf.py`` would render. Names in the template lead back into the evaluator.

Where a test is unknown neither branch is shown, and an unknown value is shown as an ellipsis.
"""

from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Any

from jinja2 import FunctionLoader, TemplateSyntaxError, nodes, pass_context
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer

from refwright.evaluate.data import items_of
from refwright.evaluate.scripts.interpreter import Interpreter
from refwright.evaluate.scripts.operations import is_unknown
from refwright.evaluate.scripts.partly_known import Rest, has_holes, is_incomplete
from refwright.evaluate.strings import Str, is_small, text_of
from refwright.evaluate.values import OPAQUE, Abort, Exhausted
from refwright.pages.template_limits import BeyondLimit, LimitedEnvironment, new_budget
from refwright.source.causes import Cause
from refwright.source.text import Position, Text

_UNKNOWN = "…"
_SYNTAX_OPTIONS = {
    *("block_end_string", "block_start_string", "comment_end_string", "comment_start_string"),
    *("keep_trailing_newline", "lstrip_blocks", "trim_blocks", "variable_end_string", "variable_start_string"),
}
_MOST_COMPARED_LINES = 5_000


def render(interpreter: Interpreter, text: str, values: Mapping[str, Any], options: dict[str, Any]) -> Any:
    """The output of a template. If it fails, that is a loss and the result is unknown."""
    source = text_of(text, interpreter.losses.place)
    file, bridge = source.position(0).file, _Bridge(interpreter)
    try:
        filters = {str(name): bridge.wrap(function) for name, function in options.get("filters", {}).items()}
        syntax = {name: value for name, value in options.items() if name in _SYNTAX_OPTIONS}
        if load := options.get("load"):
            syntax["loader"] = FunctionLoader(lambda name: str(load(name)))
        jinja = _Environment({name: _plain_function(call) for name, call in filters.items()}, **syntax)
        jinja.filters |= bridge.filters()
        variables = {str(name): bridge.wrap(value) for name, value in {**options.get("globals", {}), **values}.items()}
        if is_incomplete(values):  # Any name that the template uses may be among those that are not known.
            used = (node.name for node in jinja.parse(str(text)).find_all(nodes.Name) if node.name not in jinja.globals)
            variables = dict.fromkeys(used, bridge.wrap(OPAQUE)) | variables
        with new_budget():
            output = jinja.from_string(str(text)).render(variables)
    except (BeyondLimit, Exhausted) as error:
        raise Exhausted from error
    except Exception as error:  # A template can raise anything.
        line = error.lineno if isinstance(error, TemplateSyntaxError) else bridge.line
        cause = error.args[0] if error.args else type(error).__name__
        interpreter.losses.add(
            Cause.UNRENDERED_PAGE, file, f"this template cannot be rendered: {cause}", _at_line(source, line)
        )
        return OPAQUE
    if bridge.unknown_lines:
        more = len(bridge.unknown_lines) - 1
        message = "this part of the template cannot be worked out, and is left out"
        message += f"; so are {more} more" if more else ""
        interpreter.losses.add(Cause.UNRENDERED_PAGE, file, message, _at_line(source, min(bridge.unknown_lines)))
    return Str(output, lambda: _placed(output, source))


class _Bridge:
    """Converts values in both directions, and notes where unknown ones are used."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.has_met_unknown = False
        self.unknown_lines: set[int] = set()
        self.line = 1

    def wrap(self, value: Any) -> Any:
        """An evaluator's value as the template gets it."""
        value = self.interpreter.world.trusted(value)
        if value is None or isinstance(value, (int, float)):
            return value
        if isinstance(value, (str, PurePosixPath)):
            return _Value(self, OPAQUE) if has_holes(str(value)) else self._text(value)
        if not isinstance(value, (list, tuple, dict)):
            return _Value(self, value)
        if not is_small(value):
            raise Exhausted
        self.has_met_unknown |= is_incomplete(value)
        if isinstance(value, dict):
            return {self.wrap(key): self.wrap(item) for key, item in value.items() if not isinstance(key, Rest)}
        items = [self.wrap(item) for item in value if not isinstance(item, Rest)]
        return tuple(items) if isinstance(value, tuple) else items

    def unwrap(self, value: Any) -> Any:
        """A template's value as the evaluator gets it."""
        if isinstance(value, _Value):
            return value.value
        if isinstance(value, dict):
            return {key: self.unwrap(item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            items = [self.unwrap(item) for item in value]
            return items if isinstance(value, list) else tuple(items)
        return value if value is None or isinstance(value, (str, int, float)) else OPAQUE

    def attempt(self, work: Callable[[], Any], otherwise: Any) -> Any:
        """The result of asking the evaluator, or ``otherwise`` if it does not know."""
        try:
            return work()
        except Abort:
            self.has_met_unknown = True
            return otherwise

    def filters(self) -> dict[str, Callable[..., Any]]:
        """The filters that :class:`_Marking` puts in. They take the context so that none runs while compiling."""

        @pass_context
        def begin(_: Context, line: int) -> None:
            self.line, self.has_met_unknown = line, False

        @pass_context
        def seen(_: Context, __: None, value: Any) -> Any:
            if self.has_met_unknown or (isinstance(value, _Value) and is_unknown(value.value)):
                self.unknown_lines.add(self.line)
            return value

        @pass_context
        def verdict(_: Context, __: None, test: Any) -> bool | None:
            holds = bool(test)
            if self.has_met_unknown:
                self.unknown_lines.add(self.line)
                return None
            return holds

        return {"_begin": begin, "_seen": seen, "_verdict": verdict}

    def _text(self, value: str | PurePosixPath) -> Any:
        return str(value) if isinstance(value, str) else _Value(self, value)


class _Value:
    """A module, class or function of the project, or something unknown."""

    def __init__(self, bridge: _Bridge, value: Any) -> None:
        self._bridge, self.value = bridge, value

    def attribute(self, name: str) -> Any:
        interpreter = self._bridge.interpreter
        return self._bridge.wrap(self._bridge.attempt(lambda: interpreter.attribute(self.value, name), OPAQUE))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        bridge = self._bridge
        given, named = bridge.unwrap(list(arguments)), bridge.unwrap(keywords)
        return bridge.wrap(bridge.attempt(lambda: bridge.interpreter.call(self.value, given, named), OPAQUE))

    def __bool__(self) -> bool:
        return bool(self._bridge.attempt(lambda: self._bridge.interpreter.standard.truth(self.value), False))

    def __iter__(self) -> Iterator[Any]:
        yield from self._bridge.wrap(self._bridge.attempt(lambda: items_of(self.value), []))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __eq__(self, other: object) -> bool:
        self._bridge.has_met_unknown |= is_unknown(self.value)
        return isinstance(other, _Value) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)

    def __repr__(self) -> str:
        if isinstance(self.value, PurePosixPath):
            return str(self.value)
        self._bridge.has_met_unknown = True
        return _UNKNOWN


class _Environment(LimitedEnvironment):
    def parse(self, source: str, name: str | None = None, filename: str | None = None) -> nodes.Template:
        tree = _Marking().visit(super().parse(source, name, filename))
        return tree.set_environment(self)  # type: ignore[no-any-return]

    def getattr(self, obj: Any, attribute: str) -> Any:
        return obj.attribute(attribute) if isinstance(obj, _Value) else super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return obj.attribute(str(argument)) if isinstance(obj, _Value) else super().getitem(obj, argument)


class _Marking(NodeTransformer):
    """Rewrites a template so that each test, loop and output says whether it has met something unknown."""

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        node.nodes = [part if isinstance(part, nodes.TemplateData) else _marked("_seen", part) for part in node.nodes]
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _marked("_seen", node.iter)
        return node

    def visit_If(self, node: nodes.If) -> list[nodes.Node]:
        if node.elif_:
            following, *others = node.elif_
            node.else_ = [nodes.If(following.test, following.body, others, node.else_, lineno=following.lineno)]
            node.elif_ = []
        is_inline = not any("\n" in text.data for text in node.find_all(nodes.TemplateData))
        self.generic_visit(node)
        line = node.lineno
        decide = nodes.Assign(nodes.Name("_holds", "store"), _marked("_verdict", node.test))
        node.test = nodes.Name("_holds", "load", lineno=line)
        is_undecided = nodes.Compare(nodes.Name("_holds", "load"), [nodes.Operand("eq", nodes.Const(None))])
        instead = [nodes.Output([nodes.TemplateData(_UNKNOWN)])] if is_inline else []
        return [decide.set_lineno(line), nodes.If(is_undecided, instead, [], [node]).set_lineno(line)]


def _marked(name: str, value: nodes.Node) -> nodes.Expr:
    """The expression ``line | _begin | name(value)``."""
    begin = _filter(nodes.Const(value.lineno), "_begin")
    marked = _filter(begin, name, value)
    marked.set_lineno(value.lineno)
    return marked


def _filter(subject: nodes.Node, name: str, *arguments: nodes.Node) -> nodes.Filter:
    """Jinja's nodes take no keywords. The last three fields are those of the other kinds of argument."""
    return nodes.Filter(subject, name, list(arguments), [], None, None)


def _plain_function(call: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **keywords: call(*arguments, **keywords)


def _at_line(source: Text, line: int) -> Position:
    return source.position(sum(map(len, source.value.splitlines(keepends=True)[: line - 1])))


def _placed(output: str, source: Text) -> Text:
    """Lines that the template has as they are keep their places. The others are placed at what made them."""
    old, new = source.value.splitlines(keepends=True), output.splitlines(keepends=True)
    if not new or max(len(old), len(new)) > _MOST_COMPARED_LINES:
        return Text.derived(output, source.position(0))
    starts = [0, *accumulate(map(len, old))]
    parts = []
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal":
            parts.append(source.slice(starts[old_start], starts[old_end]))
        else:
            parts.append(Text.derived("".join(new[new_start:new_end]), source.position(starts[old_start])))
    return Text.join(parts)
