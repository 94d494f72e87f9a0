"""OneFlow's user operators as TableGen defines them: each ``def`` that derives from ``OneFlow_BaseOp``."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from refwright.extract.cpp.tokens import SourceFile, Token
from refwright.extract.operators.tablegen import Dag, Parser, Record, Term, Value
from refwright.extract.registrations.pieces import string_of
from refwright.model.operators import Operator, Slot
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import TABLEGEN_SUFFIX, Files, Unreadable
from refwright.source.text import Text

_BASE = "OneFlow_BaseOp"
_DEFINED = ("REMOVE_ONEFLOW_MLIR_ONLY_OP_DEFINITIONS",)
"""As when OneFlow generates its schemas. The operators that this leaves out exist only inside its compiler."""
_MOST_STEPS = 10_000
_MOST_DEPTH = 50


def tablegen_operators(files: Files, names: Sequence[str]) -> Iterator[Operator | Diagnostic]:
    """The operators of some files. Their classes may also be in the files beside them."""
    beside = (name for folder in {posixpath.dirname(name) or "." for name in names} for name in files.children(folder))
    parsers = {}
    for name in sorted(
        {*names, *(name for name in beside if name.endswith(TABLEGEN_SUFFIX) and files.is_own_file(name))}
    ):
        try:
            parsers[name] = Parser(SourceFile(name, files.read_header(name)), _DEFINED)
        except Unreadable as error:
            yield error.diagnostic
        else:
            parsers[name].read()
    classes = {record.name.text: record for parser in parsers.values() for record in parser.records if record.is_class}
    for name in filter(parsers.__contains__, names):
        parser = parsers[name]
        operators = [_operator(record, classes) for record in parser.records if not record.is_class]
        yield from filter(None, operators)
        if not any(operators) and _BASE not in files.read_header(name):
            continue  # It is for another tool, and may use all of TableGen.
        yield from (fault.diagnostic for fault in parser.faults)
        for first, *_ in parser.skipped:
            message = f"'{first.text}' is not followed, so the operators that it defines are missing"
            yield Diagnostic.of(first.position, Cause.UNREAD_DEFINITIONS, message, name=first.text)


@dataclass
class _Flat:
    """A ``def`` with all that it inherits."""

    fields: dict[str, Value] = field(default_factory=dict)
    arguments: tuple[Value, ...] = ()
    """Those that reach the base class: the name and the traits."""
    is_complete: bool = True
    steps: int = 0

    def inherit(self, record: Record, bound: Mapping[str, Value], classes: Mapping[str, Record], depth: int) -> None:
        for base in record.bases:
            name, arguments = base.token.text, tuple(_filled(value, bound) for value in base.arguments)
            if name == _BASE or (name not in classes and re.fullmatch(r"OneFlow_\w*BaseOp", name)):
                self.arguments = arguments
                self.is_complete &= name == _BASE
            self.steps += 1
            if (cls := classes.get(name)) and depth < _MOST_DEPTH and self.steps < _MOST_STEPS:
                defaults = {key: value for key, value in cls.parameters.items() if value is not None}
                self.inherit(cls, defaults | dict(zip(cls.parameters, arguments, strict=False)), classes, depth + 1)
        self.fields |= {name: _filled(value, bound) for name, value in record.fields.items()}

    def parts(self, value: Value | None, depth: int = 0) -> Iterator[Value]:
        """What a value joins, with each field that it names looked up."""
        self.steps += 1
        if depth > _MOST_DEPTH or self.steps > _MOST_STEPS:
            self.is_complete = False
        elif isinstance(value, Term) and value.token.text in ("!con", "!listconcat", "!strconcat"):
            for argument in value.arguments:
                yield from self.parts(argument, depth + 1)
        elif isinstance(value, Term) and value.token.text in self.fields:
            yield from self.parts(self.fields[value.token.text], depth + 1)
        elif value is not None:
            yield value

    def items(self, value: Value | None) -> Iterator[tuple[Value, Token | None]]:
        """Those of a dag or a list."""
        for part in self.parts(value):
            self.is_complete &= isinstance(part, Dag)
            yield from part.items if isinstance(part, Dag) else ()

    def text(self, value: Value | None) -> Text | None:
        """A string. None if it is empty or unknown."""
        parts = list(map(_string, self.parts(value)))
        self.is_complete &= None not in parts
        known = [part for part in parts if part is not None]
        return Text.join(known).clean() if any(part.value.strip() for part in known) and None not in parts else None

    def slots(self, name: str) -> tuple[Slot, ...]:
        """The inputs, the outputs or the attributes."""
        return tuple(_slot(kind, label) for kind, label in self.items(self.fields.get(name)) if label)


def _operator(record: Record, classes: Mapping[str, Record]) -> Operator | None:
    flat = _Flat()
    flat.inherit(record, {}, classes, 0)
    if not flat.arguments or not (name := flat.text(flat.arguments[0])):
        return None
    traits = [trait for listed in flat.arguments[1:2] for trait, _ in flat.items(listed)]
    texts = list(filter(None, (flat.text(flat.fields.get(key)) for key in ("summary", "description"))))
    if len(texts) == 2:
        texts.insert(1, Text.derived("\n\n", texts[1].position(0)))
    inputs, outputs, attributes = map(flat.slots, ("input", "output", "attrs"))
    return Operator(
        name.value,
        "oneflow",
        record.name.position,
        doc=Text.join(texts) if texts else None,
        inputs=inputs,
        outputs=outputs,
        attributes=attributes,
        devices=("CPU",) if "CpuOnly" in map(_spelt, traits) else (),
        is_complete=flat.is_complete,
    )


def _filled(value: Value, bound: Mapping[str, Value]) -> Value:
    """A value with a class's arguments in place of its parameters."""
    if not bound:
        return value
    if isinstance(value, Dag):
        return Dag(tuple((_filled(item, bound), name) for item, name in value.items))
    arguments = tuple(_filled(argument, bound) for argument in value.arguments)
    return bound.get(value.token.text, Term(value.token, arguments))


def _slot(kind: Value, label: Token) -> Slot:
    wrapper = kind.token.text if isinstance(kind, Term) and kind.arguments else ""
    is_optional = wrapper.startswith(("Optional", "DefaultValued"))
    default = None
    if isinstance(kind, Term) and (is_optional or wrapper == "Variadic"):
        default = next(map(_string, kind.arguments[1:]), None)
        kind = kind.arguments[0]
    return Slot(
        label.text.removeprefix("$"),
        label.position,
        type=_spelt(kind).removeprefix("OneFlow_").removesuffix("Attr"),
        default=default.value if default else "",
        is_optional=is_optional,
        is_variadic=wrapper == "Variadic",
    )


def _string(value: Value) -> Text | None:
    if isinstance(value, Term) and value.token.text.startswith("[{"):
        return Text.written(value.token.text, value.token.position).slice(2, len(value.token.text) - 2)
    return string_of(value.token) if isinstance(value, Term) and value.token.text.startswith('"') else None


def _spelt(value: Value, levels: int = 3) -> str:
    if not levels:
        return "…"
    if isinstance(value, Dag):
        return f"[{', '.join(_spelt(item, levels - 1) for item, _ in value.items)}]"
    inner = ", ".join(_spelt(argument, levels - 1) for argument in value.arguments)
    return f"{value.token.text}<{inner}>" if inner else value.token.text
