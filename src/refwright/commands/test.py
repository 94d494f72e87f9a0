"""``test``: collects a project's examples through the cache, and records their output when asked to."""

from collections.abc import Sequence
from functools import partial

from refwright.examples.collect import (
    docstring_examples,
    is_chosen,
    may_have_examples,
    names_of,
    operator_examples,
    page_examples,
    with_conventions,
)
from refwright.examples.compiler import Compiler, find_compiler
from refwright.examples.cpp_units import common_includes, cpp_units
from refwright.examples.other_docstrings import other_docstrings
from refwright.model.examples import Example, Result
from refwright.model.options import Repository
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import sets_of_site
from refwright.pipeline.editing.outputs import record_failures
from refwright.pipeline.gather import operator_pages, readme_page, written_pages
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import read_all
from refwright.runtime.cache import Cache, Documents
from refwright.source.diagnostics import UsageError
from refwright.survey.docs import read_docstrings


def collect_examples(
    project: Project,
    context: Context,
    patterns: Sequence[str] = (),
    *,
    keeps_repeats: bool = False,
    notebooks: bool = False,
) -> list[Example]:
    """The examples that fit any of some patterns, or all, in the order of their places.

    A page may only include another, as an index does with the README. Its examples count only with ``keeps_repeats``.
    With ``notebooks``, each notebook and gallery script is an example too.
    """
    page_cache = PageCache(project, context, Repository(), purpose="examples")
    library = page_cache.library
    pages = written_pages(page_cache, project)
    if readme := readme_page(page_cache):
        pages.append(readme)
    symbols = [symbol for symbol in project.api.symbols() if may_have_examples(symbol)]
    symbols = [symbol for symbol in symbols if not patterns or is_chosen(names_of(library, symbol), patterns)]
    readings = read_all(page_cache, symbols).values()
    docstrings = {identity: parts for reading in readings for identity, parts in reading.docstrings.items()}
    for module in project.api.modules.values():
        others = other_docstrings(project.files, module.symbol)
        if others := [symbol for symbol in others if is_chosen(names_of(library, symbol), patterns)]:
            symbols += others
            docstrings |= read_docstrings(library, module.symbol, others).docstrings
    of_pages = [example for page in pages for example in page_examples(library, page, notebooks=notebooks)]
    for other in sets_of_site(context, project)[1:]:
        other_cache = PageCache(other, context, Repository(), purpose="examples")
        of_pages += (
            example
            for page in written_pages(other_cache, other)
            for example in page_examples(other_cache.library, page, notebooks=notebooks)
        )
    if not keeps_repeats:
        of_pages = list({_repeat_key(example): example for example in of_pages}.values())
    examples = [example for example in of_pages if is_chosen([example.name, *example.aliases], patterns)]
    examples += docstring_examples(library, symbols, docstrings, pages)
    of_operators = (example for page in operator_pages(page_cache) for example in operator_examples(library, page))
    examples += {example.position: example for example in of_operators if is_chosen([example.name], patterns)}.values()
    return sorted(with_conventions(library, examples), key=lambda example: (example.position, example.name))


def _repeat_key(example: Example) -> object:
    """The start, the group and the number of steps of a page's example."""
    return example.position, example.runnable is None, example.name.partition("::")[2], len(example.scripts[0])


def compile_examples(project: Project, context: Context, patterns: Sequence[str], shard: slice) -> list[Result]:
    """Compiles the code in the C++ comments that fit any of some patterns, or in all."""
    settings, options = context.settings, project.header_options
    library = project.library(Documents(Cache(None)))
    units = cpp_units(library)
    includes = common_includes(library, units)
    if not (units := [unit for unit in units if is_chosen([unit.example.name], patterns)]):
        raise UsageError(f"no C++ example {'fits' if patterns else 'was found'}, so nothing was compiled")
    command = [*find_compiler(), *settings.cpp_flags, *(f"-I{folder}" for folder in options.include_dirs)]
    compiler = Compiler(command, context.root, settings.cpp_preamble, settings.timeout)
    return compiler.check_all(units[shard], includes, context.jobs)


def record_outputs(project: Project, context: Context, results: Sequence[Result]) -> int:
    """Rewrites the expected outputs that are wrong, and returns how many. The rest are told to ``context.notify``."""
    failures = [
        failure for result in results for failure in result.failures if failure.is_recordable and failure.expected
    ]
    if not failures:
        return 0
    count, refused = record_failures(context, project, failures, partial(collect_examples, keeps_repeats=True))
    for position, reason in sorted(refused.items()):
        context.notify(f"{position}: not updated: {reason}")
    return count
