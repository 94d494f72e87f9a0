"""Reads the operators of some files, choosing the dialects by each file's content."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from refwright.extract.operators.caffe2 import Caffe2
from refwright.extract.operators.listings import Entry, read_listing
from refwright.extract.operators.oneflow import WITH_DEVICES, UserOps, functional_api, with_devices
from refwright.extract.operators.oneflow_records import tablegen_operators
from refwright.extract.operators.onnx import Onnx
from refwright.extract.operators.schema import OperatorDialect
from refwright.extract.operators.torch import TorchLibrary, native_functions
from refwright.extract.registrations.definitions import Definition
from refwright.extract.registrations.run import Evaluation
from refwright.model.operators import Native, NativeOptions, Operator
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import CPP_SUFFIXES, TABLEGEN_SUFFIX, YAML_SUFFIXES, Files, Unreadable

CHAINS: tuple[type[OperatorDialect], ...] = (Caffe2, Onnx, TorchLibrary, UserOps)
LISTINGS: dict[str, Callable[[Iterable[Entry]], Iterator[Operator | Diagnostic]]] = {
    r"(?m)^ *- func:(?! *\w+ *$)": native_functions,
    r"(?m)^ *- name:.*\s+signature:": functional_api,
}
"""The dialects of YAML, by a pattern that their files have."""

Devices = dict[str, tuple[str, ...]]
"""By the name of an operator."""
Spread = Callable[[Callable[[list[Definition]], Native], list[list[Definition]]], Iterable[Native]]
"""Does what ``map`` does, perhaps in several processes."""


def read_registered(files: Files, options: NativeOptions, spread: Spread = map) -> tuple[Native, Devices]:
    """What the C++ among the schemas registers, and the devices of its kernels. A fault gives a diagnostic."""
    sources = [name for name in options.schemas if name.endswith(CPP_SUFFIXES)]
    if any(_has_user_kernels(files, name) for name in sources):
        options = replace(options, defines=(*WITH_DEVICES, *options.defines))
    dialects = [dialect_class() for dialect_class in CHAINS]
    evaluation = Evaluation(files, options, dialects)
    batches = evaluation.run(sources)
    user_ops = next((dialect for dialect in dialects if isinstance(dialect, UserOps)), UserOps())
    operators = [operator for dialect in dialects for operator in dialect.operators(evaluation)]
    diagnostics = [fault for dialect in dialects for fault in dialect.faults]
    if batches:
        evaluation.sources.seal()
    diagnostics += evaluation.sources.diagnostics
    # The shortest batch goes first. The rest go from the longest down, so that the workers end together.
    batches.sort(key=lambda batch: sum(statement.start - statement.end for statement in batch))
    for found in spread(partial(_read_batch, evaluation, dialects), batches[-1:] + batches[:-1]):
        operators += found.operators
        diagnostics += found.diagnostics
    devices = {name: tuple(sorted(found)) for name, found in sorted(user_ops.devices.items())}
    return Native(tuple(operators), (), tuple(diagnostics)), devices


def read_listed(files: Files, options: NativeOptions, devices: Devices) -> Native:
    """What the YAML and TableGen files among the schemas list. The latter's kernels are in the C++."""
    records = tablegen_operators(files, [name for name in options.schemas if name.endswith(TABLEGEN_SUFFIX)])
    listed = [
        *_read_listings(files, [name for name in options.schemas if name.endswith(YAML_SUFFIXES)]),
        *(with_devices(item, devices) if isinstance(item, Operator) else item for item in records),
    ]
    operators = tuple(item for item in listed if isinstance(item, Operator))
    return Native(operators, (), tuple(item for item in listed if isinstance(item, Diagnostic)))


def _has_user_kernels(files: Files, name: str) -> bool:
    try:
        return b"REGISTER_USER_KERNEL" in files.read_bytes(name)
    except Unreadable:
        return False


def _read_listings(files: Files, names: list[str]) -> Iterator[Operator | Diagnostic]:
    for name in names:
        try:
            text = files.read_header(name)
            for read in (read for pattern, read in LISTINGS.items() if re.search(pattern, text)):
                yield from read(read_listing(text, name))
        except Unreadable as error:
            yield error.diagnostic


def _read_batch(evaluation: Evaluation, dialects: list[OperatorDialect], batch: list[Definition]) -> Native:
    evaluation.sources.diagnostics.clear()
    for dialect in dialects:
        dialect.builders.clear()
    evaluation.run_batch(batch)
    operators = (operator for dialect in dialects for operator in dialect.schemas())
    return Native(tuple(operators), (), tuple(evaluation.sources.diagnostics))
