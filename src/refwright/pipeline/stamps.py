"""Spares a build most of the questions of its cached pages.

Many questions have one *source*, from which alone their answers follow. A *stamp* is a hash of a source. While that is
the same, the questions are not asked again. Any other question is asked in every build. The sources are:

- The shape of the API, with the files of other libraries that were read. The ``Api``, the ``Locator`` and the
  ``Surface`` decide by these, and their answers have each symbol without its docstring, signature and place.
- Each module, for those parts of its symbols and for the text of its definitions.
- The shape of the C++ API, and each header for the comments and places of its symbols.
- The operators. If there are none, no function can be one either.
- The site's map: its addresses, titles and navigation.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec import Struct, msgpack

from refwright.model.symbols import Symbol
from refwright.pipeline.project import Project
from refwright.runtime.cache import key_of
from refwright.runtime.dependencies import NO_SOURCE, Answers, Dependencies
from refwright.runtime.questions import CPP_SYMBOL_QUESTIONS, SYMBOL_QUESTIONS, named_cpp_symbol, named_symbol, opening
from refwright.runtime.shelf import Shelf
from refwright.source.recording import Question

if TYPE_CHECKING:
    from refwright.resolve.index import Index
    from refwright.resolve.navigation import Navigation

SHAPE, _CPP_SHAPE, _MAP = ":shape", ":cpp-shape", ":map"
_OPERATORS = ":operators"
_HEADER = ":header "
"""The file's name follows. Any other source is a module's name."""
_OF_OPERATORS, _OF_EXPOSURE = opening("operators"), opening("exposure")
_OF_HEADER = tuple(map(opening, CPP_SYMBOL_QUESTIONS))
_OF_CPP_SHAPE, _WHOLE_HEADERS = opening("cpp"), opening("cpp", "headers")
_OF_MODULE = (*map(opening, SYMBOL_QUESTIONS), opening("definitions", "text"))
_OF_SHAPE = (opening("api"), opening("locator"), opening("surface"))
_WHOLE_MODULE = tuple(opening("api", "modules", use) for use in ("get", "item", "whole"))
"""A module also holds what is outside the shape."""
_OF_MAP = (
    *(opening("index", name) for name in ("url", "objects", "title", "aliases", "by_symbol", "paths", "labels")),
    *(opening("navigation", name) for name in ("top", "breadcrumbs", "contents", "trails", "next", "previous", "root")),
    opening("index", "pages", "has"),
    opening("index", "redirects"),
)


def map_of(index: "Index", navigation: "Navigation") -> str:
    """A hash of all that the addresses, the titles and the navigation of a site follow from."""
    pages = [(page.name, page.title, page.outline, page.labels) for page in index.pages.values()]
    tables = (index.paths, index.objects, index.aliases, index.by_symbol, index.labels, index.redirects)
    return key_of(pages, tables, navigation.root, navigation.tree, list(navigation.trails))


class _Libraries(Struct, frozen=True):
    """What the results on one shelf have read of other libraries."""

    read: Dependencies
    era: bytes
    """Is drawn anew when one of those files changes. Reading further files leaves it as it is."""


class ProjectStamps:
    """The stamps for the results on one shelf.

    Args:
        project: The project as it is now.
        shelf: Also gets the record of the other libraries, so that it is saved with the results that rest on it.
        version: The version of the site that is being built, if there are several.
        site_map: A hash of the site's map, once there is one.
    """

    def __init__(self, project: Project, shelf: Shelf[Any], version: object, site_map: str = "") -> None:
        self._project, self._shelf = project, shelf
        self._installed = project.api.installed
        self._about_files = Answers({"files": project.sources.files}.__getitem__)
        self._key = key_of("libraries", project.code.shape, version)
        self._era, self._recorded = self._read_record()
        self._reported: set[Question] = set()
        self._stamps = {
            SHAPE: key_of(project.code.shape, self._era),
            _CPP_SHAPE: project.code.cpp_shape,
            _MAP: site_map,
            _OPERATORS: project.code.operators_key or "none",
        }
        self._sources: dict[Question, str] = {}

    def stamp(self, source: str) -> str:
        """The hash of a source. Empty if the project no longer has it."""
        if (stamp := self._stamps.get(source)) is not None:
            return stamp
        if source.startswith(_HEADER):
            self._stamps[source] = self._project.code.header_stamps.get(source.removeprefix(_HEADER), "")
        else:
            read = self._project.modules.get(source)
            files = self._project.sources.files
            self._stamps[source] = key_of(read.whole, files.peek(read.module.symbol.file)) if read else ""
        return self._stamps[source]

    def by_source(self, questions: list[Question]) -> dict[str, list[Question]]:
        """Sorts some questions by their source."""
        found, known = defaultdict(list), self._sources
        for question in questions:
            if (source := known.get(question)) is None:
                source = known[question] = self._source_of(question)
            found[source].append(question)
        return found

    def libraries_read(self) -> set[Question]:
        """What this process has asked about other libraries since the last call. A worker sends that home."""
        if len(self._reported) == len(self._installed.questions):
            return set()
        asked = self._installed.questions - self._reported
        self._reported |= asked
        return asked

    def record_libraries(self, read: Iterable[set[Question]]) -> None:
        """Brings the record up to date. Call it whenever results have been stored."""
        self._installed.questions.update(*read)  # The findings, too, depend on what a worker read.
        if len(self._installed.questions) > self._recorded:
            self._write_record(self._era)
            self._recorded = len(self._installed.questions)

    def _read_record(self) -> tuple[bytes, int]:
        """The era, and how many questions are on record for it."""
        self._shelf.used.add(self._key)
        if packed := self._shelf.packed(self._key):
            stored = msgpack.decode(packed, type=_Libraries)
            if self._about_files.still_give(stored.read):
                self._installed.questions.update(questions := stored.read.questions)  # As if they were asked again.
                return stored.era, len(questions)
        self._write_record(era := os.urandom(16))
        return era, len(self._installed.questions)

    def _write_record(self, era: bytes) -> None:
        record = _Libraries(self._about_files.dependencies(self._installed.questions), era)
        self._shelf.put(self._key, msgpack.encode(record))

    def _source_of(self, question: Question) -> str:
        if question.startswith(_OF_SHAPE, 1):
            return NO_SOURCE if question.startswith(_WHOLE_MODULE, 1) else SHAPE
        if question.startswith(_OF_MODULE, 1):
            return self._module_of(question)
        if question.startswith(_OF_CPP_SHAPE, 1):
            return NO_SOURCE if question.startswith(_WHOLE_HEADERS, 1) else _CPP_SHAPE
        if question.startswith(_OF_HEADER, 1):
            overloads = self._project.cpp.by_name.get(named_cpp_symbol(question))
            return _HEADER + overloads[0].file if overloads else NO_SOURCE
        if question.startswith(_OF_OPERATORS, 1):
            return _OPERATORS
        if question.startswith(_OF_EXPOSURE, 1):
            return NO_SOURCE if self._project.operators.versions else _OPERATORS
        return _MAP if question.startswith(_OF_MAP, 1) else NO_SOURCE

    def _module_of(self, question: Question) -> str:
        """The module whose file has the symbol that a question is about. An alias shows what is written elsewhere."""
        module, qualname, kind = named_symbol(question)
        read = self._project.modules.get(module)
        symbol: Symbol | None = self._project.api.symbol(f"{module}:{qualname}") if read else None
        is_own = read and symbol and symbol.kind == kind and symbol.file == read.module.symbol.file
        return module if is_own else NO_SOURCE
