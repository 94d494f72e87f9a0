"""What the options of Breathe's directives show of a class, a namespace or a group."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from refwright.model.cpp import CLASS_KINDS, CppSymbol
from refwright.model.tree import Entry, Heading, Node, Target
from refwright.pages.cpp.contents import contents_of, has_own_page, is_listed_in_scope, sections
from refwright.pages.cpp.entries import comment_nodes, entries, publish, title_of
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import summary_text
from refwright.pages.python.selection import listed

_MAX_NESTING = 8
_FOR_SUBJECT_ONLY = ("content-only", "membergroups", "members-only", "no-title")


class Placing:
    """One use of a directive."""

    def __init__(self, draft: Draft, options: Mapping[str, str]) -> None:
        self._draft = draft
        self._api = draft.library.cpp
        self._options = options

    def subject(self, found: Sequence[CppSymbol]) -> Iterator[Node]:
        """The nodes for the symbol, or the overloads, that the directive names."""
        first = found[0]
        if first.kind in ("namespace", "group"):
            yield from self._gathering(first, depth=0)
        elif first.kind in CLASS_KINDS and "members-only" in self._options:
            yield from self.contents(self._members(first), depth=1)
        elif first.kind in CLASS_KINDS:
            yield self._class(first, depth=0)
        else:
            yield from self._entries(found, depth=0)

    def contents(self, symbols: Sequence[CppSymbol], depth: int) -> Iterator[Node]:
        """Some symbols in sections. ``depth`` counts the classes around them."""
        if "sort" in self._options:
            symbols = sorted(symbols, key=lambda symbol: symbol.local)
        symbols = [symbol for symbol in symbols if symbol.kind not in ("namespace", "group")]
        inner = self._inner()
        for section in sections(self._draft, symbols) if depth <= _MAX_NESTING else ():
            if "members-only" not in self._options:
                yield Heading((section.title,))
            if "outline" not in self._options:
                yield from section.text
            yield from self._entries([member for member in section.members if not has_own_page(member)], depth)
            yield from (inner._class(member, depth) for member in section.members if has_own_page(member))

    def _inner(self) -> "Placing":
        """The same options, for what is nested in the subject. A list of members only names the subject's."""
        options = {name: value for name, value in self._options.items() if name not in _FOR_SUBJECT_ONLY}
        if "members" in options:
            options["members"] = ""
        return Placing(self._draft, options)

    def _gathering(self, owner: CppSymbol, depth: int) -> Iterator[Node]:
        """A namespace, a group or a page."""
        options = self._options
        is_content_only = "content-only" in options
        is_described = "outline" not in options and (owner.is_page or not is_content_only)
        text = comment_nodes(self._draft, owner) if is_described else ()
        if "no-link" not in options and (anchor := publish(self._draft, owner, summary_text(text))):
            yield Target(owner.name, anchor=anchor)
        if not is_content_only and "no-title" not in options:
            yield Heading((title_of(owner) if owner.kind == "group" else f"namespace {owner.name}",))
        yield from text
        if "desc-only" in options:
            return
        contents = contents_of(self._api, owner, is_asked_for=True)
        yield from self.contents(contents, depth=0)
        has_inner = "inner" in options if owner.kind == "group" else not is_content_only
        for inner in contents if has_inner and depth < _MAX_NESTING else ():
            if inner.kind == owner.kind and inner.name != owner.name:
                yield from self._inner()._gathering(inner, depth + 1)

    def _class(self, cls: CppSymbol, depth: int) -> Entry:
        made = next(self._entries([cls], depth))
        return replace(made, children=(*made.children, *self.contents(self._members(cls), depth + 1)))

    def _entries(self, symbols: Sequence[CppSymbol], depth: int) -> Iterator[Entry]:
        for made in entries(self._draft, symbols, is_nested=bool(depth), is_indexed="no-link" not in self._options):
            is_outline = "outline" in self._options and made.kind != "enum"
            yield replace(made, children=()) if is_outline else made

    def _members(self, cls: CppSymbol) -> list[CppSymbol]:
        options = self._options
        named = listed(options.get("members"))
        # Breathe takes titles of one word, with spaces between them. A longer title is found here too.
        titles = f" {' '.join(options.get('membergroups', '').split())} "

        def is_wanted(member: CppSymbol) -> bool:
            if member.is_internal or member.is_in_source or member.local[0] == "(":
                return False
            if not is_listed_in_scope(member):
                return False
            if "membergroups" in options and f" {member.member_group} " not in titles:
                return False
            if member.local in named:
                return True
            if member.access == "public":
                is_asked_for = "members" in options and not named
            else:
                is_asked_for = f"{member.access}-members" in options
            is_listed = "undoc-members" in options or member.kind in CLASS_KINDS
            return is_asked_for and (is_listed or bool(self._api.described_by(member).doc))

        return list(filter(is_wanted, self._api.members(cls.name)))
