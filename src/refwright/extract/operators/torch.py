"""PyTorch's schema strings, in ``native_functions.yaml`` and in ``TORCH_LIBRARY`` blocks."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from refwright.extract.cpp.comments import comment_text
from refwright.extract.cpp.tokens import Token
from refwright.extract.operators.listings import Entry, words
from refwright.extract.operators.schema import OperatorDialect
from refwright.extract.operators.signatures import is_well_formed, malformed, read_slots, with_overload
from refwright.extract.registrations.run import Evaluation
from refwright.extract.registrations.values import HOLE, Builder, Call, Unknown, Value
from refwright.model.operators import Operator, Overload
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_SCHEMA = lazy_regex(r"\s*(?:(\w+)::)?(\w+)(?:\.(\w+))?\s*(?:\((.*)\)\s*->(.*))?", re.S)
_DOC_ABOVE = lazy_regex(r"(?:(?:[ \t]*//[/!].*\n)+|[ \t]*/\*[*!](?:(?!\*/)(?s:.))*\*/[ \t]*\n)\Z")
_FURTHEST_COMMENT = 4000


def native_functions(entries: Iterable[Entry]) -> Iterator[Operator | Diagnostic]:
    """The operators of ``native_functions.yaml``, and a problem for each schema that does not parse."""
    found: dict[str, Operator] = {}
    for entry in entries:
        for schema in entry.get("func", ()):
            if _is_malformed(schema.value, needs_signature=True):
                yield malformed(schema.value, schema.position(0))
            elif operator := _define(found, "aten", schema.value, schema.position(0)):
                found[operator.name] = replace(
                    operator,
                    devices=tuple(sorted({*operator.devices, *_dispatch_keys(entry)})),
                    exposed_as=tuple(dict.fromkeys([*operator.exposed_as, *_python_names(operator.name, entry)])),
                )
    yield from found.values()


class TorchLibrary(OperatorDialect):
    """The ``TORCH_LIBRARY`` dialect. Schemas are defined in one block, and their kernels in others."""

    macros = re.compile(r"(?:STABLE_)?TORCH_LIBRARY(?:_FRAGMENT|_IMPL)?")
    defines = ("TORCH_SELECTIVE_SCHEMA(x) x", "TORCH_SELECTIVE_NAME(x) x")

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[str, Operator] = {}
        self.devices: dict[str, set[str]] = {}

    def call(self, call: Call) -> Value:
        if call.name == "schema" and call.arguments:
            return call.value(0)
        if not self.macros.fullmatch(call.name):
            return None
        if call.name.endswith("IMPL"):
            call.run_body(2, _Library(self, namespace=call.written(0), device=call.written(1)))
        else:
            call.run_body(1, _Library(self, namespace=call.written(0), device=""))
        return Unknown()

    def operators(self, evaluation: Evaluation) -> Iterator[Operator]:
        for name, operator in self.found.items():
            exposed_as = (f"torch.ops.{name.replace('::', '.')}",)
            yield replace(operator, devices=tuple(sorted(self.devices.get(name, ()))), exposed_as=exposed_as)


class _Library(Builder):
    def __init__(self, dialect: TorchLibrary, namespace: str, device: str) -> None:
        self._dialect = dialect
        self._namespace = namespace
        self._device = device

    def method(self, call: Call) -> Value:
        if call.name not in ("def", "impl"):
            return Unknown()
        schema, found = call.text(0).value, self._dialect.found
        if call.name == "def" and HOLE not in schema and _is_malformed(schema, needs_signature=False):
            self._dialect.faults.append(malformed(schema, call.position))
        elif call.name == "def" and (operator := _define(found, self._namespace, schema, call.position)):
            found[operator.name] = replace(operator, doc=operator.doc or _comment_above(call.token))
        elif call.name == "impl" and (match := _SCHEMA.fullmatch(schema)):
            key = re.search(r"\b(?:DispatchKey::|(?:torch|at|c10)::k)(\w+)", call.written(1))
            devices = self._dialect.devices.setdefault(f"{match[1] or self._namespace}::{match[2]}", set())
            devices.update(filter(None, [key[1] if key else self._device]))
        return self


def _is_malformed(schema: str, *, needs_signature: bool) -> bool:
    if not (match := _SCHEMA.fullmatch(schema)):
        return True
    if match[4] is None:
        return needs_signature
    return not (match[5].strip() and is_well_formed(match[4]) and is_well_formed(_without_brackets(match[5].strip())))


def _without_brackets(returns: str) -> str:
    return returns[1:-1] if re.fullmatch(r"\(.*\)", returns, re.S) else returns


def _define(found: dict[str, Operator], namespace: str, schema: str, position: Position) -> Operator | None:
    """Adds a schema to its operator as an overload. A bare name, whose signature C++ infers, marks it incomplete."""
    if not (match := _SCHEMA.fullmatch(schema)):
        return None
    domain, name = match[1] or namespace, f"{match[1] or namespace}::{match[2]}"
    operator = found.get(name) or Operator(
        name, "torch", position, domain, is_private=bool(re.match("_[^_]", match[2]))
    )
    if "EXTENSION_NAME" in domain:  # A macro that the build defines.
        operator = replace(operator, is_complete=False)
    if match[4] is None or HOLE in schema:
        return replace(operator, is_complete=False)
    returns = " ".join(match[5].split())
    results = read_slots(_without_brackets(returns), position)
    return with_overload(
        operator, Overload(match[3] or "", tuple(read_slots(match[4], position)), returns, tuple(results))
    )


def _dispatch_keys(entry: Entry) -> list[str]:
    """The dispatch keys that an entry has kernels for, the implicit ones included."""
    keys = words(entry, "dispatch")
    if "ufunc_inner_loop" in entry:
        return [*keys, "CPU", "CUDA"]
    if keys or "structured_delegate" in entry:
        return keys
    return ["CompositeImplicitAutograd"]


def _python_names(name: str, entry: Entry) -> Iterator[str]:
    local, variants = name.partition("::")[2], words(entry, "variants") or ["function"]
    if module := "".join(words(entry, "python_module")):
        yield from (f"torch._C._{module}.{local}", f"torch.{module}.{local.removeprefix(f'{module}_')}")
        if module == "nn":
            yield f"torch.nn.functional.{local}"
    elif "function" in variants:
        yield from (f"torch.{local}", f"torch._C._VariableFunctions.{local}")
    if "method" in variants:
        yield from (f"torch._C.TensorBase.{local}", f"torch._C._TensorBase.{local}")


def _comment_above(token: Token) -> Text | None:
    text = token.file.text
    end = text.rfind("\n", 0, token.at) + 1
    if "//" not in (above := text[text.rfind("\n", 0, max(end - 1, 0)) + 1 : end]) and "*/" not in above:
        return None
    if not (match := _DOC_ABOVE.search(text, max(end - _FURTHEST_COMMENT, 0), end)):
        return None
    comment = match[0].strip()
    return comment_text(Token(comment, token.file, text.index(comment, match.start())))
