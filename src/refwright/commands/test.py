"""``test``: collects a project's examples through the cache, and records their output when asked to."""

from collections.abc import Sequence

from refwright.examples.collect import (
    docstring_examples,
    is_chosen,
    may_have_examples,
    names_of,
    operator_examples,
    page_examples,
)
from refwright.examples.compiler import Compiler, find_compiler
from refwright.examples.cpp_units import common_includes, cpp_units
from refwright.examples.judge import flags_of
from refwright.examples.processes import Interpreter
from refwright.examples.runner import Runner
from refwright.examples.update import NotRecorded, recording
from refwright.model.examples import Example, Result
from refwright.model.options import Repository
from refwright.pipeline.context import Context
from refwright.pipeline.gather import operator_pages, readme_page, written_pages
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import read_all
from refwright.runtime.cache import Cache, Documents
from refwright.runtime.interpreter import import_roots
from refwright.source.diagnostics import UsageError
from refwright.source.edits import apply_changes
from refwright.source.files import join


def start_runner(project: Project, context: Context, python: str, *, records: bool = False) -> Runner:
    """A runner that is already importing the project."""
    options, api = project.options, project.api
    extra = [str(project.files.root / join(project.docs or ".", each)) for each in options.doctest_path]
    interpreter = Interpreter(python, [*import_roots(context.root, api), *extra], api.packages)
    return Runner(
        interpreter,
        options.doctest_flags,
        context.settings.timeout,
        may_fork=context.settings.isolation == "fork",
        records=records,
    )


def collect_examples(project: Project, context: Context, patterns: Sequence[str] = ()) -> list[Example]:
    """The examples that fit any of some patterns, or all, in the order of their places."""
    page_cache = PageCache(project, context, Repository(), purpose="examples")
    library = page_cache.library
    pages = written_pages(page_cache, project)
    if readme := readme_page(page_cache):
        pages.append(readme)
    symbols = [each for each in project.api.symbols() if may_have_examples(each)]
    symbols = [each for each in symbols if not patterns or is_chosen(names_of(library, each), patterns)]
    readings = read_all(page_cache, symbols).values()
    docstrings = {identity: each for reading in readings for identity, each in reading.docstrings.items()}
    # A page may only include another, as an index does with the README.
    found = {
        (each.position, each.name.partition("::")[2], len(each.scripts[0])): each
        for page in pages
        for each in page_examples(library, page)
    }
    examples = [each for each in found.values() if is_chosen([each.name, *each.aliases], patterns)]
    examples += docstring_examples(library, symbols, docstrings, pages)
    of_operators = (each for page in operator_pages(page_cache) for each in operator_examples(library, page))
    examples += {each.position: each for each in of_operators if is_chosen([each.name], patterns)}.values()
    return sorted(examples, key=lambda each: (each.position, each.name))


def compile_examples(project: Project, context: Context, patterns: Sequence[str], shard: slice) -> list[Result]:
    """Compiles the code in the C++ comments that fit any of some patterns, or in all."""
    settings, options = context.settings, project.header_options
    library = project.library(Documents(Cache(None)))
    units = cpp_units(library)
    includes = common_includes(library, units)
    if not (units := [each for each in units if is_chosen([each.example.name], patterns)]):
        raise UsageError(f"no C++ example {'fits' if patterns else 'was found'}, so nothing was compiled")
    command = [*find_compiler(), *settings.cpp_flags, *(f"-I{each}" for each in options.include_dirs)]
    compiler = Compiler(command, context.root, settings.cpp_preamble, settings.timeout)
    return compiler.check_all(units[shard], includes, context.jobs)


def record_outputs(project: Project, context: Context, results: Sequence[Result]) -> int:
    """Rewrites the expected outputs that are wrong, and returns how many. The rest are told to ``context.notify``."""
    changes = []
    for failure in (each for result in results for each in result.failures if each.is_recordable and each.expected):
        flags = flags_of(project.options.doctest_flags, failure.expected)
        try:
            changes.append([recording(project.files, failure, flags, project.options.source_encoding)])
        except NotRecorded as error:
            context.notify(f"{failure.position}: not updated: {error}")
    made, refusals = apply_changes(project.files, changes, project.options.source_encoding)
    for refusal in refusals:
        context.notify(refusal)
    return len(made)
