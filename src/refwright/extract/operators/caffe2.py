"""Caffe2's ``OPERATOR_SCHEMA``, with the registrations of its kernels."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.extract.operators.kernels import Kernels, Registration
from refwright.extract.operators.schema import OperatorDialect, Schema
from refwright.extract.registrations.run import Evaluation
from refwright.extract.registrations.values import Call, Unknown, Value
from refwright.model.operators import Count, Operator, Part, Slot
from refwright.source.lazy_regex import lazy_regex

_KERNEL = lazy_regex(r"REGISTER_(CPU|CUDA|CUDNN|HIP|MIOPEN|IDEEP)_(?:GRADIENT_)?OPERATOR(_STR|_WITH_ENGINE)?")
_DEVICES = {"CUDNN": "CUDA", "MIOPEN": "HIP"}
_COUNTED: dict[str, Part] = {"NumInputs": "inputs", "NumOutputs": "outputs"}
# By convention a description opens with `*(type: int; default: 1)*` or `(*int*):`.
_FACTS = lazy_regex(
    r"\*\(type: *+(?P<type>[^;\n]*?)(?:[;,] *default *[:=] *(?P<default>[^\n]*?))?\)\*[ :]*"
    r"|\(\*(?P<short>[^*\n]+)\*\):? *"
)
_UNLIMITED = 1000


class Caffe2(OperatorDialect):
    """The Caffe2 dialect. A schema and its kernels are registered separately, under the same name."""

    macros = re.compile(rf"(?:GRADIENT_)?OPERATOR_SCHEMA|{_KERNEL.pattern}")

    def __init__(self) -> None:
        super().__init__()
        self._kernels: dict[str, list[Registration]] = {}

    def call(self, call: Call) -> Value:
        if not self.macros.fullmatch(call.name):
            return None
        if not (kernel := _KERNEL.fullmatch(call.name)):
            if ".TypeConstraint(" in call.frame.unit.skeleton:
                return None  # ONNX once had a macro of the same name.
            self.builders.append(made := _Schema(Operator(call.written(0), "caffe2", call.position)))
            return made
        name = call.text(0).value if kernel[2] == "_STR" else call.written(0)
        has_engine = kernel[2] == "_WITH_ENGINE"
        type_arguments = call.arguments[2:] if has_engine else call.arguments[1:]
        words = [token.text for argument in type_arguments for token in argument]
        is_main = kernel[1] == "CPU" and not has_engine
        registration = Registration(_DEVICES.get(kernel[1], kernel[1]), words, call.frame.unit, is_main)
        self._kernels.setdefault(name, []).append(registration)
        return Unknown()

    def operators(self, evaluation: Evaluation) -> Iterator[Operator]:
        kernels = Kernels(evaluation.names.definitions, evaluation.sources)
        for operator in super().operators(evaluation):
            own = self._kernels.get(operator.name, [])
            # A gradient gets the attributes of its operator, so some may be there for it alone.
            others = self._kernels.get(f"{operator.name}Gradient", [])
            is_described = operator.doc or operator.attributes
            yield replace(
                operator,
                devices=tuple(sorted({registration.device for registration in own})),
                kernel=kernels.of(own, others, evaluation.sources.units[operator.position.file])
                if own and is_described
                else None,
            )


class _Schema(Schema):
    def method(self, call: Call) -> Value:
        match call.name:
            case "Input" | "Output":
                self.add_numbered("inputs" if call.name == "Input" else "outputs", call)
            case "Arg":
                text = self.text(call, 0)
                name = re.sub(r"(?<! ) *\(optional\)$", "", text.value)
                is_required = call.value(2) in (True, 1)
                self.add(
                    "attributes",
                    Slot(name, text.position(0), self.description(call, 1), is_optional=not is_required),
                    call,
                )
            case "ArgIsTest":
                self.add("attributes", Slot("is_test", call.position, self.description(call, 0)), call)
            case "NumInputs" | "NumOutputs":
                counts = {part: known for part, known in self.operator.counts.items() if part != _COUNTED[call.name]}
                self.set(counts=counts | ({_COUNTED[call.name]: count} if (count := _count(call)) else {}))
            case "Private":
                self.set(is_private=True)
        return super().method(call)

    def finish(self) -> Operator:
        operator = super().finish()

        def completed(part: Part) -> tuple[Slot, ...]:
            count = operator.counts.get(part)
            slots = map(_with_facts, operator.slots(part))
            return tuple(
                replace(slot, is_optional=(slot.index or 0) >= count.fewest) if count else slot for slot in slots
            )

        return replace(
            operator, attributes=completed("attributes"), inputs=completed("inputs"), outputs=completed("outputs")
        )


def _count(call: Call) -> Count | None:
    first = call.value(0)
    if isinstance(first, list):
        bounds = first
    elif call.arguments:
        bounds = [first, call.value(len(call.arguments) - 1)]
    else:
        bounds = []
    numbers = [bound for bound in bounds if isinstance(bound, int)]
    if numbers and len(numbers) == len(bounds):
        return Count(min(numbers), max(numbers) if max(numbers) < _UNLIMITED else None)
    return Count(first, None) if isinstance(first, int) and re.search("MAX|max", call.written(1)) else None


def _with_facts(slot: Slot) -> Slot:
    if not slot.doc or not (facts := _FACTS.match(slot.doc.value)):
        return slot
    rest, kind = slot.doc.slice(facts.end()), (facts["type"] or facts["short"] or "").replace("`", "")
    return replace(slot, doc=rest if rest.value else None, type=kind, default=(facts["default"] or "").strip("`"))
