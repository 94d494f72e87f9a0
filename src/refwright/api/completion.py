"""Completes the symbols that one module alone cannot tell: partials, ``singledispatch`` functions and estimators."""

from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.lookup import Api
from refwright.api.metadata_routing import estimators_with_requests
from refwright.api.partials import as_function
from refwright.extract.python.bodies import Bodies, Definitions
from refwright.model.symbols import Module, Registration, Signature, Symbol
from refwright.source.files import Files


def completed_modules(api: Api, files: Files) -> dict[str, Module]:
    """The modules that change, by name."""
    changed: dict[str, Module] = {}
    estimators = estimators_with_requests(api, Bodies(Definitions(files)))
    for symbol in (*estimators, *_partials(api), *_dispatchers(api)):
        module = changed.get(symbol.module) or api.modules[symbol.module]
        changed[symbol.module] = replace(module, symbol=_with_member(module.symbol, symbol.qualname, symbol))
    return changed


def _partials(api: Api) -> Iterator[Symbol]:
    pending = [module.symbol for module in api.modules.values() if any("partial" in name for name in module.callees)]
    while pending:
        for name, member in pending.pop().members.items():
            if member.kind == "class":
                pending.append(member)
            elif (name[0] != "_" or name.endswith("__")) and (function := as_function(api, member)):
                yield function


def _dispatchers(api: Api) -> Iterator[Symbol]:
    found: dict[str, Symbol] = {}
    for module in api.modules.values():
        for registration in module.registrations:
            function = _dispatcher(api, registration, module.symbol)
            if function and (signature := _implementation(function, registration, module.symbol.module)):
                known = found.get(function.id, function)
                found[function.id] = replace(known, dispatches=(*known.dispatches, signature))
    return iter(found.values())


def _dispatcher(api: Api, registration: Registration, module: Symbol) -> Symbol | None:
    """The project's ``singledispatch`` function that something is registered with, if that is what it is."""
    cls = api.symbol(f"{module.module}:{registration.cls}") if registration.cls else None
    found = (cls and cls.members.get(registration.function)) or api.resolve(registration.function, module)
    if not isinstance(found, Symbol) or found.module not in api.modules:
        return None
    return found if any("singledispatch" in decorator.name for decorator in found.decorators) else None


def _implementation(function: Symbol, registration: Registration, module: str) -> Signature | None:
    """The signature of an implementation, whose first parameter has the types that it is registered for."""
    signature = registration.signature or function.signature
    if not signature or not signature.parameters:
        return None
    first, *others = signature.parameters
    first = replace(first, annotation=" | ".join(registration.types) or first.annotation, module=module)
    return replace(signature, parameters=(first, *others), doc=registration.doc)


def _with_member(owner: Symbol, qualname: str, member: Symbol) -> Symbol:
    name, _, rest = qualname.partition(".")
    if name not in owner.members:
        return owner
    changed = _with_member(owner.members[name], rest, member) if rest else member
    return replace(owner, members={**owner.members, name: changed})
