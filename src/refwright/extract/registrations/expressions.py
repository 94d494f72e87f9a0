"""Evaluates expressions straight from their tokens. Whatever is not understood is unknown."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise

from refwright.extract.cpp.tokens import Token, is_word, split
from refwright.extract.registrations import standard
from refwright.extract.registrations.names import Names, Path
from refwright.extract.registrations.pieces import Block, Tokens, groups, is_string, string_of
from refwright.extract.registrations.sources import Sources
from refwright.extract.registrations.values import (
    Beyond,
    Builder,
    Call,
    Frame,
    Function,
    Overloads,
    Unknown,
    Value,
    concatenated,
    truth,
)
from refwright.source.text import Text

MAX_STEPS = 500_000
"""The most tokens to evaluate for one top-level statement. ONNX's largest takes under a fiftieth of this."""
MAX_DEPTH = 100
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", ">", "<=", ">="), ("<<",), ("+", "-"), ("*", "/", "%", "|", "&", "^"))
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "|=")
_SIGNS = {"?", *_ASSIGNMENTS, *(sign for level in _LEVELS for sign in level)}
Groups = Sequence[Tokens]


class Expressions(ABC):
    """The layer of the evaluator that handles expressions. A subclass supplies statements and function calls.

    Args:
        sources: The files.
        known: Gives the result of a function that a dialect knows, and None for any other.
    """

    def __init__(self, sources: Sources, known: Callable[[Call], Value]) -> None:
        self.names = Names(sources, self.evaluate)
        self._known = known
        self.steps = 0
        self._depth = 0

    @abstractmethod
    def apply(self, function: Value, arguments: list[Value], caller: Call | None = None) -> Value:
        """Calls a function."""

    @abstractmethod
    def forget(self, tokens: Tokens, frame: Frame) -> Value:
        """Marks as unknown everything that some skipped code may change."""

    def evaluate(self, tokens: Tokens, frame: Frame) -> Value:
        """The value of an expression.

        Raises:
            Beyond: If it takes too many steps or levels.
        """
        self.steps += len(tokens) + 1
        if self.steps > MAX_STEPS or self._depth > MAX_DEPTH:
            raise Beyond(f"{MAX_STEPS:,} steps or {MAX_DEPTH} levels")
        value = self._value(tokens, frame)
        # Whatever is done with a value next may take time and memory in proportion to its size.
        if isinstance(value, Text):
            self.steps += len(value.segments) // 4 + len(value.value) // 500
        elif isinstance(value, list):
            self.steps += len(value) // 50
        return value

    def _value(self, tokens: Tokens, frame: Frame) -> Value:
        if tokens and is_string(tokens[0].text) and all(is_string(token.text) for token in tokens):
            return concatenated(list(map(string_of, tokens))) if len(tokens) > 1 else string_of(tokens[0])
        if len(tokens) == 1 and tokens[0].text in frame.names:
            return frame.names[tokens[0].text]
        self._depth += 1
        try:
            return self._expression(groups(tokens), frame) if tokens else Unknown()
        finally:
            self._depth -= 1

    def _expression(self, parts: Groups, frame: Frame) -> Value:
        signs = _signs(parts)
        first = next((at for at, sign in signs.items() if sign in ("?", *_ASSIGNMENTS)), None)
        if first is not None and signs[first] == "?":
            return self._choice(parts, first, frame)
        if first is not None:
            return self._assignment(parts[:first], parts[first][0], _flat(parts[first + 1 :]), frame)
        for level in _LEVELS if signs else ():
            if cuts := [at for at, sign in signs.items() if sign in level]:
                value = self.evaluate(_flat(parts[: cuts[0]]), frame)
                for start, end in pairwise([*cuts, len(parts)]):
                    width = 2 if signs[start] == ">=" else 1  # `>=` comes as two tokens.
                    right = _flat(parts[start + width : end])
                    value = self._binary(signs[start], value, right, parts[start][0], frame)
                    self.steps += len(value.segments) // 4 if isinstance(value, Text) else 0
                if level == ("<<",) and parts[0][0].text in frame.names:
                    frame.names[parts[0][0].text] = value
                return value
        return self._unary(parts, frame)

    def _choice(self, parts: Groups, mark: int, frame: Frame) -> Value:
        depth = 0
        for at in range(mark, len(parts)):
            if parts[at][0].text == "?":
                depth += 1
            elif parts[at][0].text == ":":
                depth -= 1
            if not depth and (holds := truth(self.evaluate(_flat(parts[:mark]), frame))) is not None:
                return self.evaluate(_flat(parts[mark + 1 : at] if holds else parts[at + 1 :]), frame)
            if not depth:
                break
        return self.forget(_flat(parts), frame)

    def _binary(self, sign: str, left: Value, right: Tokens, place: Token, frame: Frame) -> Value:
        if sign not in ("&&", "||"):
            return standard.binary(sign, left, self.evaluate(right, frame), place.position)
        deciding = sign == "||"
        if truth(left) is deciding or (other := truth(self.evaluate(right, frame))) is deciding:
            return deciding
        return Unknown() if truth(left) is None or other is None else not deciding

    def _assignment(self, target: Groups, sign: Token, code: Tokens, frame: Frame) -> Value:
        name = target[0][0].text
        if len(target) > 1 or name not in frame.names:
            if isinstance(builder := self.evaluate(_flat(target), frame), Builder):
                return builder.method(self._call("=", sign, (), [code], frame))
            return self.forget([*_flat(target), sign], frame)
        value = self.evaluate(code, frame)
        frame.names[name] = (
            value if sign.text == "=" else standard.binary(sign.text[0], frame.names[name], value, sign.position)
        )
        return frame.names[name]

    def _unary(self, parts: Groups, frame: Frame) -> Value:
        first, last = parts[0][0], parts[-1][0]
        if len(parts) == 2 and (step := next((token for token in (first, last) if token.text in ("++", "--")), None)):
            name = (last if step is first else first).text
            frame.names[name] = standard.binary(step.text[0], frame.names.get(name, Unknown()), 1, step.position)
            return Unknown()
        is_cast = first.text == "(" and len(parts) > 1 and parts[1][0].text not in (".", "->", "(", "[")
        if first.text not in ("!", "-", "+", "&", "*", "typename", "new") and not is_cast:
            return self._chain(parts, frame)
        value = self.evaluate(_flat(parts[1:]), frame)
        if first.text == "!":
            return Unknown() if truth(value) is None else not truth(value)
        return standard.binary("-", 0, value, first.position) if first.text == "-" else value

    def _chain(self, parts: Groups, frame: Frame) -> Value:
        value, at = self._primary(parts, frame)
        variable = parts[0][0].text if at == 1 and parts[0][0].text in frame.names else ""
        while at < len(parts):
            token = parts[at][0]
            if token.text == "(":
                call = self._call("", token, (), split(parts[at][1:-1]), frame)
                value, at = self._invoke(value, call), at + 1
                continue
            path, end = _path(parts, at + 1) if token.text in (".", "->") else ((), at)
            if not path or end == len(parts) or parts[end][0].text != "(":
                return self.forget(_flat(parts[at:]), frame)
            call = self._call(path[-1][0], parts[at + 1][0], path[-1][1], split(parts[end][1:-1]), frame)
            if isinstance(value, Builder):
                value = value.method(call)
            elif isinstance(value, (Text, list)):
                value, after = standard.method(value, call)
                if variable:
                    frame.names[variable] = after
            else:
                value = self._invoke(Unknown(), call)
            at = end + 1
        return value

    def _primary(self, parts: Groups, frame: Frame) -> tuple[Value, int]:
        """The value that a chain starts from, and how many parts it takes."""
        text = parts[0][0].text
        if is_string(text):
            count = next((at for at, part in enumerate(parts) if not is_string(part[0].text)), len(parts))
            return concatenated([string_of(part[0]) for part in parts[:count]]), count
        if isinstance(text, Block):
            return [self.evaluate(item, frame) for item in split(text.tokens) if item], 1
        if text == "(":
            return self.evaluate(parts[0][1:-1], frame), 1
        if text == "[":
            return _lambda(parts, frame)
        if text[0].isdigit() or text[0] == ".":
            return standard.number(text), 1
        path, at = _path(parts, 0)
        if not path:
            return Unknown(), 1
        opening = parts[at][0].text if at < len(parts) else ""
        if opening != "(" and not isinstance(opening, Block):
            return self.names.lookup(path, frame), at
        arguments = split(parts[at][1:-1]) if opening == "(" else [parts[at]]
        call = self._call(path[-1][0], parts[0][0], path[-1][1], arguments, frame)
        if at + 1 < len(parts) and isinstance(body := parts[at + 1][0].text, Block):
            call.body, at = body.tokens, at + 1
        return self._result(path, call), at + 1

    def _result(self, path: Path, call: Call) -> Value:
        if call.name not in call.frame.names:
            for known in (self._known, standard.function):
                if (value := known(call)) is not None:
                    return value
        return self._invoke(self.names.lookup(path, call.frame), call)

    def _invoke(self, function: Value, call: Call) -> Value:
        if isinstance(function, (Function, Overloads)):
            return self.apply(function, [call.value(index) for index in range(len(call.arguments))], call)
        for argument in call.arguments:
            self.forget(argument, call.frame)
        return Unknown()

    def _call(self, name: str, token: Token, types: Groups, arguments: Groups, frame: Frame) -> Call:
        return Call(
            name, token, types=types, arguments=arguments, frame=frame, evaluate=self.evaluate, apply=self.apply
        )


def _flat(parts: Groups) -> Tokens:
    return [token for part in parts for token in part]


def _signs(parts: Groups) -> dict[int, str]:
    """The operators that stand between two operands, by their index."""
    signs: dict[int, str] = {}
    is_head = parts[0][0].text == "["  # Of a lambda, where `&` and `*` belong to types.
    for at, part in enumerate(parts):
        text = part[0].text
        is_head = is_head and not isinstance(text, Block)
        if at and len(part) == 1 and text in _SIGNS and not is_head:
            if text == "=" and signs.get(at - 1) == ">":
                signs[at - 1] = ">="
            elif parts[at - 1][-1].text not in _SIGNS or len(parts[at - 1]) > 1:
                signs[at] = text
    return signs


def _path(parts: Groups, at: int) -> tuple[Path, int]:
    """The qualified name at an index, and the index after it."""
    path: list[tuple[str, Groups]] = []
    while at < len(parts):
        text = parts[at][0].text
        if is_word(text) and text != "template" and (not path or parts[at - 1][0].text in ("::", "template")):
            path.append((text, ()))
        elif text == "<" and path and len(parts[at]) > 1:
            path[-1] = path[-1][0], split(parts[at][1:-1])
        elif text not in ("::", "template"):
            break
        at += 1
    return path, at


def _lambda(parts: Groups, frame: Frame) -> tuple[Value, int]:
    for at, part in enumerate(parts):
        if isinstance(body := part[0].text, Block):
            listed = next((group[1:-1] for group in parts[1:at] if group[0].text == "("), ())
            arrow = next((index for index in range(at) if parts[index][0].text == "->"), at)
            is_shared = any(token.text == "&" for token in parts[0])
            inside = Frame(frame.unit, frame.names if is_shared else dict(frame.names), frame.owner)
            return Function(split(listed), body.tokens, inside, _flat(parts[arrow + 1 : at])), at + 1
    return Unknown(), len(parts)
