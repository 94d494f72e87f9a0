"""Which object a doc-builder name means, and the name under which doc-builder publishes an object."""

from refwright.api.lookup import Api
from refwright.model.symbols import Symbol


def full_name(api: Api, written: str) -> str:
    """The absolute name for one that may leave out the package. The package that has the object is preferred."""
    if api.is_own(written):
        return written
    # A package such as `optimum.intel` may be documented from its root too.
    roots = dict.fromkeys([*api.packages, *(package.partition(".")[0] for package in api.packages)])
    candidates = [f"{root}.{written}" for root in roots]
    for whole in (written, written.partition(".")[0]):
        for root, candidate in zip(roots, candidates, strict=True):
            if isinstance(api.lookup(f"{root}.{whole}"), Symbol):
                return candidate
    return next(iter(candidates), written)


def home_module(api: Api, symbol: Symbol) -> str:
    """The outermost package that offers a symbol, among those around its definition. Its anchor starts with that."""
    outer_name = symbol.qualname.partition(".")[0]
    parts = symbol.module.split(".")
    for length in range(1, len(parts)):
        package = ".".join(parts[:length])
        found = api.lookup(f"{package}.{outer_name}")
        if isinstance(found, Symbol) and found.id == f"{symbol.module}:{outer_name}":
            return package
    return symbol.module
