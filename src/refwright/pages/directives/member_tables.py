"""The tables of members that autodocsumm's ``:autosummary:`` option puts before their entries."""

from collections import defaultdict
from collections.abc import Mapping

from refwright.api.locating import Located
from refwright.model.symbols import Symbol
from refwright.model.tree import Heading, InlineCode, Item, Nodes, Origin, Ref, RefRole, Summary
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import first_sentence, opening
from refwright.pages.python.selection import select_members

EXTENSION_NAME = "autodocsumm"
OPTION = "autosummary"
"""Its other options start with this word too."""
_TITLES = {"class": "Classes", "function": "Functions", "method": "Methods"}


def tables_in_entry(draft: Draft, owner: Located, options: Mapping[str, str]) -> Nodes:
    """The tables of a module or class, if the options ask for them and its docstring does not place them itself."""
    if OPTION not in options or EXTENSION_NAME not in draft.library.options.extensions:
        return ()
    assert isinstance(owner.found, Symbol)
    is_placed = owner.found.doc is not None and f".. auto{owner.found.kind}summ::" in owner.found.doc.value
    return () if is_placed and f"{OPTION}-force-inline" not in options else member_tables(draft, owner, options)


def member_tables(draft: Draft, owner: Located, options: Mapping[str, str]) -> Nodes:
    """One table for each kind of member. An option such as ``autosummary-members`` wins over ``members``."""
    assert isinstance(owner.found, Symbol)
    own = {name.removeprefix(f"{OPTION}-"): value for name, value in options.items() if name.startswith(f"{OPTION}-")}
    wanted = [title.strip() for title in own.get("sections", "").split(";;") if title]
    rows: dict[str, list[Item]] = defaultdict(list)
    for name, member in select_members(draft.library, owner.found, {**options, **own}, draft.diagnostics).items():
        title = _title(draft, owner.found, member.symbol)
        if title in wanted or not wanted:
            with draft.within(module=owner.module, cls=owner.qualname):
                summary = first_sentence(opening(draft, member.described_by))
            link = Ref(RefRole.OBJECT, f"{owner.name}.{name}", (InlineCode(name),), origin=Origin())
            rows[title].append(Item(summary, (link,)))
    nodes: Nodes = ()
    for title, items in rows.items():
        nodes += () if "no-titles" in own else (Heading((title,)),)
        nodes += (Summary(tuple(items)),)
    return nodes


def _title(draft: Draft, owner: Symbol, member: Symbol) -> str:
    if member.kind == "class" and draft.library.api.is_exception(member):
        return "Exceptions"
    return _TITLES.get(member.kind, "Data" if owner.kind == "module" else "Attributes")
