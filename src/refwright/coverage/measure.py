"""Measures coverage from the code's side, so that what the pages forget is counted too."""

from collections.abc import Iterator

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
    for symbol in (each for each in survey.offered if surface.is_public(each) and _counts(survey, each)):
        name = module = surface.name(symbol)
        module = module if symbol.kind == "module" else module.rpartition(".")[0]
        while "." in module and module not in modules:
            module = module.rpartition(".")[0]
        found.append(
            Covered(
                name,
                surface.aliases(symbol),
                symbol.kind,
                module,
                symbol.position.file,
                symbol.position.line,
                survey.is_described(symbol),
                _is_published(survey, symbol),
                example_state(survey.blocks(symbol)),
            )
        )
    return sorted([*found, *_cpp(survey), *_operators(survey)], key=lambda each: (each.name, each.kind))


def _cpp(survey: Survey) -> Iterator[Covered]:
    """Overloads count as one. What no written page shows is on a generated one, so all is published."""
    api = survey.library.cpp
    for name in dict.fromkeys(each.name for each in api.public if each.kind not in ("namespace", "group")):
        overloads = [each for each in api.by_name[name] if api.is_public(each)]
        first, sources = overloads[0], [api.described_by(each) for each in overloads]
        yield Covered(
            name,
            [],
            first.kind,
            api.namespace_around(first.scope) or "::",
            first.position.file,
            first.position.line,
            any(each.doc for each in sources),
            True,
            "shown" if any(code_blocks(survey.library, each) for each in sources) else "none",
        )


def _operators(survey: Survey) -> Iterator[Covered]:
    """The newest version of each. One whose dialect has no place for text is described by its Python function."""
    library = survey.library
    pages = {each.name: page for page in survey.index.pages.values() if page.is_generated for each in page.objects[:1]}
    for label in library.operators.public:
        operator, functions = library.operators.versions[label][0], library.exposure.functions.get(label, ())
        blocks = [
            *(pages[label].blocks if label in pages else ()),
            *(one for each in functions for one in survey.blocks(each)),
        ]
        yield Covered(
            label,
            [],
            "operator",
            f"operators {operator.domain}".strip(),
            operator.position.file,
            operator.position.line,
            bool(operator.doc) or any(map(survey.is_described, functions)),
            True,
            example_state(blocks),
        )


def _counts(survey: Survey, symbol: Symbol) -> bool:
    """A module is only a container, unless it has something to say."""
    return symbol.kind != "module" or symbol.doc is not None


def _is_published(survey: Survey, symbol: Symbol) -> bool:
    if not survey.has_reference or symbol.id in survey.index.by_symbol:
        return True
    # An attribute that its class's docstring describes is on the page with that.
    owner = survey.library.api.parent(symbol)
    is_row = not survey.describing(symbol) and survey.is_described(symbol)
    return is_row and owner is not None and owner.id in survey.index.by_symbol
