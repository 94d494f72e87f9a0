"""Gathers a site's pages: those that are written, the stubs that they ask for, and the generated reference."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from refwright.config.discovery import find_readme
from refwright.config.mkdocs_names import page_name
from refwright.model.nodes import walk
from refwright.model.pages import Page, Stub, pack
from refwright.model.tree import Heading, InlineCode, Item, Origin, Paragraph, Ref, RefRole, Summary, TocEntry, Toctree
from refwright.pages.directives.autosummary_stubs import StubWriter
from refwright.pages.formats.table import file_page
from refwright.pages.formats.text import text_page
from refwright.pages.generated import ReferenceLayout
from refwright.pages.library import Library
from refwright.pipeline.extra_pages import extra_pages
from refwright.pipeline.notebook_files import gallery_examples, is_taken_as_page
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.source.files import join, relative
from refwright.source.patterns import is_ignored, is_under_any, matches

_MAX_STUB_ROUNDS = 12
"""Stubs ask for stubs, a level of the package each round. A template that lists its own object would never stop."""
_NEVER_PAGES = ("_build", "**/node_modules", "**/__pycache__", "**/_sources")
_Language = Literal["python", "cpp", "operators"]


def gather_pages(
    page_cache: PageCache, project: Project, title: str, *, generates: bool = True
) -> tuple[dict[str, Page], str]:
    """Every page by its name, and the name of the front page. ``generates`` allows a reference to be laid out."""
    library = page_cache.library
    pages = {page.name: page for page in written_pages(page_cache, project)}
    _add_stubs(page_cache, pages)
    root = next((name for name in (library.options.root_doc, "index", "contents") if name in pages), "index")
    if root not in pages:
        pages[root] = readme_page(page_cache) or Page("index", title, pack(()), is_generated=True)
    added = []
    if library.options.navigation:
        added.append(Toctree(library.options.navigation, hidden=True))
    elif not any(isinstance(part, Toctree) for part in pages[root].outline):
        added.append(Toctree(tuple(map(TocEntry, _unlisted(pages, root))), "Guide", hidden=True))
    has_reference = project.has_reference_elsewhere or shows_python(pages.values())
    if generates and project.is_first_set and library.api.modules and not has_reference:
        generated = reference_pages(page_cache)
        pages = {page.name: page for page in generated} | pages
        added.append(library.plan.toctree("API reference"))
        pages[root] = _with_packages(library, pages[root], generated)
    has_native_pages = project.is_first_set and (generates or library.is_survey)
    for made in native_pages(page_cache, has_cpp=project.settings.cpp_pages) if has_native_pages else ():
        pages, front = {page.name: page for page in made} | pages, made[0].name
        added.append(Toctree((TocEntry(front),), hidden=True))
        way_in = Paragraph((Ref(RefRole.DOC, f"/{front}", origin=Origin()),))
        is_listed = "api-reference" in pages[root].anchors or pages[root].is_generated or not project.docs
        if is_listed:
            pages[root] = replace(pages[root], body=pack((*pages[root].children, way_in)))
    pages[root] = replace(pages[root], title=pages[root].title or title, outline=(*pages[root].outline, *added))
    return page_cache.settled(pages, root), root


def shows_python(pages: Iterable[Page]) -> bool:
    """Whether any of some pages has the entry of a Python object."""
    return any(item.role.startswith("py:") for page in pages for item in page.objects)


def reference_pages(page_cache: PageCache) -> list[Page]:
    """The generated reference of the Python API."""
    return _laid_out(page_cache, "Laying out the reference", "python")


def native_pages(page_cache: PageCache, *, has_cpp: bool) -> Iterator[list[Page]]:
    """The pages of the headers, and then those of the operators, each with its front page first."""
    if has_cpp and page_cache.library.cpp.public:
        yield _laid_out(page_cache, "Laying out the C++ reference", "cpp")
    if page_cache.library.operators.public:
        yield operator_pages(page_cache)


def operator_pages(page_cache: PageCache) -> list[Page]:
    """The index of the operators, and the page of each public one."""
    return _laid_out(page_cache, "Laying out the operators", "operators")


def _laid_out(page_cache: PageCache, step: str, language: _Language) -> list[Page]:
    subjects = _layout(language, page_cache.library).subjects
    return page_cache.pages(step, _layout_page, [(language, subject) for subject in subjects])


def _layout_page(library: Library, task: tuple[_Language, str]) -> Page:
    language, subject = task
    return _layout(language, library).page(subject)


def _layout(language: _Language, library: Library) -> ReferenceLayout:
    """Each is imported only when it is needed, as a site with written pages mostly has none."""
    if language == "cpp":
        from refwright.pages.cpp.layout import CppLayout

        return CppLayout(library)
    if language == "operators":
        from refwright.pages.operators.layout import OperatorLayout

        return OperatorLayout(library)
    from refwright.pages.python.layout import Layout

    return Layout(library)


def written_pages(page_cache: PageCache, project: Project) -> list[Page]:
    """The pages of the docs folder, and those that the settings add."""
    library = page_cache.library
    sources = dict(page_files(library, project.settings.exclude, library.options.source_suffix)) if project.docs else {}
    sources |= gallery_examples(library, project.settings.exclude)
    sources |= extra_pages(project)
    return page_cache.pages("Reading pages", lambda library, source: file_page(library, *source), list(sources.items()))


def readme_page(page_cache: PageCache) -> Page | None:
    """The README as a front page."""
    library = page_cache.library
    files = list(filter(None, [find_readme(library.files)]))
    pages = page_cache.pages(
        "Reading the README", lambda library, file: file_page(library, "index", file, folder="."), files
    )
    return next(iter(pages), None)


def static_files(library: Library, output: Path | str) -> Iterator[tuple[str, str]]:
    """The files that the project's own tool would copy, and that others may link to, by their address."""
    files, options = library.files, library.options
    own = files.name_of(output)
    is_mkdocs = options.tool == "mkdocs"
    for prefix, paths in (
        ("_static", options.html_static_path),
        (".", (".",) if is_mkdocs else options.html_extra_path),
    ):
        for path in (join(library.docs, written) for written in paths if files.is_inside(join(library.docs, written))):
            base = path if files.is_folder(path) else posixpath.dirname(path) or "."
            for file in files.walk(path, lambda folder: folder != own) if base == path else [path]:
                inside = relative(file, base)
                is_withheld = is_ignored(options.ignored, inside) or (is_mkdocs and file.endswith(".md"))
                is_withheld |= is_under_any(options.exclude_patterns, inside)
                if files.is_own_file(file) and not is_withheld:
                    yield join(prefix, inside), file


def page_files(library: Library, exclude: Sequence[str], suffixes: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The name and the file of each page in the docs folder that has one of some suffixes, and is not excluded."""
    options, files = library.options, library.files
    hidden = (
        *options.exclude_patterns,
        *options.templates_path,
        *options.html_static_path,
        *options.html_extra_path,
        *_NEVER_PAGES,
    )

    def is_wanted(file: str) -> bool:
        return not is_under_any(hidden, relative(file, library.docs)) and not is_under_any(tuple(exclude), file)

    def may_have_pages(folder: str) -> bool:
        return is_wanted(folder) and not files.is_file(join(folder, "pyvenv.cfg"))

    found = sorted(files.walk(library.docs, may_have_pages))
    # Reversed, so that the first suffix wins where two files would make the same page.
    for suffix in reversed(suffixes):
        for file in (
            file for file in found if file.endswith(suffix) and is_wanted(file) and is_taken_as_page(library, file)
        ):
            inside = relative(file, library.docs)
            if any(matches(pattern, inside) for pattern in options.include_patterns) and not is_ignored(
                options.ignored, inside
            ):
                yield page_name(inside) if options.tool == "mkdocs" else inside.removesuffix(suffix), file


def _stub_page(library: Library, stub: Stub) -> Page:
    text, faults = StubWriter(library).write(stub)
    return text_page(library, stub.page, text, "rst", faults=faults)


def _add_stubs(page_cache: PageCache, pages: dict[str, Page]) -> None:
    library = page_cache.library

    def precedence(stub: Stub) -> tuple[bool, bool]:
        """Where a page is asked for twice, the highest wins. A named template is nearly always one for classes."""
        is_class = counts[stub.page] > 1 and getattr(library.api.lookup(stub.name), "kind", "") == "class"
        return stub.recursive, bool(stub.template) == is_class

    asked: dict[str, Stub] = {}
    fresh = list(pages.values())
    for _ in range(_MAX_STUB_ROUNDS):
        requests = [stub for page in fresh for stub in page.stubs]
        counts = Counter(stub.page for stub in requests)
        stubs = {stub.page: stub for stub in sorted(requests, key=precedence) if stub.page not in asked}
        asked |= stubs
        overwrites = library.options.autosummary_generate_overwrite
        fresh = page_cache.pages(
            "Generating stubs", _stub_page, [stubs[name] for name in sorted(stubs) if overwrites or name not in pages]
        )
        pages.update((page.name, page) for page in fresh)
    # An earlier run of Sphinx leaves its stubs in the docs folder, even once their objects are gone.
    folders = {posixpath.dirname(name) for name in asked}
    for name in [name for name in pages if name not in asked and posixpath.dirname(name) in folders]:
        if "." in (dotted := posixpath.basename(name)) and library.api.lookup(dotted) is None:
            del pages[name]


def _unlisted(pages: dict[str, Page], root: str) -> list[str]:
    """The written pages that no toctree has, in the order in which the front page links to them."""
    listed = {
        entry.target
        for page in pages.values()
        for part in page.outline
        if isinstance(part, Toctree)
        for entry in part.entries
    }
    linked = [
        node.target.partition("#")[0]
        for node in walk(pages[root].children)
        if isinstance(node, Ref) and node.role is RefRole.FILE
    ]
    # The last mention counts, since a README tends to end with its table of contents.
    order = {source: index for index, source in enumerate(linked)}
    names = [name for name, page in pages.items() if name != root and name not in listed and page.source]
    return sorted(names, key=lambda name: (order.get(pages[name].source, len(linked)), name))


def _with_packages(library: Library, front: Page, generated: list[Page]) -> Page:
    """The front page with a way into the reference at its end."""
    summaries = {item.symbol: item.summary for page in generated for item in page.objects if item.role == "py:module"}
    rows = (
        Item((summaries.get(f"{name}:", ""),), (Ref(RefRole.SYMBOL, f"{name}:", (InlineCode(name),), origin=Origin()),))
        for name in library.api.packages
    )
    heading = Heading(("API reference",), level=2, anchor="" if "api-reference" in front.anchors else "api-reference")
    return replace(
        front, body=pack((*front.children, heading, Summary(tuple(rows)))), anchors=(*front.anchors, "api-reference")
    )
