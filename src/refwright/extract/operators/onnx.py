"""ONNX's ``ONNX_OPERATOR_SET_SCHEMA`` and related macros."""

import re

from refwright.extract.operators.schema import OperatorDialect, Schema, spelt
from refwright.extract.registrations.values import HOLE, Call, Unknown, Value, description
from refwright.model.operators import Constraint, Operator, Slot
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_DOMAINS = {
    "": "",
    "ML_": "ai.onnx.ml",
    "TRAINING_": "ai.onnx.training",
    "PREVIEW_": "ai.onnx.preview",
    "PREVIEW_TRAINING_": "ai.onnx.preview.training",
}
_STANDARD = lazy_regex(rf"ONNX_({'|'.join(_DOMAINS)})OPERATOR_SET_SCHEMA")
_ANY_SET = lazy_regex(r"ONNX_(\w*?)_?OPERATOR_SET_SCHEMA")


class Onnx(OperatorDialect):
    """The ONNX dialect. A project's own wrapper macro, as for its domain, is expanded if its definition was read."""

    macros = re.compile(rf"{_STANDARD.pattern}|ONNX_OPERATOR_SET_SCHEMA_EX|ONNX_(?:\w+_)?OPERATOR_SCHEMA")
    independent = rf"{_STANDARD.pattern}|ONNX_OPERATOR_SET_SCHEMA_EX"
    wrappers = _ANY_SET.pattern
    defines = ("GET_OP_DOC_STR(...) (__VA_ARGS__)", "POPULATE_OP_DOC_STR(...) { __VA_ARGS__ }", "OPTIONAL_VALUE false")

    def call(self, call: Call) -> Value:
        if call.name == "ToDataTypeString" and isinstance(kind := call.value(0), Unknown) and kind.name:
            return Text.derived(kind.name.lower(), call.position)
        if call.name == "OpSchema" or re.fullmatch(r"(ONNX_(\w+_)?)?OPERATOR_SCHEMA", call.name):
            name = "" if call.name == "OpSchema" else call.written(0)
            self.builders.append(made := _Schema(Operator(name, "onnx", call.position)))
            return made
        is_general = call.name == "ONNX_OPERATOR_SET_SCHEMA_EX"
        if not is_general and not _ANY_SET.fullmatch(call.name):
            return None
        if not isinstance(schema := call.value(5 if is_general else 2), _Schema):
            self.builders.append(schema := _Schema(Operator("", "onnx", call.position)))
            schema.is_complete = False
        schema.set(name=call.written(0), position=call.position)
        schema.set_version(call, 3 if is_general else 1)
        if standard := _STANDARD.fullmatch(call.name):
            schema.set(domain=_DOMAINS[standard[1]])
        elif is_general:
            schema.set_domain(call, 2)
        else:
            schema.set(domain=_ANY_SET.sub(r"\1", call.name))
            schema.is_complete = False
        return schema


class _Schema(Schema):
    def method(self, call: Call) -> Value:
        match call.name:
            case "Input" | "Output":
                option = given.name if isinstance(given := call.value(4), Unknown) else ""
                self.add_numbered(
                    "inputs" if call.name == "Input" else "outputs",
                    call,
                    type=_known(call, 3),
                    is_optional=option == "Optional",
                    is_variadic=option == "Variadic",
                )
            case "Attr":
                self._attribute(call)
            case "TypeConstraint":
                found = call.value(1)
                types = [HOLE]
                if isinstance(found, list):
                    types = [item.value if isinstance(item, Text) else HOLE for item in found]
                shown = (call.written(1),) if HOLE in "".join(types) else tuple(types)
                constraint = Constraint(_known(call, 0), shown, description(call.text(2)))
                self.set(constraints=(*self.operator.constraints, constraint))
            case "Deprecate":
                self.set(is_deprecated=True)
            case "SinceVersion":
                self.set_version(call, 0)
            case "SetDomain":
                self.set_domain(call, 0)
        return super().method(call)

    def set_version(self, call: Call, index: int) -> None:
        version = call.value(index)
        self.is_complete &= isinstance(version, int)
        self.set(version=version if isinstance(version, int) else None)

    def set_domain(self, call: Call, index: int) -> None:
        self.text(call, index)
        self.set(domain=_known(call, index))

    def _attribute(self, call: Call) -> None:
        """Records an ``Attr`` call. Its fourth argument says whether it is required, or else gives its default."""
        name, kind = self.text(call, 0), call.value(2)
        is_conditional = isinstance(kind, Text)
        kind = call.value(3) if is_conditional else kind
        last: Value
        if is_conditional or call.written(3) == "OPTIONAL":
            last = False
        elif len(call.arguments) > 3:
            last = call.value(3)
        else:
            last = True
        slot = Slot(
            name.value,
            name.position(0),
            doc=self.description(call, 1),
            type=kind.name.lower() if isinstance(kind, Unknown) else "",
            default="" if isinstance(last, bool) else spelt(call, 3),
            is_optional=last is not True,
        )
        self.add("attributes", slot, call)


def _known(call: Call, index: int) -> str:
    return call.written(index) if HOLE in (value := call.text(index).value) else value
