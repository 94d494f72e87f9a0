"""How a class is called: by a written constructor, or by one that is made from its fields."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from refwright.api.installed import is_foreign
from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.model.symbols import Call, Parameter, Signature, Symbol

_FIELD_DECORATORS = re.compile(r"(.*\.)?dataclass|attrs?\.(s|attrs|define|frozen|mutable)")
_FIELD_BASES = {"NamedTuple": False, "TypedDict": True, "BaseModel": True, "BaseSettings": True, "Struct": False}
"""Bases of other libraries that make a constructor from annotations, and whether it takes keywords only."""
_FIELD_CALLS = {"field", "Field", "ib", "attrib"}


class Constructor(NamedTuple):
    """The ways to call a class. No signatures means that they are unknown."""

    signatures: tuple[Signature, ...] = ()
    method: Symbol | None = None
    """The ``__init__`` or ``__new__`` that was written, if one applies."""


class _Record(NamedTuple):
    """The options of a class whose constructor is made from its fields, as a dataclass's is."""

    keyword_only: bool = False
    makes_init: bool = True
    is_attrs: bool = False


def signatures_of(symbol: Symbol) -> tuple[Signature, ...]:
    """A function's overloads, or else its one signature."""
    if not symbol.signature:
        return symbol.overloads
    if not symbol.overloads:
        return (symbol.signature,)
    defaults = {parameter.name: parameter.default for parameter in symbol.signature.parameters}

    def filled(parameter: Parameter) -> Parameter:
        """An overload writes ``...`` for a default that the implementation spells out."""
        if parameter.default != "...":
            return parameter
        return replace(parameter, default=defaults.get(parameter.name) or "...")

    return tuple(replace(overload, parameters=tuple(map(filled, overload.parameters))) for overload in symbol.overloads)


def constructor(api: Api, cls: Symbol) -> Constructor:
    """The constructor that Python would use."""
    if api.is_enum(cls):
        return Constructor()
    unknown = api.unknown_bases(cls)
    fallback = None
    for owner in api.mro(cls):
        if isinstance(owner, Unknown):
            if owner.name in unknown:
                break
            continue
        # How a built-in class is called is not known, and the project's `__new__` says more than a library's method.
        if is_foreign(owner) and ("native" in owner.traits or (fallback and not is_foreign(fallback))):
            break
        if (init := owner.members.get("__init__")) and init.kind == "method":
            return Constructor(signatures_of(init), init)
        if (record := _record(api, owner)) and record.makes_init:
            return Constructor((Signature(_fields(api, owner), module=owner.module),))
        fallback = fallback or owner.members.get("__new__")
    return Constructor(signatures_of(fallback), fallback) if fallback else Constructor()


def _record(api: Api, cls: Symbol) -> _Record | None:
    """How the class is made into a record, if it is."""

    def record(keywords: dict[str, str], keyword_only: bool = False, is_attrs: bool = False) -> _Record:
        return _Record(
            keyword_only=keywords.get("kw_only", str(keyword_only)) == "True",
            makes_init=keywords.get("init") != "False",
            is_attrs=is_attrs,
        )

    for decorator in cls.decorators:
        found = api.resolve(decorator.name, cls)
        name = found.name if isinstance(found, Unknown) else decorator.name
        if isinstance(found, Unknown) and not _FIELD_DECORATORS.fullmatch(name):
            found = api.reach(decorator.name, cls)
        if isinstance(found, Symbol) and (transform := _transform(found)):
            return record(decorator.keywords, transform.keywords.get("kw_only_default") == "True")
        if _FIELD_DECORATORS.fullmatch(name):
            return record(decorator.keywords, is_attrs=name.startswith("attr"))
    for owner in api.mro(cls):
        if isinstance(owner, Unknown):
            package, _, name = owner.name.rpartition(".")
            if name in _FIELD_BASES and package.startswith(("typing", "pydantic", "msgspec")):
                return record(cls.keywords, _FIELD_BASES[name])
            continue
        metaclass = api.reach(owner.keywords["metaclass"], owner) if "metaclass" in owner.keywords else None
        for maker in (owner, metaclass) if owner is not cls else ():
            if isinstance(maker, Symbol) and (transform := _transform(maker)):
                return record(cls.keywords, transform.keywords.get("kw_only_default") == "True")
    return None


def _transform(symbol: Symbol) -> Call | None:
    return next((decorator for decorator in symbol.decorators if "dataclass_transform" in decorator.name), None)


def _fields(api: Api, cls: Symbol) -> tuple[Parameter, ...]:
    fields: dict[str, Parameter] = {}
    for owner in reversed(api.mro(cls)):
        if isinstance(owner, Unknown) or not (record := _record(api, owner)):
            continue
        keyword_only = record.keyword_only
        for name, member in owner.members.items():
            annotation = member.annotation or ""
            call = member.call if member.call and member.call.name.rpartition(".")[2] in _FIELD_CALLS else None
            is_field = annotation or call or owner.bases == ("typing.NamedTuple",)
            if member.kind != "attribute" or "instance" in member.traits or not is_field or "ClassVar" in annotation:
                continue
            if annotation.endswith("KW_ONLY"):
                keyword_only = True
            elif call and call.keywords.get("init") == "False":
                fields.pop(name, None)
            else:
                is_keyword = (call.keywords if call else {}).get("kw_only", str(keyword_only)) == "True"
                fields[name] = Parameter(
                    name=name.lstrip("_") if record.is_attrs else name,
                    kind="keyword-only" if is_keyword else "positional",
                    annotation=re.sub(r"^(?:\w+\.)?InitVar\[(.*)\]$", r"\1", annotation) or None,
                    default=field_default(member),
                    position=member.position,
                    module=owner.module,
                )
    return tuple(sorted(fields.values(), key=lambda parameter: parameter.kind == "keyword-only"))


def field_default(attribute: Symbol) -> str | None:
    """An attribute's value, seen through ``field(default=...)`` and its kin."""
    call = attribute.call
    if not call or call.name.rpartition(".")[2] not in _FIELD_CALLS:
        return attribute.value
    if factory := call.keywords.get("default_factory") or call.keywords.get("factory"):
        return factory.removeprefix("lambda:").strip() if factory.startswith("lambda:") else f"{factory}()"
    return call.keywords.get("default") or next((argument for argument in call.arguments if argument != "..."), None)
