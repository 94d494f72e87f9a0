"""Turns the references of a page into links.

A reference is found, missing or unknown. Only a missing one is reported: that takes a name which
is certainly the project's own and certainly not there.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import assert_never
from urllib.parse import quote

from msgspec.structs import replace

from refwright.api.namespaces import Found, Unknown
from refwright.model.pages import Page
from refwright.model.symbols import Symbol
from refwright.model.tree import Image, InlineCode, Link, Node, Nodes, Origin, Ref, RefRole, Toctree, rebuild, walk
from refwright.pages.nodes.structure import page_name
from refwright.resolve.index import Index, Place
from refwright.resolve.inventory import Inventories
from refwright.resolve.navigation import Navigation, missing_page
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic, suggestion

_HISTORY = re.compile(
    r"(^|/)(change(s|logs?)|history|news|releases?([-_]?notes)?|whats_?new|upgrad\w+|migrat\w+)(/|\.(rst|md|txt)$)(?!.*\.py$)",
    re.I,
)
_LABEL_NOUNS = {RefRole.TERM: "term", RefRole.EQUATION: "equation", RefRole.SITE_CITATION: "citation"}
_INDEX_KINDS = {RefRole.MODULE: ("py:module",), RefRole.TYPE_NAME: ("py",)}
"""The roles that take only modules, or no modules. Any other takes both."""
_TYPE_ROLES = ("py:class", "py:exception", "py:type")


def is_history(file: str) -> bool:
    """Whether a file is release notes or an upgrade guide, which rightly name what is gone."""
    return bool(_HISTORY.search(file))


class Resolver:
    """Resolves the references of one page. ``diagnostics`` holds the missing ones afterwards."""

    def __init__(self, index: Index, navigation: Navigation, inventories: Inventories, page: Page) -> None:
        self._index = index
        self._api = index.library.api
        self._navigation = navigation
        self._inventories = inventories
        self._page = page
        self.diagnostics: list[Diagnostic] = []

    def resolve(self, nodes: Nodes) -> Nodes:
        """The nodes with links from the site's root in place of references and toctrees."""
        resolved: list[Node] = []
        for node in nodes:
            if isinstance(node, str):
                resolved.append(node)
            elif isinstance(node, Ref):
                link = self._link(node, node.origin or Origin())
                children = self.resolve(node.children) or (link.children if link else (node.target,))
                if (
                    not link
                    and node.role is RefRole.AUTOREF
                    and "." not in node.target
                    and isinstance(children[0], str)
                ):
                    children = ("[", *children, f"][{node.target}]")  # Not a link after all, as in `[batch][dim]`.
                resolved += [replace(link, children=children)] if link else children
            elif isinstance(node, Toctree):
                resolved += self._navigation.contents(node, self._page.name)
            elif isinstance(node, Image) and not is_remote(node.url):
                resolved.append(replace(node, url=quote(self._index.images[node.url])))
            else:
                resolved.append(rebuild(node, self.resolve))
        return tuple(resolved)

    def check(self, nodes: Nodes) -> None:
        """Looks only for the references that would be reported, which is far less work than resolving all."""
        for node in walk(nodes):
            if isinstance(node, Ref) and node.origin and node.origin.position:
                self._link(node, node.origin)

    def _link(self, ref: Ref, origin: Origin) -> Link | None:
        index, target = self._index, ref.target
        is_file = ref.role is RefRole.FILE and index.library.files.is_file(target.partition("#")[0])
        if ref.otherwise and not is_file and (ref.role is RefRole.FILE or ref.otherwise not in self._page.anchors):
            if link := self._link(Ref(RefRole.ANY, ref.otherwise), replace(origin, position=None)):
                return link
            if ref.role is RefRole.FILE and not re.search(r"/|\.(md|rst|html)\b", ref.otherwise):
                return self._object(Ref(RefRole.ANY, ref.otherwise), origin)
        match ref.role:  # The commonest come first.
            case RefRole.ANNOTATION:
                scope = self._api.symbol(origin.symbol)
                return self._to_found(self._api.resolve(target, scope) if scope else None)
            case RefRole.OBJECT | RefRole.TYPE_NAME | RefRole.GUESS | RefRole.MODULE:
                return self._object(ref, origin)
            case RefRole.SYMBOL:
                return self._to(index.by_symbol.get(target))
            case RefRole.CPP_SYMBOL:
                return self._to(index.objects.get(("cpp", target)))
            case RefRole.OPERATOR:
                return self._to(index.objects.get(("op:operator", target)))
            case RefRole.CPP | RefRole.CPP_GUESS:
                return self._cpp(target, origin)
            case RefRole.AUTOREF:
                found = self._label(RefRole.AUTOREF, target) if "." not in target else None
                return found or self._object(ref, origin) or self._elsewhere("std:label", target.lower())
            case RefRole.DOWNLOAD:
                return Link(quote(index.downloads[target]), ())
            case RefRole.ADDRESS:
                return self._address(target, origin)
            case RefRole.FILE:
                return self._file(target, origin)
            case RefRole.DOC:
                return self._document(target, origin)
            case RefRole.LABEL | RefRole.TERM | RefRole.EQUATION | RefRole.SITE_CITATION:
                if not (link := self._label(ref.role, target)):
                    self._no_label(ref, origin)
                return link
            case RefRole.EXTERNAL_DOC:
                return self._elsewhere("std:doc", target)
            case RefRole.EXTERNAL_LABEL:
                return self._elsewhere("std:label", target.lower())
            case RefRole.EXTERNAL_TERM:
                return self._elsewhere("std:term", target.lower())
            case RefRole.ANY:
                return (
                    self._label(RefRole.LABEL, target)
                    or self._document(target, Origin())
                    or self._label(RefRole.TERM, target)
                    or self._object(ref, origin)
                    or self._link(Ref(RefRole.OPERATOR, target), origin)
                )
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
        if isinstance(found, Unknown):
            place = self._index.objects.get(("py", found.name)) or self._index.aliases.get(found.name)
            return self._to(place) or self._python_elsewhere(found.name, is_module=is_module)
        return self._to(self._index.by_symbol.get(found.id)) if found else None

    def _elsewhere(self, kind: str, name: str) -> Link | None:
        row = self._inventories.find(kind, name)
        return Link(row.url, (row.title or row.name,), title=row.name) if row else None

    def _python_elsewhere(self, name: str, *, is_module: bool = False) -> Link | None:
        """Another project's object. The role decides only where a module and something else share the name."""
        first, second = ("py:module", "py") if is_module else ("py", "py:module")
        return self._elsewhere(first, name) or self._elsewhere(second, name)

    def _report(self, origin: Origin, message: str) -> None:
        if origin.position and not is_history(origin.position.file):
            self.diagnostics.append(Diagnostic.of(origin.position, Cause.BROKEN_LINK, message))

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
        candidates = list(_candidates(name, origin, specific_first=ref.target.startswith(".")))
        for place in (index.objects.get((kind, candidate)) for candidate in candidates for kind in kinds):
            if place and (not is_type or place.item.role in _TYPE_ROLES):
                return self._to(place)
        for place in map(index.aliases.get, candidates):
            if place and ref.role is not RefRole.MODULE and (not is_type or place.item.role in _TYPE_ROLES):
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
        if ref.target.startswith(".") or (
            name[:1].isupper() and not any(isinstance(meaning, Symbol) for meaning in meanings)
        ):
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
            self._report(origin, index.library.surface.explain_missing(name))
        elif origin.position and (full := self._missing_member(name, candidates)):
            self._report(origin, index.library.surface.explain_missing(full))
        elif origin.position and (message := index.library.surface.explain_misspelt_package(name)):
            self._report(origin, message)
        return None

    def _cpp(self, name: str, origin: Origin) -> Link | None:
        library = self._index.library
        found = library.cpp.lookup(name, origin.cpp_scope)
        link = self._to(self._index.objects.get(("cpp", found[0].name if found else name)))
        link = link or (None if found else self._label(RefRole.LABEL, name) or self._elsewhere("cpp", name))
        if not (link or found) and origin.position and (message := library.cpp_absence.explain(name, origin.cpp_scope)):
            self._report(origin, message)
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
            own = ((self._page.name, label) for label in self._page.labels if (label.kind, label.name) == key)
            if found := next(own, None) or index.labels.get(key):
                page, label = found
                return Link(index.url(page, label.anchor), (label.title or target,))
        return None if keys else self._elsewhere("std:label", name)

    def _no_label(self, ref: Ref, origin: Origin) -> None:
        # Without pages, a docstring's labels belong to a manual that was not read.
        may_be_elsewhere = not self._inventories.are_complete or self._index.library.options.is_open
        if not may_be_elsewhere or ref.role is RefRole.EQUATION:
            what = _LABEL_NOUNS.get(ref.role, "label")
            known = (name for kind, name in self._index.labels if kind in ("label", "section"))
            self._report(origin, f"{what} '{ref.target}' is not defined{suggestion(ref.target.lower(), known)}")

    def _document(self, target: str, origin: Origin) -> Link | None:
        index = self._index
        for name in (page_name(self._page.name, target), page_name("", target)):
            if name in index.paths:
                return Link(index.url(name), (index.title(name),))
        if link := self._elsewhere("std:doc", target):
            return link
        has_no_manual = origin.symbol and index.library.options.tool != "sphinx"
        if origin.position and ":" not in target and not has_no_manual:
            name = page_name(self._page.name, target)
            self.diagnostics.append(missing_page(index, name, origin.position))
        return None

    def _within(self, page: str, anchor: str, origin: Origin) -> Link:
        anchors = self._index.pages[page].anchors if page in self._index.pages else ()
        anchor = anchor.lower() if anchor not in anchors and anchor.lower() in anchors else anchor
        if anchor and anchor not in anchors:
            if not self._index.library.options.may_generate(page):
                self._report(origin, f"page '{page}' has no anchor '#{anchor}'{suggestion(anchor, anchors)}")
            anchor = ""
        return Link(self._index.url(page, anchor), (self._index.title(page),))

    def _address(self, target: str, origin: Origin) -> Link | None:
        """A relative address, which names a file of the built site."""
        index = self._index
        path, _, anchor = target.partition("#")
        for candidate in (path, f"{path}.html", posixpath.normpath(f"{path}/index.html")):
            if page := index.by_path.get(candidate) or (candidate[:-5] in index.paths and candidate[:-5]):
                return self._within(page, anchor, origin)
        if path in index.files or (path.startswith("../") and not origin.symbol):
            return Link(_with_anchor(quote(path), anchor), ())
        if not (origin.symbol or index.library.options.may_generate(path)):
            self._report(origin, f"link to '{path}', which is not in the site")
        return None

    def _file(self, target: str, origin: Origin) -> Link | None:
        """A relative link in Markdown, which names a file of the project."""
        index, files = self._index, self._index.library.files
        path, _, anchor = target.partition("#")
        for candidate in (path, f"{path}.md", f"{path}.rst", f"{path}/index.md", f"{path}/README.md"):
            if candidate in index.by_source:
                return self._within(index.by_source[candidate], anchor, origin)
        if (inside := posixpath.relpath(path, index.library.docs)) in index.files:
            return Link(quote(inside), ())
        if path in index.images:
            return Link(quote(index.images[path]), ())
        if files.is_file(path) or files.is_folder(path):
            url = index.library.repository.link(path)
            return Link(_with_anchor(url, anchor), ()) if url else None
        is_in_archive = self._page.source.endswith("METADATA") or index.library.is_archive
        if not (origin.symbol or is_in_archive or path.startswith("../") or index.library.options.may_generate(path)):
            self._report(origin, f"link to '{path}', which does not exist")
        return None


def _candidates(name: str, origin: Origin, *, specific_first: bool) -> Iterator[str]:
    """The full names that a short one may stand for, in Sphinx's order."""
    module, cls = origin.module, origin.cls
    prefixes = ["", *(f"{scope}." for scope in (cls, module) if scope)]
    if module and cls:
        prefixes.append(f"{module}.{cls}.")
    ordered = list(dict.fromkeys(prefixes))
    return (prefix + name for prefix in (ordered[::-1] if specific_first else ordered))


def _with_anchor(url: str, anchor: str) -> str:
    return f"{url}#{anchor}" if anchor else url
