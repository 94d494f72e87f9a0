"""``inheritance-diagram``. The classes are shown as a nested list, which says the same and needs no Graphviz."""

from collections import defaultdict
from collections.abc import Iterable

from refwright.api.lookup import Api
from refwright.api.namespaces import Found
from refwright.model.nodes import with_commas
from refwright.model.symbols import Symbol
from refwright.model.tree import Box, Directive, InlineCode, Item, List, Node, Nodes, Origin, Paragraph, Ref, RefRole
from refwright.pages.directives.autodoc import report_missing, report_unknown
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension
from refwright.pages.python.selection import listed

_MACHINERY = {"object", "abc.ABC", "typing.Generic", "typing.Protocol"}


def inheritance_diagram(draft: Draft, directive: Directive) -> Nodes:
    """The classes that the argument names, and those that the modules in it define."""
    library, classes = draft.library, list[Symbol]()
    for name in directive.argument.split():
        located = library.locator.locate(name, draft.cursor.module)
        if isinstance(found := located.found, Symbol):
            inside = found.members.values() if found.kind == "module" else [found]
            classes += [symbol for symbol in inside if symbol.kind == "class"]
        else:
            (report_unknown if found else report_missing)(draft, directive.at, located.name)
    tops = (library.api.lookup(name) for name in listed(directive.options.get("top-classes")))
    tree = class_tree(
        library.api,
        classes,
        shows_private="private-bases" in directive.options,
        tops=[top for top in tops if isinstance(top, Symbol)],
    )
    caption = directive.options.get("caption")
    return (Box("figure", tree, (caption,)),) if caption and tree else tree


def class_tree(api: Api, classes: Iterable[Symbol], *, shows_private: bool, tops: Iterable[Symbol] = ()) -> Nodes:
    """Some classes and their ancestors, up to ``tops``. Each stands under its first base, and names any others."""
    ends = {top.id for top in tops}
    known: dict[str, Found] = {}
    bases: dict[str, list[Found]] = {}
    pending: list[Found] = [cls for cls in classes if shows_private or cls.name[0] != "_"]
    while pending:
        if (key := _key(cls := pending.pop())) not in known:
            known[key] = cls
            bases[key] = _shown_bases(api, cls, shows_private) if isinstance(cls, Symbol) and key not in ends else []
            pending += bases[key]
    heirs = defaultdict(list)
    for key in sorted(known, key=lambda key: (known[key].name, key)):
        heirs[_key(bases[key][0]) if bases[key] else ""].append(key)

    def below(base: str) -> Nodes:
        items = []
        for key in heirs[base]:
            others = with_commas(map(_link, bases[key][1:]))
            line = (_link(known[key]), ", also from ", *others) if others else (_link(known[key]),)
            items.append(Item((Paragraph(line), *below(key))))
        return (List("contents", tuple(items)),) if items else ()

    return below("")


def _shown_bases(api: Api, cls: Symbol, shows_private: bool) -> list[Found]:
    # Conditional definitions can seem to make a cycle, which the order of the ancestors is free of.
    ancestors = {_key(ancestor) for ancestor in api.mro(cls)[1:]}
    bases = (base for base in api.bases(cls) if not isinstance(base, Symbol) or base.id in ancestors)
    return [base for base in bases if base.name not in _MACHINERY and (shows_private or base.name[0] != "_")]


def _key(found: Found) -> str:
    return found.id if isinstance(found, Symbol) else found.name


def _link(found: Found) -> Node:
    role = RefRole.SYMBOL if isinstance(found, Symbol) else RefRole.OBJECT
    return Ref(role, _key(found), (InlineCode(found.name),), origin=Origin())


EXTENSION = Extension(
    names=("sphinx.ext.inheritance_diagram",),
    effect="The classes and their bases, as a nested list",
    directives=dict.fromkeys(("inheritance-diagram", "autoapi-inheritance-diagram"), inheritance_diagram),
    is_always_understood=True,
)
