"""The lists of parameters in C++ doc comments, beside the declarations."""

from collections.abc import Iterator
from typing import NamedTuple

from refwright.model.cpp import CppParameter, CppSymbol
from refwright.pages.library import Library
from refwright.source.text import Position
from refwright.survey.cpp_comments import listed_names


class Listing(NamedTuple):
    """One comment's ``\\param`` entries, or its ``\\tparam`` entries."""

    symbol: CppSymbol
    noun: str
    entries: dict[str, Position]
    unknown: list[str]
    """The entries that are surely no parameter."""
    left: list[CppParameter]
    """The named parameters that have no entry."""


def listings(library: Library) -> Iterator[Listing]:
    """The lists of the public symbols."""
    for symbol in (public for public in library.cpp.public if public.doc and "param" in public.doc.value):
        # A specialisation's comment describes the arguments of its template, and an option's that of its setter.
        if symbol.kind == "option" or (symbol.local.endswith(">") and symbol.kind != "function"):
            continue
        for noun, declared in (("parameter", symbol.parameters), ("template parameter", symbol.template)):
            entries = dict(listed_names(library, symbol, of_template=noun != "parameter"))
            # A class, an alias or a pointer may describe the parameters of something that it stands for.
            if entries and declared is not None:
                entries = {name.removesuffix("..."): place for name, place in entries.items()}
                unknown = [name for name in entries if _is_unknown(library, symbol, declared, name)]
                left = [parameter for parameter in declared if parameter.name and parameter.name not in entries]
                is_renamed = not set(symbol.other_names).isdisjoint(
                    entries.keys() - {parameter.name for parameter in declared}
                )
                yield Listing(symbol, noun, entries, unknown, [] if is_renamed else left)


def _is_unknown(library: Library, symbol: CppSymbol, declared: tuple[CppParameter, ...], name: str) -> bool:
    api = library.cpp
    # One comment may stand for the overloads below it, and a member's may describe its class's parameters.
    others = [
        symbol,
        *(overload for overload in api.by_name[symbol.name] if not overload.doc),
        api.scope_of(symbol.scope),
    ]
    known = {
        parameter.name
        for other in others
        if other
        for parameter in (*(other.parameters or ()), *(other.template or ()))
    }
    is_open = any("..." in parameter.text or not (parameter.name or parameter.default) for parameter in declared)
    return name.isidentifier() and name not in (*known, *symbol.other_names) and not is_open
