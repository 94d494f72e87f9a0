"""Turns the references of a page into links.

A reference is found, missing or unknown. Only a missing one is a problem: that takes a name which is certainly the
project's own and certainly not there. An unknown label, page or link is a note. An unknown object is neither, as most
are other libraries'.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import assert_never
from urllib.parse import quote

from msgspec.structs import replace

from refwright.api.cpp.names import spellings
from refwright.api.installed import is_foreign
from refwright.api.namespaces import Found, Unknown
from refwright.model.nodes import rebuild, walk
from refwright.model.pages import Page
from refwright.model.symbols import Symbol, enclosing
from refwright.model.tree import Heading, Image, InlineCode, Link, Node, Nodes, Origin, Ref, RefRole, Toctree
from refwright.pages.nodes.structure import page_name
from refwright.resolve.index import Index, Place
from refwright.resolve.inventory import Inventories
from refwright.resolve.links import RelativeLinks
from refwright.resolve.navigation import Navigation, missing_page
from refwright.resolve.reports import Reports
from refwright.resolve.waivers import is_waived
from refwright.source.addresses import is_remote
from refwright.source.lazy_regex import lazy_regex

_FETCH = "build once with --fetch-inventories, or name a local copy of the other project's objects.inv"
_OBJECT_NAME = lazy_regex(r"[\w.:]+(\(\))?")
_LABEL_NOUNS = {RefRole.TERM: "term", RefRole.EQUATION: "equation", RefRole.SITE_CITATION: "citation"}
_INDEX_KINDS = {RefRole.MODULE: ("py:module",), RefRole.TYPE_NAME: ("py",)}
"""The roles that take only modules, or no modules. Any other takes both."""
_TYPE_ROLES = ("py:class", "py:exception", "py:type")
_FINISHED = {str, InlineCode}
"""Common kinds of node that hold nothing to resolve."""
_SAME_ON_EVERY_PAGE = {RefRole.ANNOTATION, RefRole.SYMBOL, RefRole.CPP_SYMBOL}
"""The roles of the names in signatures, which are most of a site's references and are never reported."""


class Resolver:
    """Resolves the references of one page. ``diagnostics`` holds the problems and the notes afterwards."""

    def __init__(self, index: Index, navigation: Navigation, inventories: Inventories, page: Page) -> None:
        self._index = index
        self._api = index.library.api
        self._navigation = navigation
        self._inventories = inventories
        self._knows_other_sites = inventories.has_rows()
        self._page = page
        self._numbers = navigation.numbers.get(page.name, {})
        self._own_labels = {(label.kind, label.name): (page.name, label) for label in reversed(page.labels)}
        self._reports = Reports()
        self._links = RelativeLinks(index, page, self._reports)
        self.diagnostics = self._reports.found
        self._memo = index.library.memo
        self._guesses: dict[tuple[RefRole, str, Origin], Link | None] = {}
        """The words in the types of a docstring, which come up again and again. They are never reported."""

    def resolve(self, nodes: Nodes) -> Nodes:
        """The nodes with links from the site's root in place of references and toctrees."""
        resolved: list[Node] = []
        for node in nodes:
            if type(node) in _FINISHED:
                resolved.append(node)
            elif type(node) is Ref:
                if node.role in _SAME_ON_EVERY_PAGE and _FINISHED.issuperset(map(type, node.children)):
                    key = (node.role, node.target, node.children, node.origin and node.origin.symbol)
                    resolved += self._memo.get(key, partial(self._linked, node))
                else:
                    resolved += self._linked(node)
            elif type(node) is Heading and node.anchor in self._numbers:
                resolved.append(replace(node, children=(self._numbers[node.anchor], *self.resolve(node.children))))
            elif type(node) is Toctree:
                resolved += self._navigation.contents(node, self._page.name)
            elif type(node) is Image and not is_remote(node.url):
                resolved.append(replace(node, url=quote(self._index.images[node.url])))
            else:
                resolved.append(rebuild(node, self.resolve))
        return tuple(resolved)

    def _linked(self, ref: Ref) -> Nodes:
        link = self._link_or_report(ref, ref.origin or Origin())
        children = self.resolve(ref.children) or (link.children if link else (ref.target,))
        if not link and ref.role is RefRole.AUTOREF and _may_be_plain_text(ref):
            children = ("[", *children, f"][{ref.target}]")  # Not a link after all, as in `[batch][dim]`.
        return (replace(link, children=children),) if link else children

    def check(self, nodes: Nodes) -> None:
        """Looks only for the references that would be reported, which is far less work than resolving all."""
        for node in walk(nodes):
            if isinstance(node, Ref) and node.origin and node.origin.position:
                reported = len(self.diagnostics)
                self._link_or_report(node, node.origin)
                if node.origin.symbol:  # The docstring may be on no page, and then the site loses nothing.
                    self.diagnostics[reported:] = [fault for fault in self.diagnostics[reported:] if fault.is_problem]

    def _link_or_report(self, ref: Ref, origin: Origin) -> Link | None:
        reported = len(self.diagnostics)
        link = self._link(ref, origin)
        if len(self.diagnostics) > reported and is_waived(self._index.library.options, ref):
            del self.diagnostics[reported:]
        return link

    def _link(self, ref: Ref, origin: Origin) -> Link | None:
        index, target = self._index, ref.target
        is_file = ref.role is RefRole.FILE and index.library.files.is_file(target.partition("#")[0])
        if ref.otherwise and not is_file and (ref.role is RefRole.FILE or ref.otherwise not in self._page.anchors):
            if link := self._link(Ref(RefRole.ANY, ref.otherwise), replace(origin, position=None)):
                return link
            if ref.role is RefRole.ADDRESS and target.endswith(f"#{ref.otherwise}") and self._is_of_code(ref.otherwise):
                if origin.position:  # As in `[text](#package.Class)`, which MyST looks up like any other name.
                    self._myst_name(ref.otherwise, origin)
                return None
            if ref.role is RefRole.FILE and not re.search(r"/|\.(md|rst|html)\b", ref.otherwise):
                link = self._links.to_file(target, replace(origin, position=None))
                if not link and origin.position:
                    self._myst_name(ref.otherwise, origin)
                return link
        match ref.role:  # The commonest come first.
            case RefRole.ANNOTATION:
                scope = self._api.symbol(origin.symbol)
                return self._to_found(self._api.resolve(target, scope) if scope else None)
            case RefRole.TYPE_NAME | RefRole.GUESS if not origin.position:
                if (key := (ref.role, target, origin)) not in self._guesses:
                    self._guesses[key] = self._object(ref, origin)
                return self._guesses[key]
            case RefRole.OBJECT | RefRole.TYPE_NAME | RefRole.GUESS | RefRole.MODULE:
                return self._object(ref, origin)
            case RefRole.SYMBOL:
                return self._to(index.by_symbol.get(target)) or self._to_foreign(self._api.symbol(target))
            case RefRole.PARAMETER:
                return self._parameter(target, origin)
            case RefRole.CPP_SYMBOL:
                return self._to(index.objects.get(("cpp", target)))
            case RefRole.OPERATOR:
                return self._to(index.objects.get(("op:operator", target)))
            case RefRole.CPP | RefRole.CPP_GUESS:
                return self._cpp(target, origin)
            case RefRole.AUTOREF:
                is_label = "." not in target or ("label", target.lower()) in index.labels
                found = self._label(RefRole.AUTOREF, target) if is_label else None
                link = found or self._object(ref, origin) or self._elsewhere("std:label", target.lower())
                if (
                    not link and re.fullmatch(r"\w{2,}(-\w+)+", target) and not _may_be_plain_text(ref)
                ):  # It can be no other library's object.
                    message = f"no heading or anchor is named '{target}', so the link is shown as text"
                    self._reports.unresolved(origin, target, message, "")
                return link
            case RefRole.DOWNLOAD:
                return Link(quote(index.downloads[target]), ())
            case RefRole.ADDRESS:
                return self._links.to_address(target, origin)
            case RefRole.FILE:
                return self._links.to_file(target, origin)
            case RefRole.DOC:
                return self._document(ref, origin)
            case RefRole.LABEL | RefRole.TERM | RefRole.EQUATION | RefRole.SITE_CITATION:
                if not (link := self._label(ref.role, target)):
                    self._no_label(ref, origin)
                return link
            case RefRole.EXTERNAL_DOC:
                return self._external(ref, origin, "doc")
            case RefRole.EXTERNAL_LABEL:
                return self._external(ref, origin, "label")
            case RefRole.EXTERNAL_TERM:
                return self._external(ref, origin, "term")
            case RefRole.ANY:
                return self._anything(ref, origin)
            case RefRole.LINK_TARGET | RefRole.WORD | RefRole.FOOTNOTE | RefRole.CITATION | RefRole.SUBSTITUTION:
                return None  # Its own page has settled all that can be.
        assert_never(ref.role)

    def _to(self, place: Place | None) -> Link | None:
        if place is None:
            return None
        return Link(
            self._index.url(place.page, place.item.anchor), (InlineCode(place.item.name),), title=place.item.name
        )

    def _to_found(self, found: Found | None, *, is_module: bool = False) -> Link | None:
        if found is None:
            return None
        if not isinstance(found, Unknown):
            return self._to(self._index.by_symbol.get(found.id)) or self._to_foreign(found)
        place = next(self._places([found.name], ("py",)), None)
        return self._to(place) or self._python_elsewhere(found.name, is_module=is_module)

    def _to_foreign(self, symbol: Symbol | None) -> Link | None:
        """Another library's symbol in that library's docs, which may have it under any package above its module."""
        if symbol is None or not is_foreign(symbol):
            return None
        names = (f"{module}.{symbol.qualname}".removeprefix("builtins.") for module in enclosing(symbol.module))
        return next(filter(None, map(self._python_elsewhere, names)), None)

    def _elsewhere(self, kind: str, name: str) -> Link | None:
        row = self._inventories.find(kind, name) if self._knows_other_sites else None
        return Link(row.url, (row.title or row.name,), title=row.name) if row else None

    def _python_elsewhere(self, name: str, *, is_module: bool = False) -> Link | None:
        """Another project's object. The role decides only where a module and something else share the name."""
        first, second = ("py:module", "py") if is_module else ("py", "py:module")
        return self._elsewhere(first, name) or self._elsewhere(second, name)

    def _places(self, names: list[str], kinds: tuple[str, ...]) -> Iterator[Place]:
        """The objects with some names that all end alike, and then those that have one as their second name."""
        index = self._index
        # Most words in the types of docstrings name nothing. One question spares the cache a dozen about each.
        if index.has_last_name(names[0].rpartition(".")[2]):
            yield from filter(None, (index.objects.get((kind, name)) for name in names for kind in kinds))
            if "py" in kinds:
                yield from filter(None, map(index.aliases.get, names))

    def _object(self, ref: Ref, origin: Origin) -> Link | None:
        index, api = self._index, self._api
        name = ref.target.lstrip(".")
        if "::" in name:
            return self._cpp(name, replace(origin, position=None))
        # `project:name` asks for another site's, which may be this very project's Python half.
        if ":" in name and (link := self._to(index.objects.get(("py", name.partition(":")[2])))):
            return link
        is_type = ref.role is RefRole.TYPE_NAME
        kinds = _INDEX_KINDS.get(ref.role, ("py", "py:module"))
        is_relative = ref.target.startswith(".")
        candidates = list(_candidates(name, origin, specific_first=is_relative))
        for place in self._places(candidates, kinds):
            if not is_type or place.item.role in _TYPE_ROLES:
                return self._to(place)
        # Sphinx stops here. The code also knows re-exports, inherited members and a docstring's imports.
        scope = api.symbol(origin.symbol)
        meanings = [api.lookup(candidate) for candidate in candidates if "." in candidate or candidate in api.modules]
        is_module = ref.role is RefRole.MODULE
        for found in [*meanings, api.resolve(name, scope) if scope else None]:
            is_fit = not is_type or not isinstance(found, Symbol) or found.kind == "class"
            if is_fit and (link := self._to_found(found, is_module=is_module)):
                return link
        if link := self._python_elsewhere(name, is_module=is_module):
            return link
        # As in Sphinx, `any` also takes the end of a name.
        may_be_end = ref.role is RefRole.ANY or name[:1].isupper()
        if ref.target.startswith(".") or (may_be_end and not any(isinstance(meaning, Symbol) for meaning in meanings)):
            places = [
                place
                for place in index.by_last_name.get(name.rpartition(".")[2], ())
                if place.item.name.endswith(f".{name}")
            ]
            places = [
                place for place in places if ref.target.startswith(".") or "." in name or place.item.role in _TYPE_ROLES
            ]
            is_foreign = scope is not None and isinstance(api.resolve(name, scope), Unknown) and ref.target[0] != "."
            if len({place.item.symbol or place.item.name for place in places}) == 1 and not is_foreign:
                return self._to(min(places, key=lambda place: place.item.rank))
        if (
            all(map(str.isidentifier, name.split(".")))
            and "." in name
            and name not in api.modules
            and api.lookup(name) is None
            and not any(isinstance(meaning, Symbol) for meaning in meanings)
        ):
            self._reports.missing_object(origin, index.library.surface.explain_missing(name))
        elif origin.position and (full := self._missing_member(name, candidates)):
            self._reports.missing_object(origin, index.library.surface.explain_missing(name if is_relative else full))
        elif origin.position and (message := index.library.surface.explain_misspelt_package(name)):
            self._reports.broken(origin, message)
        elif scope and api.resolve(name, scope):
            pass  # It names something of the module's that no site at hand shows.
        elif origin.position and index.library.is_survey and (full := self._undefined_member(candidates)):
            if not is_relative:
                self._reports.missing_object(origin, index.library.surface.explain_missing(full), full)
            elif not api.defines(name):  # After a dot, the name may be in any module or class.
                self._reports.missing_object(origin, index.library.surface.explain_missing(name), full)
        return None

    def _undefined_member(self, candidates: list[str]) -> str:
        """The full name of a member that no ancestor of a class defines, where all of them were read."""
        api = self._api
        if any(isinstance(api.lookup(candidate), Symbol) for candidate in candidates):
            return ""
        owner, _, name = candidates[0].rpartition(".")
        cls = api.lookup(owner) if owner else None
        if not isinstance(cls, Symbol) or cls.kind != "class" or api.unknown_bases(cls) or name in api.members(cls):
            return ""
        return candidates[0] if name.isidentifier() and name[0] != "_" else ""

    def _parameter(self, target: str, origin: Origin) -> Link | None:
        """A parameter's row, or else its object. A bare name belongs to the object whose docstring has it."""
        owner, _, name = target.rpartition(".")
        if owner:
            link = self._object(Ref(RefRole.OBJECT, owner), origin)
        else:
            link = self._to(self._index.by_symbol.get(origin.symbol.removesuffix(".__init__")))
        if link is None:
            return None
        full = f"{link.title}.params.{name}"
        return self._to(self._index.parameters.get(full)) or self._elsewhere("py:parameter", full) or link

    def _cpp(self, name: str, origin: Origin) -> Link | None:
        library = self._index.library
        found = library.cpp.lookup(name, origin.cpp_scope)
        # What the headers lack, a page may have declared by hand.
        names = [found[0].name] if found else spellings(name, origin.cpp_scope)
        link = self._to(next(filter(None, (self._index.objects.get(("cpp", full)) for full in names)), None))
        if not (link or found):
            link = self._label(RefRole.LABEL, name) or self._elsewhere("cpp", name)
            link = link or self._elsewhere("cpp", name.replace("::", "."))
        if not (link or found) and origin.position and (message := library.cpp_absence.explain(name, origin.cpp_scope)):
            self._reports.broken(origin, message)
        return link

    def _missing_member(self, name: str, candidates: list[str]) -> str:
        """The full name for ``Class.member``, if the class is at hand and surely lacks it."""
        if not re.fullmatch(r"[A-Z]\w*\.[a-zA-Z]\w*", name):
            return ""
        owners = {candidate: self._api.lookup(candidate.rpartition(".")[0]) for candidate in candidates}
        known = [
            candidate for candidate, owner in owners.items() if isinstance(owner, Symbol) and owner.kind == "class"
        ]
        return known[0] if known and all(self._api.lookup(candidate) is None for candidate in known) else ""

    def _label(self, role: RefRole, target: str) -> Link | None:
        index, name = self._index, target.lower()
        if role is RefRole.TERM:
            return self._to(index.objects.get(("std:term", name))) or self._elsewhere("std:term", name)
        keys = {RefRole.EQUATION: [("equation", f"equation-{name}")], RefRole.SITE_CITATION: [("citation", name)]}.get(
            role
        )
        for key in keys or [("label", name), ("heading" if role is RefRole.AUTOREF else "section", name)]:
            if found := self._own_labels.get(key) or index.labels.get(key):
                page, label = found
                return Link(index.url(page, label.anchor), (label.title or target,))
        return None if keys else self._elsewhere("std:label", name)

    def _no_label(self, ref: Ref, origin: Origin) -> None:
        """Reports a label as a problem, unless something that was not read may define it."""
        options, what = self._index.library.options, _LABEL_NOUNS.get(ref.role, "label")
        if ref.role is not RefRole.EQUATION:
            if self._may_be_in_unread_inventory(ref, origin):
                return self._unresolved(ref, origin, what, _FETCH)
            if options.is_open or self._index.lacks_pages:
                return self._unresolved(ref, origin, what)
        near = self._index.label_suggestion(ref.target.lower())
        return self._reports.broken(origin, f"{what} '{ref.target}' is not defined{near}")

    def _may_be_in_unread_inventory(self, ref: Ref, origin: Origin) -> bool:
        if self._inventories.are_complete:
            return False
        if origin.symbol or ":" in ref.target:
            return True
        disabled = self._index.library.options.values.get("intersphinx_disabled_reftypes")
        kind = "std:term" if ref.role is RefRole.TERM else "std:label"
        is_disabled = isinstance(disabled, list) and any(name in disabled for name in ("*", "std:*", kind))
        return not is_disabled and ref.role is not RefRole.SITE_CITATION  # No inventory has citations.

    def _unresolved(self, ref: Ref, origin: Origin, what: str, hint: str = "") -> None:
        # Without Sphinx's pages, a docstring's labels and pages belong to a manual that was not read.
        if not origin.symbol or self._index.library.options.tool == "sphinx":
            message = f"{what} '{ref.target}' is in nothing that was read, and is shown as text"
            self._reports.unresolved(origin, ref.target, message, hint)

    def _external(self, ref: Ref, origin: Origin, kind: str) -> Link | None:
        what = "page" if kind == "doc" else kind
        if link := self._elsewhere(f"std:{kind}", ref.target if kind == "doc" else ref.target.lower()):
            return link
        options = self._index.library.options
        if options.intersphinx_mapping and self._inventories.are_complete and not options.is_open:
            self._reports.broken(origin, f"{what} '{ref.target}' is in no other project's inventory")
        else:
            self._unresolved(ref, origin, what, _FETCH)
        return None

    def _anything(self, ref: Ref, origin: Origin) -> Link | None:
        reported = len(self.diagnostics)
        link = (
            self._label(RefRole.LABEL, ref.target)
            or self._document(ref, Origin())
            or self._label(RefRole.TERM, ref.target)
            or self._object(ref, origin)
            or self._link(Ref(RefRole.OPERATOR, ref.target), origin)
        )
        # A name that an object could have may be another library's, or be on no page.
        if not link and len(self.diagnostics) == reported and not _OBJECT_NAME.fullmatch(ref.target):
            self._no_label(ref, origin)
        return link

    def _is_of_code(self, name: str) -> bool:
        parts = name.split(".")
        return len(parts) > 1 and all(map(str.isidentifier, parts)) and parts[0] in self._api.modules

    def _myst_name(self, name: str, origin: Origin) -> None:
        """Reports a link in MyST whose address is neither a file nor a name that the site knows."""
        reported = len(self.diagnostics)
        self._object(Ref(RefRole.ANY, name), origin)
        if len(self.diagnostics) == reported:
            options = self._index.library.options
            is_closed = self._inventories.are_complete and not options.is_open and not self._index.lacks_pages
            may_be_object = "." in name and all(map(str.isidentifier, name.split(".")))
            is_sure = is_closed and not (may_be_object or options.may_generate(name) or name in self._api.modules)
            message = f"link to '{name}', which is no file, page, label or object of the site"
            self._reports.dead_link(origin, name, message, is_sure=is_sure)

    def _document(self, ref: Ref, origin: Origin) -> Link | None:
        index, target = self._index, ref.target
        names = (page_name(self._page.name, target), page_name("", target))
        for name in names:
            if name in index.paths:
                return self._links.to_old_page(name) or Link(index.url(name), (index.title(name),))
        if link := self._links.to_old_page(names[0]) or self._elsewhere("std:doc", target):
            return link
        if ":" in target:
            return self._external(ref, origin, "doc")
        has_no_manual = origin.symbol and index.library.options.tool != "sphinx"
        if origin.position and not has_no_manual:
            self.diagnostics.append(missing_page(index, names[0], origin.position))
        return None


def _may_be_plain_text(ref: Ref) -> bool:
    """Whether a ``[text][name]`` that leads nowhere may be two indexes or the like."""
    text = ref.children[0] if ref.children else ""
    if not isinstance(text, str) or "." in ref.target or " " in text.strip():
        return False
    return text != ref.target or len(text) < 3


def _candidates(name: str, origin: Origin, *, specific_first: bool) -> Iterator[str]:
    """The full names that a short one may stand for, in Sphinx's order."""
    module, cls = origin.module, origin.cls
    prefixes = ["", *(f"{scope}." for scope in (cls, module) if scope)]
    if module and cls:
        prefixes.append(f"{module}.{cls}.")
    ordered = list(dict.fromkeys(prefixes))
    return (prefix + name for prefix in (ordered[::-1] if specific_first else ordered))
