"""Which symbols are public, and under which names."""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from refwright.api.installed import is_foreign
from refwright.api.lookup import Api, Member
from refwright.api.namespaces import Unknown
from refwright.api.ranked_names import RankedNames
from refwright.model.symbols import Symbol
from refwright.source.diagnostics import is_one_slip, suggestion
from refwright.source.recording import unrecorded
from refwright.source.vocabulary import Vocabulary

_TYPE_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")
_VENDORED = {"extern", "externals", "third_party", "vendor", "vendored"}
# These tell how an object is used, even without a word of description.
_SPECIAL_SHOWN = {f"__{name}__" for name in ("call", "contains", "enter", "getitem", "iter", "len", "next", "setitem")}
# Machinery whose docstrings are for maintainers, or are shown with the class.
_SPECIAL_HIDDEN = {"__init__", "__new__", "__post_init__", "__init_subclass__", "__repr__", "__str__", "__hash__"}


class Surface:
    """The public API of a project.

    It is worked out on first use, as written pages seldom need it. Reading :attr:`contents` does that.
    """

    def __init__(self, api: Api) -> None:
        self._api = api
        self._names = RankedNames()
        self._verdicts: dict[int, bool] = {}
        """Whether a member is public, by its address in memory. The ``Api`` keeps it, so that stays its own."""
        self._vocabularies: dict[str, Vocabulary] = {}
        self._has_members = False
        self._known_names: dict[str, list[str]] | None = None

    @cached_property
    def contents(self) -> dict[str, dict[str, Symbol]]:
        """What each public module offers apart from submodules, by the module's real name."""
        return unrecorded(self._find_contents)

    def _find_contents(self) -> dict[str, dict[str, Symbol]]:
        api = self._api
        contents: dict[str, dict[str, Symbol]] = {}
        pending = [(name, api.modules[name].symbol) for name in api.packages]
        aliased: list[tuple[str, Symbol]] = []
        # A module is known by an alias only if its own name is private.
        while pending or aliased:
            path, module = (pending or aliased).pop()
            self._names.add(module, path, (path != module.module,))
            if module.module in contents:
                continue
            contents[module.module] = {}
            pending += [
                (f"{path}.{submodule.name}", submodule)
                for submodule in api.submodules(module.module)
                if submodule.name[0] != "_" and submodule.name not in _VENDORED
            ]
            for name, symbol in self._offered(module).items():
                if symbol.kind != "module":
                    contents[module.module][name] = symbol
                    is_away = not f"{symbol.module}.".startswith(f"{module.module}.")
                    self._names.add(symbol, f"{path}.{name}", (path.count("."), name != symbol.name, is_away))
                elif symbol.module != f"{module.module}.{name}" or name[0] == "_":
                    aliased.append((f"{path}.{name}", symbol))
        return contents

    def all_names(self) -> dict[str, list[str]]:
        """The public names of every symbol that has any, by its id."""
        self._add_members()
        return self._names.of_all()

    def know_names(self, names: Callable[[], dict[str, list[str]]]) -> None:
        """Takes what :meth:`all_names` gave for an API of the same shape, unless it has been worked out here."""
        if not self._has_members:
            self._known_names = names()

    def is_public(self, symbol: Symbol) -> bool:
        """Whether a user is meant to reach the symbol."""
        return bool(self.public_names(symbol))

    def name(self, symbol: Symbol) -> str:
        """The preferred name: the shallowest public one, or that of the definition if there is none."""
        return names[0] if (names := self.public_names(symbol)) else symbol.path

    def public_names(self, symbol: Symbol) -> list[str]:
        """The names under which a symbol is meant to be used, the preferred one first."""
        if self._known_names is not None:
            return self._known_names.get(symbol.id, [])
        if "." in symbol.qualname:
            self._add_members()
        return self._names.of(symbol.id) if self.contents else []

    def aliases(self, symbol: Symbol) -> list[str]:
        """Every other name that reaches the symbol, public or not."""
        self._add_members()
        identity = symbol.id
        # Unlike a set, this keeps the names nearly in order, and thousands of them are then sorted far more quickly.
        names = dict.fromkeys([*self._names.of(identity), symbol.path, *self._bound.get(identity, ())])
        if "." in symbol.qualname and (parent := self._api.parent(symbol)) and parent.kind == "class":
            ending = f".{symbol.name}"
            names |= dict.fromkeys([name + ending for name in self._names.of(parent.id)])
        names.pop(self.name(symbol), None)
        return sorted(names)

    def members(self, cls: Symbol) -> dict[str, Member]:
        """The public members of a class, with those that it inherits from the project's own classes."""
        public = {}
        for name, member in self._api.members(cls).items():
            if (is_public := self._verdicts.get(address := id(member.symbol))) is None:
                is_public = self._verdicts[address] = not is_foreign(member.owner) and _is_public_member(name, member)
            if is_public:
                public[name] = member
        return public

    def foreign_members(self, cls: Symbol) -> dict[str, Member]:
        """The members that a class inherits from other libraries, without private and special ones."""
        members = ((name, member) for name, member in self._api.members(cls).items() if is_foreign(member.owner))
        return {name: member for name, member in members if name[0] != "_" and _is_public_member(name, member)}

    def unread(self, module: str) -> list[str]:
        """The public names of a module that are native, or are made at run time."""
        space, top = self._api.namespaces[module], module.partition(".")[0]
        names = space.starred() if self._api.modules[module].is_package or space.exports is not None else []
        return sorted(
            name
            for name in names
            if f"{module}.{name}" not in self._api.modules and name[0] != "_"
            if (found := space.names.get(name)) is None
            or (isinstance(found, Unknown) and found.name.startswith(f"{top}."))
        )

    def explain_missing(self, name: str) -> str:
        """The message for a name that the code lacks, with a similar or a moved one if there is any."""
        parent_name, _, last = name.rpartition(".")
        parent = self._api.lookup(parent_name) if parent_name else None
        hint = suggestion(name, map(self.name, self._by_last_name.get(last, ())))
        if not hint and isinstance(parent, Symbol):
            hint = self._names_in(parent).suggestion(last, f"{parent_name}.")
        return f"'{name}' is not in the code{hint}"

    def explain_misspelt_package(self, name: str) -> str:
        """The message for a name that would be the project's but for a typo in its first part, or else ""."""
        first, _, rest = name.partition(".")
        tops = {package.partition(".")[0] for package in self._api.packages}
        if not rest or first in tops or first in sys.stdlib_module_names:
            return ""
        for top in sorted(tops):
            # A longer name, such as `torchx` beside `torch`, is more likely another project's.
            is_longer = first.startswith(top) and first != top + top[-1]
            is_slip = not is_longer and len(top) > 3 and is_one_slip(first.lower(), top.lower())
            if is_slip and first not in self._imported and isinstance(self._api.lookup(f"{top}.{rest}"), Symbol):
                return f"'{name}' misspells the package's name; did you mean '{top}.{rest}'?"
        return ""

    def _names_in(self, parent: Symbol) -> Vocabulary:
        """The members of a class, or else the names and the submodules of a module."""
        if parent.id not in self._vocabularies:
            if parent.kind == "class":
                names = list(self._api.members(parent))
            else:
                submodules = (submodule.name for submodule in self._api.submodules(parent.module))
                names = [*self._api.namespaces[parent.module].names, *submodules]
            self._vocabularies[parent.id] = Vocabulary(names)
        return self._vocabularies[parent.id]

    @cached_property
    def _by_last_name(self) -> dict[str, list[Symbol]]:
        self._add_members()
        found: dict[str, list[Symbol]] = {}
        for symbol in self._names.symbols.values():
            found.setdefault(symbol.name, []).append(symbol)
        return found

    @cached_property
    def _imported(self) -> set[str]:
        bindings = (binding for module in self._api.modules.values() for binding in module.bindings)
        return {
            name
            for binding in bindings
            if binding.kind == "import"
            for name in (binding.name, binding.module.partition(".")[0])
        }

    @cached_property
    def _bound(self) -> dict[str, list[str]]:
        bound: dict[str, list[str]] = defaultdict(list)
        for module, space in self._api.namespaces.items():
            paths = {module, *self._names.of(f"{module}:")}
            for name, found in space.names.items():
                if isinstance(found, Symbol):
                    bound[found.id] += [f"{path}.{name}" for path in paths]
        return bound

    def _add_members(self) -> None:
        """Finds the members of every public class. That is most of the work, and a site seldom needs it."""
        if self.contents and not self._has_members:
            self._has_members = True
            unrecorded(self._find_members)

    def _find_members(self) -> None:
        names = self._names
        pending = [(cls, names.ranks(cls)) for cls in names.symbols.values() if cls.kind == "class"]
        while pending:
            cls, ranks = pending.pop()
            members = self.members(cls)
            names.add_members(cls, ranks, members.values())
            for name, (symbol, owner, _) in members.items():
                if owner is cls and symbol.kind == "class":
                    pending.append((symbol, {f"{path}.{name}": (False, *rank) for path, rank in ranks.items()}))

    def _offered(self, module: Symbol) -> dict[str, Symbol]:
        space = self._api.namespaces[module.module]
        offered = {}
        for name in space.starred():
            found = space.names.get(name)
            if isinstance(found, Symbol) and (name in (space.exports or ()) or self._is_meant(module, name, found)):
                offered[name] = found
        return {name: symbol for name, symbol in offered.items() if not _is_marked_private(symbol)}

    def _is_meant(self, module: Symbol, name: str, symbol: Symbol) -> bool:
        """Whether a name without an underscore is API, in a module that has no ``__all__`` to say so."""
        binding = self._api.namespaces[module.module].bindings[name]
        is_variable = symbol.kind == "attribute" or symbol.partial_of
        if is_variable and (symbol.module == module.module or binding.name == "*"):
            source = self._api.namespaces[symbol.module]
            is_type_variable = symbol.call is not None and symbol.call.name.endswith(_TYPE_VARIABLES)
            is_listed = name in (source.exports or ())
            if is_type_variable or not (symbol.has_doc or name[0].isupper() or is_listed):
                return False  # A logger or a scratch variable.
        if symbol is module:
            return False
        if symbol.module == module.module or binding.explicit or binding.kind in ("alias", "lazy"):
            return True
        is_package = self._api.modules[module.module].is_package
        is_below = symbol.module.startswith(f"{module.module}.")
        if symbol.kind == "module":
            return is_package and is_below
        if binding.name == "*":
            # A star also drags along whatever its module imported for its own use.
            source = self._api.namespaces[binding.module]
            is_offered = source.exports is not None or f"{symbol.module}.".startswith(f"{binding.module}.")
            return (is_offered or "._" in symbol.module) and (is_package or "._" in binding.module)
        return is_package and (is_below or "._" in symbol.module)


def _is_public_member(name: str, member: Member) -> bool:
    symbol = member.symbol
    if _is_marked_private(symbol) or symbol.is_init_only:
        return False
    if name.startswith("__") and name.endswith("__"):
        return symbol.kind == "method" and name not in _SPECIAL_HIDDEN and (symbol.has_doc or name in _SPECIAL_SHOWN)
    if "instance" in symbol.traits and not (symbol.has_doc or symbol.annotation):
        return False
    return name[0] != "_" or bool(symbol.doc and ":meta public:" in symbol.doc.value)


def _is_marked_private(symbol: Symbol) -> bool:
    return (doc := symbol.doc) is not None and ":meta private:" in doc.value
