"""Whether an object that no page shows is meant for users, going by what the pages do with its neighbours."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from refwright.model.symbols import Symbol
from refwright.rules.evidence.case import Case
from refwright.source.lazy_regex import lazy_regex

_FOR_HELPERS = lazy_regex(r"(utils?|utilities|helpers?|\b(common|misc|compat))$")
_FEW = 3
_MANY_IN_CLASS = 8
_MANY_IN_PROJECT = 20


class Audience:
    """Most projects describe far more than they mean to publish.

    Args:
        case: The project.
        left_out: Its public, described members of classes that are shown without them, each with that class.
        called: The ids of the symbols that its examples call.
    """

    def __init__(self, case: Case, left_out: Iterable[tuple[Symbol, Symbol]], called: set[str]) -> None:
        self._called = called
        self._case, self._shown = case, case.survey.shown
        self._left_out = Counter(cls.id for cls, _ in left_out)
        self._homes = {identity.partition(":")[0] for identity in self._shown}

    def wants_member(self, cls: Symbol, member: Symbol) -> bool:
        """False where the pages, or this class's entry, plainly show only a choice of members."""
        left_out, shown = self._left_out[cls.id], self._shown_members(cls)
        if self._is_taught(member):
            return True
        if (shown or len(self._left_out) >= _MANY_IN_CLASS) and self._is_inner_working(cls, member):
            return False
        if self._fills_in_protocol(member):
            return False
        if left_out <= shown:
            return True
        if _is_brief(member) and (shown or len(self._left_out) >= _MANY_IN_CLASS):
            return False
        is_chosen = shown > 0 and left_out >= _MANY_IN_CLASS
        return not (is_chosen or self._is_habit)

    def wants_from_package(self, package: str, symbol: Symbol) -> bool:
        """False for a subpackage whose exports are mostly on no page, as those of building blocks are."""
        described = [other for other in self._case.surface.contents[package].values() if other.has_doc]
        shown = sum(other.id in self._shown for other in described)
        is_mostly_hidden = len(described) - shown > max(shown, _FEW) and "." in package
        return not is_mostly_hidden or self._is_taught(symbol)

    def wants_from_module(self, symbol: Symbol) -> bool:
        """For what no package exports: whether the pages show others of its module, or most modules beside that."""
        api = self._case.api
        if self._is_taught(symbol):
            return True
        if symbol.kind == "attribute":
            return False
        if symbol.module in self._homes:
            described = [
                other for other in self._case.surface.contents.get(symbol.module, {}).values() if other.has_doc
            ]
            shown = sum(other.id in self._shown for other in described)
            return len(described) - shown <= max(shown, _FEW)
        package = symbol.module.rpartition(".")[0]
        beside = [module.module for module in api.submodules(package) if module.name[0] != "_"] if package else []
        shown = len(self._homes.intersection(beside))
        return not _FOR_HELPERS.search(symbol.module) and len(beside) - shown <= max(shown, _FEW)

    def is_helper(self, symbol: Symbol) -> bool:
        """Whether a function lies in a module such as ``utils``, for the project's other modules to call."""
        if symbol.kind != "function" or not any(map(_FOR_HELPERS.search, symbol.module.split("."))):
            return False
        return not self._is_taught(symbol) and self._case.doubts.is_called_elsewhere(symbol)

    def _is_taught(self, symbol: Symbol) -> bool:
        """Whether it has an example, is called in one, or has a row in a table."""
        return symbol.id in self._named or bool(self._case.survey.blocks(symbol))

    def _is_inner_working(self, cls: Symbol, member: Symbol) -> bool:
        """Whether it is a step of the class's other methods, or comes from a base that has no public name."""
        owner = self._case.api.parent(member) or cls
        if owner is not cls and not self._case.surface.is_public(owner):
            return not any(other.id in self._shown for other in owner.members.values())
        return bool(re.search(rf"self\.{member.name}\b", self._case.library.bodies.text(owner)))

    def _fills_in_protocol(self, member: Symbol) -> bool:
        """Whether it overrides a method that its base describes, where the pages pass over that as well."""
        api = self._case.api
        bases = (base for base in api.mro(api.parent(member) or member)[1:] if isinstance(base, Symbol))
        return any(member.name in base.members and base.members[member.name].has_doc for base in bases)

    def _shown_members(self, cls: Symbol) -> int:
        members = self._case.surface.members(cls)
        return sum(member.symbol.id in self._shown for name, member in members.items() if name != "__init__")

    @cached_property
    def _is_habit(self) -> bool:
        """Whether many classes are shown without some member, and over a third of those that have any."""
        classes = (cls for cls in self._case.survey.offered if cls.kind == "class" and cls.id in self._shown)
        whole = sum(
            any(member.id in self._shown for member in cls.members.values())
            for cls in classes
            if cls.id not in self._left_out
        )
        return len(self._left_out) >= _MANY_IN_PROJECT and len(self._left_out) * 2 > whole

    @cached_property
    def _named(self) -> set[str]:
        listed = (listing.symbol for page in self._case.survey.index.pages.values() for listing in page.listings)
        return {*self._called, *listed}


def _is_brief(symbol: Symbol) -> bool:
    """Whether its docstring is one line, as that of a helper often is."""
    return symbol.doc is not None and "\n" not in symbol.doc.value.strip()
