"""Merges a ``.pyi`` stub into its module: types from the stub, all else from the source."""

from msgspec.structs import replace

from refwright.extract.python.functions import transforms_of
from refwright.model.symbols import Module, Signature, Symbol


def merge_stub(module: Module, stub: Module) -> Module:
    """The module, with what its stub adds."""
    bound = {binding.name for binding in module.bindings} - {"*"}
    added = tuple(binding for binding in stub.bindings if binding.name not in bound)
    exporter = module if module.exports is not None and module.exports_complete and not module.export_sources else stub
    if exporter.exports is None:
        exporter = module
    return replace(
        exporter,
        symbol=_merged(module.symbol, stub.symbol),
        bindings=added + module.bindings,
        sets_elsewhere=module.sets_elsewhere,
        callees=module.callees,
        registrations=module.registrations,
        assigns_docs=module.assigns_docs,
        dynamic=module.dynamic or stub.dynamic,
        diagnostics=module.diagnostics + stub.diagnostics,
    )


def _merged(real: Symbol, stub: Symbol) -> Symbol:
    if real.kind == "attribute" and stub.kind != "attribute":
        return replace(stub, doc=real.doc or stub.doc, doc_complete=real.doc_complete)
    members = dict(real.members)
    for name, member in stub.members.items():
        members[name] = _merged(members[name], member) if name in members else member
    return replace(
        real,
        doc=real.doc or stub.doc,
        signature=_signature(real.signature, stub.signature),
        overloads=stub.overloads or real.overloads,
        annotation=stub.annotation or real.annotation,
        deprecated=stub.deprecated if real.deprecated is None else real.deprecated,
        members=members,
        type_parameters=stub.type_parameters or real.type_parameters,
        decorators=real.decorators + transforms_of(stub),
    )


def _signature(real: Signature | None, stub: Signature | None) -> Signature | None:
    if real is None or stub is None:
        return real or stub
    if real.parameters and all(parameter.kind in ("variadic", "keywords") for parameter in real.parameters):
        return stub
    # Stubs go out of date, so the source decides which parameters exist.
    types = {parameter.name: parameter.annotation for parameter in stub.parameters}
    parameters = tuple(
        replace(parameter, annotation=types.get(parameter.name) or parameter.annotation)
        for parameter in real.parameters
    )
    type_parameters = stub.type_parameters or real.type_parameters
    return replace(real, parameters=parameters, returns=stub.returns or real.returns, type_parameters=type_parameters)
