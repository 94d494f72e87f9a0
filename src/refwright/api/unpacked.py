"""The keywords that ``**options: Unpack[Options]`` stands for."""

from msgspec.structs import replace

from refwright.api.fields import record_fields
from refwright.api.lookup import Api
from refwright.model.symbols import Parameter, Signature, Symbol
from refwright.source.lazy_regex import lazy_regex

_UNPACK = lazy_regex(r"(?:\w+\.)?Unpack\[([\w.]+)(?:\[.*\])?\]")


def unpacked_keywords(api: Api, signature: Signature) -> tuple[Parameter, ...]:
    """A parameter for each key of the ``TypedDict``, with the key's description."""
    last = signature.parameters[-1] if signature.parameters else None
    if not last or last.kind != "keywords" or not (written := _UNPACK.fullmatch(last.annotation or "")):
        return ()
    scope = api.symbol(f"{last.module or signature.module}:") if signature.module else None
    options = api.reach(written[1], scope) if scope else None
    if not isinstance(options, Symbol) or options.kind != "class":
        return ()
    return tuple(replace(field.parameter, doc=field.attribute.doc) for field in record_fields(api, options).values())
