"""Measures coverage from the code's side, so that what the pages forget is counted too."""

from collections.abc import Iterator

from refwright.api.installed import is_foreign
from refwright.model.coverage import Covered
from refwright.model.symbols import Symbol
from refwright.survey.cpp_comments import code_blocks
from refwright.survey.docs import Survey
from refwright.survey.runnable import example_state


def measure(survey: Survey) -> list[Covered]:
    """Each public symbol once, by name. A member that several classes inherit has their names as aliases."""
    surface = survey.library.surface
    modules = {surface.name(survey.library.api.modules[name].symbol) for name in surface.contents}
    found = []
    for symbol in (offered for offered in survey.offered if _counts(survey, offered)):
        name = module = surface.name(symbol)
        module = module if symbol.kind == "module" else module.rpartition(".")[0]
        while "." in module and module not in modules:
            module = module.rpartition(".")[0]
        found.append(
            Covered(
                name=name,
                aliases=surface.aliases(symbol),
                kind=symbol.kind,
                module=module,
                file=symbol.position.file,
                line=symbol.position.line,
                described=survey.is_described(symbol),
                published=_is_published(survey, symbol),
                example=example_state(survey.blocks(symbol)),
            )
        )
    return sorted([*found, *_cpp(survey), *_operators(survey)], key=lambda row: (row.name, row.kind))


def _cpp(survey: Survey) -> Iterator[Covered]:
    """Overloads count as one."""
    api, index = survey.library.cpp, survey.index
    for name in dict.fromkeys(symbol.name for symbol in api.public if symbol.kind not in ("namespace", "group")):
        overloads = [symbol for symbol in api.by_name[name] if api.is_public(symbol)]
        first, sources = overloads[0], [api.described_by(overload) for overload in overloads]
        yield Covered(
            name=name,
            aliases=[],
            kind=first.kind,
            module=api.namespace_around(first.scope) or "::",
            file=first.position.file,
            line=first.position.line,
            described=any(source.doc for source in sources),
            published=("cpp", name) in index.objects,
            example="shown" if any(code_blocks(survey.library, source) for source in sources) else "none",
        )


def _operators(survey: Survey) -> Iterator[Covered]:
    """The newest version of each. One whose dialect has no place for text is described by its Python function."""
    library = survey.library
    pages = {
        entry.name: page for page in survey.index.pages.values() if page.is_generated for entry in page.objects[:1]
    }
    for label in library.operators.public:
        operator, functions = library.operators.versions[label][0], library.exposure.functions.get(label, ())
        blocks = [
            *(pages[label].blocks if label in pages else ()),
            *(block for function in functions for block in survey.blocks(function)),
        ]
        yield Covered(
            name=label,
            aliases=[],
            kind="operator",
            module=f"operators {operator.domain}".strip(),
            file=operator.position.file,
            line=operator.position.line,
            described=bool(operator.doc) or any(map(survey.is_described, functions)),
            published=True,
            example=example_state(blocks),
        )


def _counts(survey: Survey, symbol: Symbol) -> bool:
    if not survey.library.surface.is_public(symbol) or survey.is_test_helper(symbol):
        return False
    if symbol.kind == "module":
        return symbol.doc is not None  # Otherwise it is only a container.
    return not _only_sets_again(survey, symbol)


def _only_sets_again(survey: Survey, symbol: Symbol) -> bool:
    """Whether an attribute gives a new value to one of a base, and says nothing of its own. It counts in the base."""
    api = survey.library.api
    owner = api.parent(symbol)
    if symbol.kind != "attribute" or symbol.doc or owner is None or owner.kind != "class":
        return False
    for base in api.mro(owner)[1:]:
        original = base.members.get(symbol.name) if isinstance(base, Symbol) else None
        if original and (is_foreign(original) or survey.library.surface.is_public(original)):
            return True
    return False


def _is_published(survey: Survey, symbol: Symbol) -> bool:
    if not survey.has_reference or symbol.id in survey.shown:
        return True
    # An attribute that its class's docstring describes is on the page with that.
    owner = survey.library.api.parent(symbol)
    is_row = not survey.describing(symbol) and survey.is_described(symbol)
    return is_row and owner is not None and owner.id in survey.shown
