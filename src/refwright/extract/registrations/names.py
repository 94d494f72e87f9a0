"""Looks names up among a project's definitions."""

from collections.abc import Callable, Sequence

from refwright.extract.cpp.tokens import find, is_word, split
from refwright.extract.registrations.definitions import Definition, Definitions
from refwright.extract.registrations.pieces import Block, Tokens, groups, tokens_of
from refwright.extract.registrations.sources import Sources
from refwright.extract.registrations.values import Class, Frame, Function, Overloads, Unknown, Value

Path = Sequence[tuple[str, Sequence[Tokens]]]
"""The parts of a qualified name, each with its template's arguments."""
_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "nullptr": None, "NULL": None}
_NOT_NAMES = ("const", "int", "char", "bool", "float", "double", "long", "typename", "class")


class Names:
    """Gives the values of names.

    Args:
        sources: The files.
        evaluate: Gives the value of an initialiser or of a template's argument.
    """

    def __init__(self, sources: Sources, evaluate: Callable[[Tokens, Frame], Value]) -> None:
        self._sources = sources
        self._evaluate = evaluate
        self.definitions = Definitions(sources)
        self._tokens: dict[Definition, Tokens] = {}
        self._globals: dict[object, Value] = {}
        self._constants: dict[Definition, Value] = {}

    def tokens(self, definition: Definition) -> Tokens:
        """A definition's code, without a final semicolon."""
        if definition not in self._tokens:
            found = tokens_of(self._sources, definition.unit, definition.start, definition.end)
            self._tokens[definition] = found[:-1] if found and found[-1].text == ";" else found
        return self._tokens[definition]

    def lookup(self, path: Path, frame: Frame) -> Value:
        """What a name stands for."""
        value: Value = None
        qualifier = ""
        for name, types in path:
            if isinstance(value, Class):
                value = self._member(value, name, types, frame)
            elif not qualifier and name in frame.names:
                value = frame.names[name]
            elif not qualifier and name in _CONSTANTS:
                value = _CONSTANTS[name]
            elif qualifier == "std" or name == "std":
                value = Unknown(name)
            elif not qualifier and frame.owner and self._members(frame.owner, name):
                value = self._member(frame.owner, name, types, frame)
            else:
                value = self._global(name, qualifier, types, frame)
            qualifier = name
        return value

    def _global(self, name: str, qualifier: str, types: Sequence[Tokens], frame: Frame) -> Value:
        if not types and (key := (name, qualifier, frame.unit)) in self._globals:
            return self._globals[key]
        found = self.definitions.named(name, qualifier, frame.unit)
        if found and all(each.kind == "prototype" for each in found) and self._sources.read_twins(frame.unit):
            found = self.definitions.named(name, qualifier, frame.unit)
        value = self._value(name, found, types, frame, None)
        self._globals.update({} if types else {(name, qualifier, frame.unit): value})
        return value

    def _members(self, cls: Class, name: str) -> list[Definition]:
        return [each for each in self.definitions.members(cls.definition) if each.name == name]

    def _member(self, cls: Class, name: str, types: Sequence[Tokens], frame: Frame) -> Value:
        if found := self._members(cls, name):
            return self._value(name, found, types, frame, cls)
        head = [each for each in self.tokens(cls.definition) if each.text not in ("public", "protected", "private")]
        bases = split(head[find(head, ":") + 1 : -1])
        base = self._evaluate(bases[0], Frame(cls.definition.unit, cls.bound)) if len(bases) == 1 else None
        return self._member(base, name, types, frame) if isinstance(base, Class) else Unknown(name)

    def _value(
        self, name: str, found: list[Definition], types: Sequence[Tokens], frame: Frame, cls: Class | None
    ) -> Value:
        def inside(definition: Definition) -> Frame:
            given = zip(_template_names(self.tokens(definition)), types, strict=False)
            bound = {name: self._evaluate(each, frame) for name, each in given}
            return Frame(definition.unit, (cls.bound if cls else {}) | bound, cls)

        defined = [each for each in found if each.kind != "prototype"]
        if not any(each.kind != "function" for each in defined):
            functions = [function for each in found if (function := self._function(each, inside(each)))]
            return Overloads(functions) if functions else Unknown(name)
        if len(defined) > 1:
            return Unknown(name)
        definition = defined[0]
        if definition.kind == "class":
            is_special = f"{name}<" in "".join(definition.code.partition("{")[0].split(" : ")[0].split())
            return Class(definition, {} if is_special else inside(definition).names)
        if cls or types or definition not in self._constants:
            self._constants[definition] = Unknown(name)  # For one that is defined by itself.
            parts = groups(self.tokens(definition))
            at = next((at for at, each in enumerate(parts) if each[0].text == "="), None)
            code = [token for each in parts[at + 1 :] for token in each] if at else parts[-1] if parts else ()
            value = self._evaluate(code, inside(definition))
            value = (
                value[0] if isinstance(value, list) and len(value) == 1 and "vector" not in definition.code else value
            )
            self._constants[definition] = Unknown(name) if isinstance(value, Unknown) else value
        return self._constants[definition]

    def _function(self, definition: Definition, frame: Frame) -> Function | None:
        tokens = self.tokens(definition)
        parts = groups(tokens)
        at = next((at for at, each in enumerate(parts) if each[0].text == "(" and at), None)
        if at is None:
            return None
        last = tokens[-1].text
        returns = [token for each in parts[2 * (tokens[0].text == "template") : at - 1] for token in each]
        body = last.tokens if isinstance(last, Block) else None
        return Function(split(parts[at][1:-1]), body, frame, returns, definition)


def parameter_name(parameter: Tokens) -> str:
    """The name in a parameter's declaration. Empty if it has none."""
    head = [each[0].text for each in groups(parameter[: find(parameter, "=")]) if each[0].text != "["]
    is_named = len(head) > 1 and is_word(head[-1]) and head[-2] != "::" and head[-1] not in _NOT_NAMES
    return head[-1] if is_named and head[:-1] != ["const"] else ""


def _template_names(tokens: Tokens) -> list[str]:
    if len(tokens) < 2 or tokens[0].text != "template":
        return []
    return [parameter_name(each) for each in split(groups(tokens)[1][1:-1])]
