"""What the generated reference says of other libraries' objects. It only names them, so that they bury nothing."""

from collections.abc import Iterator

from refwright.api.installed import is_foreign
from refwright.model.nodes import with_commas
from refwright.model.symbols import Symbol
from refwright.model.tree import Box, InlineCode, Item, Node, Origin, Paragraph, Ref, RefRole, Span
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import first_sentence, opening
from refwright.pages.python.entries import ancestor_link


def foreign_member_lines(draft: Draft, cls: Symbol) -> Iterator[Node]:
    """One folded line for each ancestor in another library, which opens on the names that it passes on."""
    members = draft.library.surface.foreign_members(cls)
    owners = {member.owner.id: member.owner for member in members.values()}
    for owner in owners.values():
        names = sorted((name for name, member in members.items() if member.owner.id == owner.id), key=str.lower)
        count = "1 member" if len(names) == 1 else f"{len(names)} members"
        links = with_commas(_link(name, members[name].symbol) for name in names)
        yield Box("dropdown", (Paragraph(links),), (f"{count} from ", ancestor_link(draft, cls, owner)))


def re_export_rows(draft: Draft, module: Symbol) -> Iterator[Item]:
    """A row for each name in a module's ``__all__`` that it imports from another library."""
    api, own = draft.library.api, draft.library.surface.contents.get(module.module, {})
    for name in sorted(
        set(api.namespaces[module.module].exports or ()) - own.keys(), key=lambda name: (name.lower(), name)
    ):
        found = api.follow(api.descend(module, [name])) if name.isidentifier() and name[0] != "_" else None
        if isinstance(found, Symbol) and is_foreign(found):
            origin = Span("label", ("from ", InlineCode(found.module.partition(".")[0])))
            yield Item((*first_sentence(opening(draft, found)), " ", origin), (_link(name, found),))


def _link(name: str, symbol: Symbol) -> Ref:
    return Ref(RefRole.SYMBOL, symbol.id, (InlineCode(name),), origin=Origin())
