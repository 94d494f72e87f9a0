"""Which members a ``::: name`` block of mkdocstrings shows, and in what order."""

import re

from refwright.api.lookup import Api, Member
from refwright.model.mkdocstrings import DEFAULT_FILTERS, MkdocstringsOptions
from refwright.model.symbols import Symbol
from refwright.pages.python.selection import module_members

_KIND_ORDER = {"attribute": 0, "property": 0, "class": 1, "function": 2, "method": 2}


def named(selection: bool | tuple[str, ...] | None) -> tuple[str, ...]:
    """The names that ``members`` or ``inherited_members`` lists."""
    return selection if isinstance(selection, tuple) else ()


def members_of_module(api: Api, module: Symbol, options: MkdocstringsOptions) -> dict[str, Member]:
    """The classes, functions and attributes to show. One that is only imported must be public or be asked for."""
    symbols = module_members(api, module, uses_all=False, imported=True)
    exports = api.namespaces[module.module].exports or ()
    if options.members_order == "__all__":
        symbols = {**{name: symbols[name] for name in exports if name in symbols}, **symbols}
    offered = {name: api.view(symbol) for name, symbol in symbols.items()}
    if options.members is not None:
        return _ordered(_asked_for(offered, options), options)
    if options.filters == "public" and exports:
        kept = [name for name in offered if name in exports]
    else:
        kept = [name for name in offered if _passes(name, options) and _is_own_or_exported(api, module, name)]
    return _ordered(_described({name: offered[name] for name in kept}, options), options)


def members_of_class(api: Api, cls: Symbol, options: MkdocstringsOptions) -> dict[str, Member]:
    """The members to show. The inherited ones that are named pass every filter."""
    everything = api.members(cls)
    inherited = {name: member for name, member in everything.items() if member.owner is not cls}
    takes_inherited = options.inherited_members is True or bool(named(options.members))
    offered = {name: member for name, member in everything.items() if takes_inherited or name not in inherited}
    if options.members is None:
        chosen = _described({name: member for name, member in offered.items() if _passes(name, options)}, options)
    elif not options.members and options.inherited_members is True:
        chosen = inherited
    else:
        chosen = _asked_for(offered, options)
    also = {name: inherited[name] for name in named(options.inherited_members) if name in inherited}
    return _ordered(chosen | also, options)


def submodules_of(api: Api, module: Symbol, options: MkdocstringsOptions) -> list[Symbol]:
    """The modules that ``show_submodules`` adds."""
    submodules = api.submodules(module.module) if options.show_submodules else []
    if options.members is None:
        return [inner for inner in submodules if _passes(inner.name, options) and inner.name != "__main__"]
    return [inner for inner in submodules if options.members is True or inner.name in named(options.members)]


def _asked_for(offered: dict[str, Member], options: MkdocstringsOptions) -> dict[str, Member]:
    if options.members is True:
        return offered
    return {name: offered[name] for name in named(options.members) if name in offered}


def _is_own_or_exported(api: Api, module: Symbol, name: str) -> bool:
    """What a star import brings counts as the module's own."""
    space = api.namespaces[module.module]
    binding = space.bindings.get(name)
    is_imported = binding is not None and binding.kind in ("import", "lazy") and binding.name != "*"
    return not is_imported or name in (space.exports or ())


def _described(members: dict[str, Member], options: MkdocstringsOptions) -> dict[str, Member]:
    """Those that have a docstring, or a member with one, unless the others are asked for too."""
    return {
        name: member
        for name, member in members.items()
        if options.show_if_no_docstring
        or member.described_by.doc
        or any(inner.doc for inner in member.symbol.members.values())
    }


def _ordered(members: dict[str, Member], options: MkdocstringsOptions) -> dict[str, Member]:
    if named(options.members):
        return members
    names = list(members) if options.members_order in ("source", "__all__") else sorted(members)
    if options.group_by_category is not False:
        names.sort(key=lambda name: _KIND_ORDER.get(members[name].symbol.kind, 0))
    return {name: members[name] for name in names}


def _passes(name: str, options: MkdocstringsOptions) -> bool:
    """The last filter that matches decides. If none does, the name stays unless all filters are inclusive."""
    if options.filters == "public":
        return not name.startswith("_") or (name.startswith("__") and name.endswith("__"))
    patterns = DEFAULT_FILTERS if options.filters is None else options.filters
    for pattern in reversed(patterns):
        try:
            if re.search(pattern.removeprefix("!"), name):
                return not pattern.startswith("!")
        except re.error:
            continue
    return not patterns or any(pattern.startswith("!") for pattern in patterns)
