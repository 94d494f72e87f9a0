"""How a class is called: by a written constructor, or by one that is made from its fields."""

from typing import NamedTuple

from msgspec.structs import replace

from refwright.api.fields import field_parameters
from refwright.api.installed import is_foreign
from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.api.records import Record, may_inherit_record, record_of
from refwright.extract.python.made_classes import class_of_call
from refwright.model.symbols import Parameter, Signature, Symbol


class Constructor(NamedTuple):
    """The ways to call a class. No signatures means that they are unknown."""

    signatures: tuple[Signature, ...] = ()
    method: Symbol | None = None
    """The ``__init__`` or ``__new__`` that was written, if one applies."""


def signatures_of(symbol: Symbol) -> tuple[Signature, ...]:
    """A function's overloads, or else its one signature."""
    signature, overloads = symbol.signature, symbol.overloads
    if not signature:
        return overloads
    if not overloads:
        return (signature,)
    defaults = {parameter.name: parameter.default for parameter in signature.parameters}

    def filled(parameter: Parameter) -> Parameter:
        """An overload writes ``...`` for a default that the implementation spells out."""
        if parameter.default != "...":
            return parameter
        return replace(parameter, default=defaults.get(parameter.name) or "...")

    return tuple(replace(overload, parameters=tuple(map(filled, overload.parameters))) for overload in overloads)


def constructor(api: Api, cls: Symbol) -> Constructor:
    """The constructor that Python would use."""
    if api.is_enum(cls):
        return Constructor()
    unknown = api.unknown_bases(cls)
    fallback = None
    # Asking this of each ancestor would take quadratic time.
    may_inherit = not _written_init(cls) and may_inherit_record(api, cls)
    for owner in api.mro(cls):
        if isinstance(owner, Unknown):
            if not fallback and (signature := _named_tuple_signature(owner, cls)):
                return Constructor((signature,))
            if owner.name in unknown:
                break
            continue
        # How a built-in class is called is not known, and the project's `__new__` says more than a library's method.
        if is_foreign(owner) and ("native" in owner.traits or (fallback and not is_foreign(fallback))):
            break
        if init := _written_init(owner):
            return _written_constructor(api, cls, init)
        if (owner.decorators or may_inherit) and (record := record_of(api, owner)) and record.makes_init:
            return _record_constructor(api, owner, record)
        fallback = fallback or owner.members.get("__new__")
    return Constructor(signatures_of(fallback), fallback) if fallback else Constructor()


def made_init(api: Api, cls: Symbol) -> Signature | None:
    """The signature of the ``__init__`` that a dataclass, an attrs class or their like is given."""
    signatures, method = constructor(api, cls)
    if method or not signatures:
        return None
    records = (record_of(api, owner) for owner in api.mro(cls) if isinstance(owner, Symbol))
    is_made = any(record and record.maker in ("dataclass", "attrs", "dataclass_transform") for record in records)
    return replace(signatures[0], returns="None") if is_made else None


def takes_only_its_fields(api: Api, cls: Symbol) -> bool:
    """For a constructor that is made from fields: whether any call that its signature does not fit surely fails."""
    known = [owner for owner in api.mro(cls) if isinstance(owner, Symbol)]
    records = [record for owner in known if (record := record_of(api, owner))]
    # pydantic ignores what it does not know, and a `TypedDict` is called like any `dict`.
    return not api.unknown_bases(cls) and not any(
        record.validates
        or record.maker == "TypedDict"
        or "**" in record.options
        or record.options.get("kw_only", "False") not in ("True", "False")
        or (record.is_inherited and _inherited_init(api, cls))
        for record in records
    )


def _record_constructor(api: Api, cls: Symbol, record: Record) -> Constructor:
    if (parameters := field_parameters(api, cls)) is None:
        return Constructor()
    init = _inherited_init(api, cls) if record.is_inherited else None
    adds_fields = any(parameter.name in cls.members for parameter in parameters)
    # pydantic never replaces a written `__init__`. Other libraries may, but need not unless there are new fields.
    if init and (record.maker == "pydantic" or not adds_fields):
        return _written_constructor(api, cls, init)
    return Constructor((Signature(parameters, module=cls.module),))


def _written_constructor(api: Api, cls: Symbol, init: Symbol) -> Constructor:
    """A pydantic model's ``__init__`` hands its ``**data`` on, so the fields are parameters too."""
    signatures = signatures_of(init)
    last = signatures[0].parameters[-1:] if len(signatures) == 1 else ()
    if last and last[0].kind == "keywords" and (record := record_of(api, cls)) and record.maker == "pydantic":
        own = signatures[0].parameters[:-1]
        taken = {parameter.name for parameter in own}
        fields = (
            field
            for field in field_parameters(api, cls) or ()
            if field.kind != "keywords" and taken.isdisjoint([field.name, *field.other_names])
        )
        signatures = (replace(signatures[0], parameters=(*own, *fields, *last)),)
    return Constructor(signatures, init)


def _named_tuple_signature(base: Unknown, cls: Symbol) -> Signature | None:
    """For a base that is written as a call, as in ``class Point(namedtuple("Point", "x y"))``."""
    if not (made := class_of_call(base.name, cls)) or made.bases != ("typing.NamedTuple",) or not made.members:
        return None
    parameters = (Parameter(name, "positional", field.annotation, field.value) for name, field in made.members.items())
    return Signature(tuple(parameters), module=cls.module)


def _written_init(cls: Symbol) -> Symbol | None:
    init = cls.members.get("__init__")
    return init if init and init.kind == "method" else None


def _inherited_init(api: Api, cls: Symbol) -> Symbol | None:
    """The nearest ``__init__`` that one of the project's own records among the ancestors has written."""
    for owner in api.mro(cls)[1:]:
        if isinstance(owner, Symbol) and not is_foreign(owner) and (init := _written_init(owner)):
            kinds = [parameter.kind for parameter in init.signature.parameters] if init.signature else []
            # One that takes anything is there for type checkers, or says nothing that the fields do not.
            if kinds != ["variadic", "keywords"] and record_of(api, owner):
                return init
    return None
