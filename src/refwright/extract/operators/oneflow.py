"""OneFlow's ``REGISTER_USER_OP`` chains and ``functional_api.yaml``."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from refwright.extract.operators.listings import Entry, words
from refwright.extract.operators.oneflow_loops import LOOPS
from refwright.extract.operators.schema import OperatorDialect, Schema, spelt
from refwright.extract.operators.signatures import is_well_formed, malformed, read_slots, with_overload
from refwright.extract.registrations.pieces import written
from refwright.extract.registrations.run import Evaluation
from refwright.extract.registrations.values import HOLE, Builder, Call, Value
from refwright.model.operators import Operator, Overload, Slot
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_SLOT = lazy_regex(r"(Optional)?(Input|Output)(WithMinimum)?")
_SIGNATURE = lazy_regex(r"\s*(\w+)\s*(?:\[([\w\s,]*)\])?\s*\((.*)\)\s*(?:=+>\s*\w+\s*)?", re.S)
_DEVICE = lazy_regex(r'(?:DeviceType::|HobDeviceType\(\) ?== ?)k(\w+)|"(cpu|gpu|cuda)"')
_EXCLUDED = lazy_regex(r"""!\((?:[^()]|\([^()]*\))*\)|!= ?\(?[\w:"]+""")
WITH_DEVICES = ("WITH_CUDA", "WITH_CUTLASS", "CUDA_VERSION=99999", "CUDNN_VERSION=99999", "NCCL_VERSION_CODE=99999")
"""What OneFlow's fullest build defines. Its lists of devices depend on these."""


def functional_api(entries: Iterable[Entry]) -> Iterator[Operator | Diagnostic]:
    """The functions of ``functional_api.yaml``. One that is not bound to Python is private."""
    for entry in entries:
        is_bound = "".join(words(entry, "bind_python")).lower() == "true"
        for name in entry.get("name", ()):
            place = name.position(0)
            exposed_as = (f"oneflow._C.{name.value}", f"oneflow.{name.value}") if is_bound else ()
            operator = Operator(
                name.value, "oneflow", place, domain="functional", is_private=not is_bound, exposed_as=exposed_as
            )
            for signature in entry.get("signature", ()):
                if overload := _overload(signature.value, place):
                    operator = with_overload(operator, overload)
                else:
                    operator = replace(operator, is_complete=False)
                    yield malformed(signature.value, signature.position(0))
            yield operator


def _overload(signature: str, place: Position) -> Overload | None:
    """Reads ``Tensor (Tensor x) => Name``. A result such as ``TensorTuple[values, indices]`` names its tensors."""
    match = _SIGNATURE.fullmatch(signature)
    if not match or not is_well_formed(match[3]):
        return None
    returns, names = match[1], re.findall(r"\w+", match[2] or "")
    results = tuple(Slot(name, place, type="Tensor") for name in names)
    if names:
        returns += f"[{', '.join(names)}]"
    elif returns != "Void":
        results = (Slot("", place, type=returns),)
    return Overload("", tuple(read_slots(match[3], place)), returns, results)


class UserOps(OperatorDialect):
    """OneFlow's user operators. A kernel names its operator, and says in a condition which device it is for."""

    macros = re.compile(r"REGISTER_(?:NO_GRAD_)?(?:CPU_ONLY_)?USER_OP|REGISTER_USER_KERNEL")
    built_in = LOOPS

    def __init__(self) -> None:
        super().__init__()
        self.devices: dict[str, set[str]] = {}

    def call(self, call: Call) -> Value:
        if not self.macros.fullmatch(call.name):
            return None
        name = call.text(0).value
        devices = self.devices.setdefault(name, set())
        if call.name.endswith("KERNEL"):
            return _Kernel(devices)
        if "CPU_ONLY" in call.name:
            devices.add("CPU")
        known_name = "" if HOLE in name else name
        self.builders.append(made := _Schema(Operator(known_name, "oneflow", call.position)))
        return made

    def operators(self, evaluation: Evaluation) -> Iterator[Operator]:
        return (with_devices(operator, self.devices) for operator in super().operators(evaluation))


def with_devices(operator: Operator, devices: Mapping[str, Iterable[str]]) -> Operator:
    """An operator with the devices of the kernels that name it."""
    return replace(operator, devices=tuple(sorted({*operator.devices, *devices.get(operator.name, ())})))


class _Kernel(Builder):
    def __init__(self, devices: set[str]) -> None:
        self._devices = devices

    def method(self, call: Call) -> Value:
        found = _DEVICE.findall(_EXCLUDED.sub("", call.written(0))) if call.name == "SetIsMatchedHob" else []
        self._devices.update("".join(spellings).upper().replace("GPU", "CUDA") for spellings in found)
        return self


class _Schema(Schema):
    def method(self, call: Call) -> Value:
        if kind := _SLOT.fullmatch(call.name):
            slot = Slot(self.text(call, 0).value, call.position, is_optional=bool(kind[1]), is_variadic=bool(kind[3]))
            self.add("inputs" if kind[2] == "Input" else "outputs", slot, call)
        elif call.name == "Attr":
            # The older form gives the type as an argument.
            old = re.fullmatch(r"(?:\w+::)*kAt(\w+)", call.written(1))
            default = spelt(call, 2 if old else 1)
            if call.types:
                type_ = written(call.types[0])
            elif old:
                type_ = old[1]
            else:
                type_ = ""
            slot = Slot(self.text(call, 0).value, call.position, type=type_, default=default, is_optional=bool(default))
            self.add("attributes", slot, call)
        return super().method(call)
