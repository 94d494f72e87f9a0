"""Which object an autodoc or autosummary name means, and which of its members autodoc shows."""

from collections.abc import Collection, Mapping

from refwright.api.factories import made_function
from refwright.api.lookup import Api, Member
from refwright.api.namespaces import Unknown
from refwright.model.symbols import Symbol
from refwright.pages.hooks import is_skipped
from refwright.pages.library import Library
from refwright.source.diagnostics import Diagnostic

_MODULES_WITHOUT_MEMBERS = {"enum", "typing", "typing_extensions"}
"""Their classes pass on no members that a reader would miss."""
_GROUP_ORDER = {"class": 1, "function": 2, "method": 3, "attribute": 4, "property": 4}


def guessed_kind(owner: str, name: str) -> str:
    """The kind of an object that is not in the code that was read, going by its name."""
    if owner:
        return "method"
    if name.isupper() and "_" in name:
        return "data"
    return "class" if name[:1].isupper() else "function"


def listed(option: str | None) -> list[str]:
    """The names in an option such as ``:members: a, b``."""
    return (option or "").replace(",", " ").split()


def module_members(api: Api, module: Symbol, *, uses_all: bool, imported: bool) -> dict[str, Symbol]:
    """A module's names as autodoc sees them: those of ``__all__``, or else those that it defines."""
    space = api.namespaces[module.module]
    # Of what a module imports from other libraries, only what `__all__` names is meant for its readers.
    meanings = dict(space.names) | {name: api.follow(api.descend(module, [name])) for name in space.exports or ()}
    found = {
        name: meaning for name, meaning in meanings.items() if isinstance(meaning, Symbol) and meaning.kind != "module"
    }
    if uses_all and space.exports is not None:
        return {name: found[name] for name in space.starred() if name in found}
    members = {name: symbol for name, symbol in found.items() if imported or symbol.module == module.module}
    return dict(sorted(members.items(), key=lambda item: (item[1].module == module.module, item[1].position)))


def select_members(
    library: Library, owner: Symbol, options: Mapping[str, str], losses: list[Diagnostic]
) -> dict[str, Member]:
    """The members that an ``automodule`` or ``autoclass`` shows, in order. A hook that fails is added to ``losses``."""
    api = library.api
    named = [
        name for option in ("members", "special-members", "private-members") for name in listed(options.get(option))
    ]
    if owner.kind == "class" and library.options.values.get("autodoc_class_signature") == "separated":
        named += ["__init__", "__new__"]
    wants_all = options.get("members") == "" or ("inherited-members" in options and "members" not in options)
    if not wants_all and not named:
        return {}  # The page then need not look into all that the owner imports or inherits.
    if owner.kind == "module":
        uses_all = "ignore-module-all" not in options
        everything = {
            name: api.view(symbol) for name, symbol in module_members(api, owner, uses_all=False, imported=True).items()
        }
        reached = {name: api.follow(api.descend(owner, [name])) for name in named if name.isidentifier()}
        everything |= {
            name: api.view(found)
            for name, found in reached.items()
            if isinstance(found, Symbol) and found.kind != "module"
        }
        offered = list(module_members(api, owner, uses_all=uses_all, imported="imported-members" in options))
    else:
        everything = api.members(owner)
        offered = [name for name, member in everything.items() if _is_offered(api, owner, member, options)]
    excluded = listed(options.get("exclude-members"))
    members = {}
    for name in dict.fromkeys([*(offered if wants_all else ()), *named]):
        if member := everything.get(name):
            is_wanted = name not in excluded and (name in named or _is_wanted(library, owner, name, member, options))
            if is_kept(library, owner, name, member.symbol, losses, is_wanted=is_wanted):
                members[name] = member
    order = options.get("member-order") or library.options.autodoc_member_order
    if order == "bysource":
        place = {name: index for index, name in enumerate(offered)}
        return dict(sorted(members.items(), key=lambda item: place.get(item[0], len(place))))
    groups = _GROUP_ORDER if order == "groupwise" else {}
    return dict(sorted(members.items(), key=lambda item: (groups.get(item[1].symbol.kind, 0), item[0])))


def is_kept(
    library: Library, owner: Symbol, name: str, member: Symbol, losses: list[Diagnostic], *, is_wanted: bool = True
) -> bool:
    """Whether a member is shown, once the project's ``autodoc-skip-member`` hooks have had their say."""
    skips, unfollowed = is_skipped(library, owner, name, member, skip=not is_wanted)
    losses += [loss for loss in unfollowed if loss not in losses]
    return not skips


def unread_members(api: Api, owner: Symbol, options: Mapping[str, str]) -> dict[str, Unknown]:
    """The members that ``:members:`` or ``__all__`` names, but that are native or another library's."""
    names = listed(options.get("members"))
    if owner.kind == "module" and options.get("members") == "" and "ignore-module-all" not in options:
        space = api.namespaces[owner.module]
        modules = {binding.name for binding in space.bindings.values() if binding.module and not binding.attribute}
        names = [name for name in space.exports or () if name not in modules and name[:1] != "_"]
    excluded = listed(options.get("exclude-members"))
    wanted = (name for name in names if name.isidentifier() and name not in excluded)
    found = {name: api.follow(api.descend(owner, [name])) for name in wanted}
    return {name: meaning for name, meaning in found.items() if isinstance(meaning, Unknown)}


def has_run_time_docstring(library: Library, symbol: Symbol) -> bool:
    """Whether a variable holds a function that may get a docstring when it is made, or a native object."""
    made = made_function(library.api, library.bodies, symbol)
    return made.may_have_docstring if made else _is_native_alias(library.api, symbol)


def _is_native_alias(api: Api, symbol: Symbol) -> bool:
    """As in ``add = _core.add``. A name in capitals is a constant, which has no docstring."""
    if "." in symbol.qualname or symbol.name.isupper():
        return False
    found = _named_by_value(api, symbol)
    return isinstance(found, Unknown) and api.is_own(found.name)


def _named_by_value(api: Api, variable: Symbol) -> Symbol | Unknown | None:
    """What a variable holds, if its value is a dotted name."""
    value = variable.value or ""
    return api.resolve(value, variable) if value.replace(".", "").isidentifier() else None


def unread_bases(api: Api, cls: Symbol, stops: Collection[str] = ()) -> list[str]:
    """The ancestors whose members cannot be listed, but for those at or above the classes named in ``stops``."""
    stopped: set[str] = set()
    for ancestor in api.mro(cls)[1:]:
        if ancestor.name.rpartition(".")[2] in stops:
            stopped.update(api.unknown_bases(ancestor) if isinstance(ancestor, Symbol) else [ancestor.name])
    names = (name for name in api.unknown_bases(cls) if "." in name and name not in stopped)
    return [name for name in names if name.partition(".")[0] not in _MODULES_WITHOUT_MEMBERS]


def _is_offered(api: Api, cls: Symbol, member: Member, options: Mapping[str, str]) -> bool:
    if member.owner is cls or member.symbol.name in cls.given_members:  # A base's hook sets those on the class itself.
        return True
    if "inherited-members" not in options:
        return False
    # The option may name the classes at which inheriting stops.
    stops = [
        ancestor
        for ancestor in api.mro(cls)
        if isinstance(ancestor, Symbol) and ancestor.name in listed(options["inherited-members"])
    ]
    return not any(member.owner is ancestor for stop in stops for ancestor in api.mro(stop))


def _is_wanted(library: Library, owner: Symbol, name: str, member: Member, options: Mapping[str, str]) -> bool:
    settings, symbol = library.options, member.symbol
    # To autodoc, an object that has only its class's docstring is undocumented.
    inherits = settings.autodoc_inherit_docstrings and not symbol.instance_of
    doc = (member.described_by if inherits else symbol).doc
    with_napoleon = settings.uses("napoleon") and symbol.doc is not None and owner.kind == "class"
    if symbol.is_init_only:
        return False
    if doc and ":meta private:" in doc.value:
        return "private-members" in options
    if name.startswith("__") and name.endswith("__"):
        by_setting = (
            settings.napoleon_include_init_with_doc
            if name == "__init__"
            else settings.napoleon_include_special_with_doc
        )
        if options.get("special-members") != "" and not (with_napoleon and by_setting):
            return False
    elif name[0] == "_" and not (doc and ":meta public:" in doc.value):
        is_exported = owner.kind == "module" and name in (library.api.namespaces[owner.module].exports or ())
        by_setting = with_napoleon and settings.napoleon_include_private_with_doc
        if options.get("private-members") != "" and not by_setting and not is_exported:
            return False
    if doc or not symbol.doc_complete or symbol.deprecated is not None:
        return True
    made = made_function(library.api, library.bodies, symbol)
    if made and (made.may_have_docstring or "undoc-members" in options):
        return True
    if symbol.kind == "attribute" and ("instance" in symbol.traits or owner.kind == "module"):
        return "undoc-members" in options and symbol.annotation is not None and "instance" not in symbol.traits
    return (
        "undoc-members" in options
        or _holds_described_class(library.api, symbol)
        or _may_inherit_doc(library, owner, symbol)
    )


def _holds_described_class(api: Api, symbol: Symbol) -> bool:
    """As in ``config_class = Config``. To autodoc such an attribute has the docstring of that class."""
    found = _named_by_value(api, symbol) if symbol.kind == "attribute" else None
    return isinstance(found, Symbol) and found.kind == "class" and found.has_doc


def _may_inherit_doc(library: Library, owner: Symbol, symbol: Symbol) -> bool:
    """Whether Sphinx might find a docstring that we cannot see. Showing the member keeps its address alive."""
    # Python writes docstrings for named tuples, their fields, and dataclasses.
    if symbol.kind == "class":
        is_dataclass = any(decorator.name.endswith("dataclass") for decorator in symbol.decorators)
        inherits = library.options.autodoc_inherit_docstrings and _has_described_base(library.api, symbol)
        return _is_named_tuple(symbol) or is_dataclass or inherits
    if owner.kind != "class" or (symbol.kind == "attribute" and _is_named_tuple(owner)):
        return owner.kind == "class"
    if symbol.kind == "property" and symbol.call and symbol.call.name != "property":
        return True  # A factory of properties tends to describe them.
    foreign = library.api.foreign_bases(owner)
    return library.options.autodoc_inherit_docstrings and symbol.kind != "attribute" and bool(foreign)


def _has_described_base(api: Api, cls: Symbol) -> bool:
    """Whether an ancestor has a docstring. Those of Python and of other libraries nearly always do."""
    return any(
        bool(ancestor.doc) if isinstance(ancestor, Symbol) else ancestor.name not in ("object", "builtins.object")
        for ancestor in api.mro(cls)[1:]
    )


def _is_named_tuple(cls: Symbol) -> bool:
    return any(base.endswith("NamedTuple") for base in cls.bases)
