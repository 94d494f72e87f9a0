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

    def field_type(self, cls: Class, name: str) -> Tokens:
        """The type with which a class declares a field. Empty if it has no such field, or that is an array."""
        for member in self.definitions.members(cls.definition):
            if member.kind in ("function", "class", "alias") or name not in member.code:
                continue
            heads = [_declarator(part) for part in split(self.tokens(member))]
            if any(head and head[-1].text == name for head in heads):
                return heads[0][:-1]
        return ()

    def _global(self, name: str, qualifier: str, types: Sequence[Tokens], frame: Frame) -> Value:
        if not types and (key := (name, qualifier, frame.unit)) in self._globals:
            return self._globals[key]
        found = self.definitions.named(name, qualifier, frame.unit)
        if (
            found
            and all(definition.kind == "prototype" for definition in found)
            and self._sources.read_twins(frame.unit)
        ):
            found = self.definitions.named(name, qualifier, frame.unit)
        value = self._value(name, found, types, frame, None)
        if not types:
            self._globals[name, qualifier, frame.unit] = value
        return value

    def _members(self, cls: Class, name: str) -> list[Definition]:
        return [member for member in self.definitions.members(cls.definition) if member.name == name]

    def _member(self, cls: Class, name: str, types: Sequence[Tokens], frame: Frame) -> Value:
        if found := self._members(cls, name):
            return self._value(name, found, types, frame, cls)
        head = [token for token in self.tokens(cls.definition) if token.text not in ("public", "protected", "private")]
        bases = split(head[find(head, ":") + 1 : -1])
        base = self._evaluate(bases[0], Frame(cls.definition.unit, cls.bound)) if len(bases) == 1 else None
        return self._member(base, name, types, frame) if isinstance(base, Class) else Unknown(name)

    def _value(
        self, name: str, found: list[Definition], types: Sequence[Tokens], frame: Frame, cls: Class | None
    ) -> Value:
        def inside(definition: Definition) -> Frame:
            given = zip(_template_names(self.tokens(definition)), types, strict=False)
            bound = {name: self._evaluate(argument, frame) for name, argument in given}
            return Frame(definition.unit, (cls.bound if cls else {}) | bound, cls)

        defined = [definition for definition in found if definition.kind != "prototype"]
        if not any(definition.kind != "function" for definition in defined):
            functions = [
                function for definition in found if (function := self._function(definition, inside(definition)))
            ]
            return Overloads(functions) if functions else Unknown(name)
        if len(defined) > 1:
            return Unknown(name)
        definition = defined[0]
        if definition.kind == "class":
            is_special = f"{name}<" in "".join(definition.code.partition("{")[0].split(" : ")[0].split())
            return Class(definition, {} if is_special else inside(definition).names)
        if cls or types or definition not in self._constants:
            self._constants[definition] = Unknown(name)  # Ends the recursion if it refers to itself.
            value = self._evaluate(_initialiser(self.tokens(definition)), inside(definition))
            value = (
                value[0] if isinstance(value, list) and len(value) == 1 and "vector" not in definition.code else value
            )
            self._constants[definition] = Unknown(name) if isinstance(value, Unknown) else value
        return self._constants[definition]

    def _function(self, definition: Definition, frame: Frame) -> Function | None:
        tokens = self.tokens(definition)
        parts = groups(tokens)
        at = next((at for at, part in enumerate(parts) if part[0].text == "(" and at), None)
        if at is None:
            return None
        last = tokens[-1].text
        start = 2 if tokens[0].text == "template" else 0  # Skips `template` and its `<...>`.
        returns = [token for part in parts[start : at - 1] for token in part]
        body = last.tokens if isinstance(last, Block) else None
        return Function(split(parts[at][1:-1]), body, frame, returns, definition)


def parameter_name(parameter: Tokens) -> str:
    """The name in a parameter's declaration. Empty if it has none."""
    head = [group[0].text for group in groups(parameter[: find(parameter, "=")]) if group[0].text != "["]
    is_named = len(head) > 1 and is_word(head[-1]) and head[-2] != "::" and head[-1] not in _NOT_NAMES
    return head[-1] if is_named and head[:-1] != ["const"] else ""


def _declarator(tokens: Tokens) -> Tokens:
    """A variable's declaration without its initialiser."""
    return [token for token in tokens[: find(tokens, "=")] if not isinstance(token.text, Block)]


def _template_names(tokens: Tokens) -> list[str]:
    if len(tokens) < 2 or tokens[0].text != "template":
        return []
    return [parameter_name(parameter) for parameter in split(groups(tokens)[1][1:-1])]


def _initialiser(declaration: Tokens) -> Tokens:
    """What follows the ``=`` of a variable or alias, or else its closing ``(...)`` or ``{...}``."""
    parts = groups(declaration)
    if at := next((at for at, part in enumerate(parts) if part[0].text == "="), None):
        return [token for part in parts[at + 1 :] for token in part]
    return parts[-1] if parts else ()
