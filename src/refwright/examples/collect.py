"""Makes examples of the blocks in docstrings and pages, and chooses among them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from refwright.model.examples import Example, Script, Step
from refwright.model.pages import Page
from refwright.model.symbols import Symbol
from refwright.model.written import Block, Docstring
from refwright.pages.library import Library
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text
from refwright.survey.conftests import Conftests, pytest_doctest_flags
from refwright.survey.steps import DEFAULT_GROUP, scripts_of

CELLS_GROUP = "cells"
_MAY_HOLD_EXAMPLES = lazy_regex(r">>>|test|include|```|~~~|::")
_DIRECTIVE_WITH_BODY = lazy_regex(r"( *)\.\. .*(?:\n(?:\1 .*| *$))*| *(```+|:::+)(?s:.*?)\n *\2", re.M)
_DEFINITION = lazy_regex(r"^ *(?:(?:class|def) +(\w+)|(\w+(?:, *\w+)*) *=[^=])", re.M)


def may_have_examples(symbol: Symbol) -> bool:
    """Whether a docstring is worth parsing."""
    return symbol.doc is not None and bool(_MAY_HOLD_EXAMPLES.search(symbol.doc.value))


def names_of(library: Library, symbol: Symbol) -> list[str]:
    """The names that ``-k`` knows a symbol by, the preferred one first."""
    parent = library.api.parent(symbol)
    if parent and parent.kind == "class" and not library.surface.is_public(symbol):
        return [f"{name}.{symbol.name}" for name in names_of(library, parent)]
    surface, names = library.surface, library.surface.public_names(symbol)
    if parent and parent.kind == "class":
        # A module that imports a class for its own use would otherwise seem to have all of that class's members.
        owners = {name: library.api.lookup(name.rpartition(".")[0]) for name in names}
        names = [
            name
            for name, owner in owners.items()
            if name == names[0] or (isinstance(owner, Symbol) and name == f"{surface.name(owner)}.{symbol.name}")
        ]
    return list(dict.fromkeys([*names, symbol.path]))


def is_chosen(names: Iterable[str], patterns: Sequence[str]) -> bool:
    """Whether a pattern fits a whole name, or its last parts."""
    wanted = [form for pattern in patterns for form in (pattern, f"*[./]{pattern}")]
    return not patterns or any(name == glob or fnmatchcase(name, glob) for name in names for glob in wanted)


def docstring_examples(
    library: Library, symbols: Iterable[Symbol], docstrings: Mapping[str, Docstring], pages: Iterable[Page]
) -> Iterator[Example]:
    """An example for each docstring. As in Sphinx, it gets the setup of a page that shows it."""
    setups: dict[str, list[Block]] = {}
    for page in pages:
        blocks = [block for block in page.blocks if block.test and block.test.kind in ("setup", "cleanup")]
        setups |= dict.fromkeys((entry.symbol for entry in page.objects if blocks), blocks)
    modules = {
        source.symbol.position.file: name
        for name, source in reversed([*library.api.modules.items()])
        if source.bindings
    }
    seen = set()
    for symbol in sorted(symbols, key=lambda candidate: not library.surface.is_public(candidate)):
        scripts = scripts_of([*setups.get(symbol.id, ()), *docstrings[symbol.id].blocks]).values()
        # A wrapper or an alias has the same docstring again.
        key = tuple((step.source.position(0), step.source.value) for script in scripts for step in script)
        if scripts and key not in seen and symbol.doc:
            seen.add(key)
            name, *aliases = names_of(library, symbol)
            home = symbol.doc.position(0).file
            module = modules.get(
                home if "native" in symbol.traits or symbol.position.file.endswith(".pyi") else "", symbol.module
            )
            yield Example(
                name,
                _start(scripts, home),
                tuple(_framed(library, script) for script in scripts),
                tuple(aliases),
                module,
                qualname=symbol.qualname,
            )


def page_examples(library: Library, page: Page, *, notebooks: bool = False) -> Iterator[Example]:
    """An example for each group of a page's own blocks. With ``notebooks``, also one for its cells."""
    for runnable in page.runnables if notebooks else ():
        if runnable.kind in ("notebook", "script"):
            steps = tuple(Step(cell.source, "code") for cell in runnable.cells)
            name = f"{runnable.file}::{CELLS_GROUP}"
            yield Example(name, steps[0].source.position(0), (steps,), (runnable.file,), runnable=runnable)
    if page.source.endswith((".ipynb", ".py")):
        return  # A session in its prose belongs with the cells, and is not run without them.
    for group, script in scripts_of(page.blocks, shares_flags=False).items():
        name = page.source if group == DEFAULT_GROUP else f"{page.source}::{group}"
        start, unrun = _start([script], page.source), dict(_unrun_names(library, page))
        yield Example(name, start, (_framed(library, script),), (page.source,), unrun_names=unrun)


def _unrun_names(library: Library, page: Page) -> Iterator[tuple[str, str]]:
    for fault in page.diagnostics:
        if fault.cause is Cause.UNKNOWN_DIRECTIVE and fault.position.file == page.source:
            text = "\n".join(library.files.lines(page.source)[fault.position.line - 1 :])
            if directive := _DIRECTIVE_WITH_BODY.match(text):
                for definition in _DEFINITION.finditer(directive[0]):
                    yield from ((name, fault.name) for name in re.findall(r"\w+", definition[1] or definition[2]))


def operator_examples(library: Library, page: Page) -> Iterator[Example]:
    """The example of an operator's page. Such code rarely imports anything, so it waits for a setup that does."""
    for script in scripts_of(page.blocks).values():
        if not library.options.doctest_global_setup.strip() and not any(
            "import " in step.source.value for step in script
        ):
            script = tuple(replace(step, skip="it imports nothing, and 'test-setup' is not set") for step in script)
        yield Example(page.title, script[0].source.position(0), (_framed(library, script),), is_operator=True)


def with_conventions(library: Library, examples: Iterable[Example]) -> Iterator[Example]:
    """The examples with the ``conftest.py`` files above them, and those of docstrings with pytest's doctest flags."""
    conftests = Conftests(library.files)
    flags = tuple(f"+{flag}" for flag in pytest_doctest_flags(library.files))

    def flagged(step: Step) -> Step:
        return replace(step, expected=tuple(replace(shown, flags=flags + shown.flags) for shown in step.expected))

    for example in examples:
        if example.module and flags:
            example = replace(example, scripts=tuple(tuple(map(flagged, script)) for script in example.scripts))
        yield replace(example, conftests=conftests.above(example.position.file))


def _start(scripts: Iterable[Script], home: str) -> Position:
    """Where the first shown step is, passing over those that are included from elsewhere."""
    places = [step.source.position(0) for script in scripts for step in script if step.is_shown]
    return min(places, key=lambda place: (place.file != home, place))


def _framed(library: Library, script: Script) -> Script:
    """The script between the project's global setup and clean-up."""
    options = library.options

    def text(code: str) -> Text:
        return Text.derived(code, Position(options.setup_file))

    steps = list(script)
    if options.doctest_global_setup.strip():
        steps.insert(0, Step(text(options.doctest_global_setup), "setup"))
    if options.doctest_global_cleanup.strip():
        steps.append(Step(text(options.doctest_global_cleanup), "cleanup"))
    return tuple(steps)
