"""Runs statements and calls functions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from refwright.extract.cpp.tokens import Token, find, is_word, split
from refwright.extract.registrations.expressions import Expressions, Groups
from refwright.extract.registrations.names import parameter_name
from refwright.extract.registrations.pieces import Block, Tokens, groups, unfolded, written
from refwright.extract.registrations.values import Builder, Call, Frame, Function, Overloads, Unknown, Value, truth
from refwright.source.text import Text

_IN_TYPES = ("::", "<", "*", "&", "&&")
_CHANGES = ("=", "+=", "-=", "++", "--", ".", "<<", "[", ",", ")")
_READS_ONLY = ("c_str", "begin", "end", "size", "empty")


@dataclass
class _Jump:
    """A ``return``, ``break``, ``continue`` or ``throw`` that ended a block early."""

    word: str
    value: Value = None


class Machine(Expressions):
    """The evaluator."""

    def run(self, tokens: Tokens, frame: Frame) -> _Jump | None:
        """Runs the statements of one block. Outer variables that they shadow are restored at its end."""
        parts, at, jump = groups(tokens), 0, None
        outer: dict[str, Value] = {}
        while at < len(parts) and not jump:
            end = _end_of(parts, at)
            jump = self._statement(parts[at:end], frame, outer)
            at = end
        frame.names.update(outer)
        return jump

    def apply(self, function: Value, arguments: list[Value], caller: Call | None = None) -> Value:
        chosen = _chosen(function, arguments)
        if chosen is None or chosen.body is None:
            for builder in (argument for argument in arguments if isinstance(argument, Builder)):
                builder.is_complete = False
            tokens = [token for argument in caller.arguments for token in argument] if caller else []
            return self.forget(tokens, caller.frame) if caller else Unknown()
        if (key := _key(chosen, arguments)) in self._results:
            return self._results[key]
        frame = Frame(chosen.frame.unit, dict(chosen.frame.names), chosen.frame.owner)
        names = list(map(parameter_name, chosen.parameters))
        defaults = (self.evaluate(_default(function, chosen, at), frame) for at in range(len(arguments), len(names)))
        frame.names.update(zip(names, [*arguments, *defaults], strict=False))
        jump = self.run(chosen.body, frame)
        result = jump.value if jump and jump.word == "return" else Unknown()
        given = zip(chosen.parameters, names, caller.arguments if caller else (), strict=False)
        for parameter, name, argument in given:
            if caller and _is_reference(parameter) and written(argument) in caller.frame.names:
                caller.frame.names[written(argument)] = frame.names[name]
        if key and isinstance(result, (Text, list)):
            self._results[key] = result
        return result

    @cached_property
    def _results(self) -> dict[object, Value]:
        """The cached results of earlier calls, as hundreds of schemas ask for the same lists of types."""
        return {}

    def forget(self, tokens: Tokens, frame: Frame) -> Value:
        words = [token.text for token in unfolded(tokens)] if frame.names else []
        self.steps += len(words)
        for at, word in enumerate(words):
            if isinstance(value := frame.names.get(word), Builder):
                value.is_complete = False
            elif word in frame.names and _may_change(words[at + 1 : at + 3], value):
                frame.names[word] = Unknown()
        return Unknown()

    def _statement(self, parts: Groups, frame: Frame, outer: dict[str, Value]) -> _Jump | None:
        word = parts[0][0].text
        tokens = [token for part in parts for token in part]
        self.steps += 1
        if isinstance(word, Block):
            return self.run(word.tokens, frame)
        if word in ("if", "for", "while", "do", "switch", "try"):
            return self._control(parts, tokens, frame)
        tokens = tokens[:-1] if tokens[-1].text == ";" else tokens
        if word in ("return", "break", "continue", "throw"):
            return _Jump(word, self.evaluate(tokens[1:], frame) if word == "return" else None)
        if declared := _declaration(tokens):
            name, code = declared
            value = self.evaluate(code, frame) if code else _initial(tokens)
            if name in frame.names and name not in outer:
                outer[name] = frame.names[name]
            frame.names[name] = value
        elif word not in ("using", "typedef", "static_assert"):
            self.evaluate(tokens, frame)
        return None

    def _control(self, parts: Groups, tokens: Tokens, frame: Frame) -> _Jump | None:
        parts = [part for part in parts if part[0].text != "constexpr"]
        word = parts[0][0].text
        if len(parts) > 1 and (word == "try" or (word == "do" and re.search(r"\((0|false)\);?$", written(tokens[2:])))):
            return self.run(parts[1], frame)
        if len(parts) > 2 and parts[1][0].text == "(":
            head, end = parts[1][1:-1], _end_of(parts, 2)
            body = [token for part in parts[2:end] for token in part]
            if word == "if" and (holds := truth(self.evaluate(head, frame))) is not None:
                return self.run(body if holds else [token for part in parts[end + 1 :] for token in part], frame)
            for is_known in self._rounds(head, frame) if word == "for" else [False]:
                if not is_known:
                    break
                if (jump := self.run(body, frame)) and jump.word != "continue":
                    return None if jump.word == "break" else jump
            else:
                return None
        self.forget(tokens, frame)
        if not any(token.text == "return" for token in unfolded(tokens)):
            return None
        self.forget(
            [Token(name, tokens[0].file, 0) for name, value in frame.names.items() if isinstance(value, Builder)], frame
        )
        return _Jump("return", Unknown())

    def _rounds(self, head: Tokens, frame: Frame) -> Iterator[bool]:
        """Sets a loop's variable and yields True for each iteration. Yields False if the next one is not known."""
        if len(clauses := split(head, ";")) == 3:
            if clauses[0]:
                self._statement(groups(clauses[0]), frame, {})
            while holds := truth(self.evaluate(clauses[1], frame)):
                yield True
                self.evaluate(clauses[2], frame)
            if holds is None:
                yield False
        elif isinstance(items := self.evaluate(head[(colon := find(head, ":")) + 1 :], frame), list):
            for item in items:
                frame.names[parameter_name(head[:colon])] = item
                self.evaluate((), frame)  # Even an empty iteration counts as a step.
                yield True
        else:
            yield False


def _end_of(parts: Groups, at: int) -> int:
    """The index after the statement that starts at ``at``."""

    def word(index: int) -> str:
        return parts[index][0].text if index < len(parts) else ""

    first = word(at)
    if isinstance(first, Block):
        return at + 1
    if first in ("if", "for", "while", "switch", "catch") and at + 2 < len(parts):
        body = at + 3 if word(at + 1) == "constexpr" else at + 2
        end = _end_of(parts, body)
        return _end_of(parts, end + 1) if first == "if" and word(end) == "else" else end
    if first == "try":
        at += 2
        while word(at) == "catch":
            at += 3
        return at
    if first.isupper() and word(at + 1) == "(" and (is_word(word(at + 2)) or isinstance(word(at + 2), Block)):
        return at + 3 if isinstance(word(at + 2), Block) else at + 2  # A macro that needs no semicolon.
    return next((index + 1 for index in range(at, len(parts)) if word(index) == ";"), len(parts))


def _declaration(tokens: Tokens) -> tuple[str, Tokens] | None:
    """The name that a statement declares, and an expression for its value."""
    parts = groups(tokens)
    words = [part[0].text for part in parts]
    end = next((at for at, word in enumerate(words) if not is_word(word) and word not in _IN_TYPES), len(words))
    if end < 2 or not is_word(words[end - 1]) or words[end - 2] == "::" or words[:2] == ["using", "namespace"]:
        return None
    name = words[end - 1]
    if (sign := find(tokens, "=")) < len(tokens):
        return name, tokens[sign + 1 :]
    # `T x(a)` is read as `T(a)`.
    kind = [token for part in parts[: end - 1] for token in part if token.text not in ("const", "static", "constexpr")]
    return name, [*kind, *parts[end]] if end < len(parts) else ()


def _initial(declaration: Tokens) -> Value:
    """What a variable holds before it is given anything."""
    words = [token.text for token in declaration]
    if "vector" in words:
        return []
    return Text.derived("", declaration[0].position) if any("string" in word for word in words[:-1]) else Unknown()


def _may_change(following: list[str], value: Value) -> bool:
    """Whether the tokens after a variable may change it. A number is assumed not to be passed by reference."""
    if not following or following[0] in (",", ")"):
        return isinstance(value, (Text, list))
    return following[0] in _CHANGES and following[-1] not in _READS_ONLY


def _is_reference(parameter: Tokens) -> bool:
    words = [token.text for token in parameter]
    return "&" in words and "const" not in words


def _key(function: Function, arguments: list[Value]) -> object:
    """The cache key for a call. None if the call may have side effects or depend on more than its arguments."""
    is_plain = all(argument is None or isinstance(argument, (Text, int, Unknown)) for argument in arguments)
    if not is_plain or not function.definition or function.frame.names or any(map(_is_reference, function.parameters)):
        return None
    return function.definition, *arguments


def _chosen(function: Value, arguments: list[Value]) -> Function | None:
    """The overload that fits the number of arguments, and which of them are lists. None unless exactly one does."""
    if isinstance(function, Function):
        return function

    def fits(parameter: Tokens, argument: Value) -> bool:
        return any(token.text in ("vector", "initializer_list") for token in parameter) == isinstance(argument, list)

    fitting = [
        overload
        for overload in (function.functions if isinstance(function, Overloads) else ())
        if overload.body is not None
        and len(arguments) <= len(overload.parameters)
        and all(_default(function, overload, at) for at in range(len(arguments), len(overload.parameters)))
    ]
    if len(fitting) > 1 and not any(isinstance(argument, Unknown) for argument in arguments):
        fitting = [overload for overload in fitting if all(map(fits, overload.parameters, arguments))]
    return fitting[0] if len(fitting) == 1 else None


def _default(function: Value, chosen: Function, index: int) -> Tokens:
    """A parameter's default, which may be given in another declaration."""
    others = function.functions if isinstance(function, Overloads) else []
    alike = (
        overload for overload in others if overload.body is None and len(overload.parameters) == len(chosen.parameters)
    )
    parameters = (overload.parameters[index] for overload in (chosen, *alike))
    return next(filter(None, (parameter[find(parameter, "=") + 1 :] for parameter in parameters)), ())
