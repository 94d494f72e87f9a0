"""OneFlow's ``REGISTER_USER_OP`` chains and ``functional_api.yaml``."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from refwright.extract.operators.listings import Entry, words
from refwright.extract.operators.schema import OperatorDialect, Schema, spelt
from refwright.extract.operators.signatures import read_slots, with_overload
from refwright.extract.registrations.pieces import written
from refwright.extract.registrations.run import Evaluation
from refwright.extract.registrations.values import HOLE, Builder, Call, Value
from refwright.model.operators import Operator, Overload, Slot

_SLOT = re.compile(r"(Optional)?(Input|Output)(WithMinimum)?")
_SIGNATURE = re.compile(r"\s*(\w+)\s*\((.*)\)\s*(?:=>\s*(\w+)\s*)?", re.S)
_DEVICE = re.compile(r'DeviceType::k(\w+)|"(cpu|gpu|cuda)"')


def functional_api(entries: Iterable[Entry]) -> Iterator[Operator]:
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
                if match := _SIGNATURE.fullmatch(signature.value):
                    slots, results = (tuple(read_slots(listed, place)) for listed in (match[2], match[1]))
                    if match[1] == "Void":
                        results = ()
                    operator = with_overload(operator, Overload("", slots, match[1], results))
                else:
                    operator = replace(operator, is_complete=False)
            yield operator


class UserOps(OperatorDialect):
    """OneFlow's user operators. A kernel names its operator, and says in a condition which device it is for."""

    macros = re.compile(r"REGISTER_(?:NO_GRAD_)?(?:CPU_ONLY_)?USER_OP|REGISTER_USER_KERNEL")

    def __init__(self) -> None:
        super().__init__()
        self._devices: dict[str, set[str]] = {}

    def call(self, call: Call) -> Value:
        if not self.macros.fullmatch(call.name):
            return None
        name = call.text(0).value
        devices = self._devices.setdefault(name, set())
        if call.name.endswith("KERNEL"):
            return _Kernel(devices)
        if "CPU_ONLY" in call.name:
            devices.add("CPU")
        known_name = "" if HOLE in name else name
        self.builders.append(made := _Schema(Operator(known_name, "oneflow", call.position)))
        return made

    def operators(self, evaluation: Evaluation) -> Iterator[Operator]:
        return (
            replace(operator, devices=tuple(sorted(self._devices[operator.name])))
            for operator in super().operators(evaluation)
        )


class _Kernel(Builder):
    def __init__(self, devices: set[str]) -> None:
        self._devices = devices

    def method(self, call: Call) -> Value:
        found = _DEVICE.findall(call.written(0)) if call.name == "SetIsMatchedHob" else []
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
