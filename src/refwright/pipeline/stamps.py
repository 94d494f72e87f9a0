"""Spares a build most of the questions of its cached pages.

Many questions have one *source*, from which alone their answers follow. A *stamp* is a hash of a source. While that is
the same, the questions are not asked again. Any other question is asked in every build. The sources are:

- The shape of the API, with the files of other libraries that were read. The ``Api``, the ``Locator`` and the
  ``Surface`` decide by these, and their answers have each symbol without its docstring, signature and place.
- Each module, for those parts of its symbols and for the text of its definitions.
- The shape of the C++ API, and each header for the comments and places of its symbols.
- The operators. If there are none, no function can be one either.
- The site's map, each page, the inventories and the links of the examples. See :mod:`~refwright.pipeline.site_stamps`.
"""

import os
from collections.abc import Iterable
from typing import Any

from msgspec import Struct, msgpack

from refwright.pipeline.module_stamps import ModuleStamps
from refwright.pipeline.project import Project
from refwright.pipeline.site_stamps import SITE, SiteStamps
from refwright.runtime.cache import key_of
from refwright.runtime.dependencies import NO_SOURCE, Answers, Dependencies
from refwright.runtime.questions import CPP_SYMBOL_QUESTIONS, named_cpp_symbol, opening
from refwright.runtime.shelf import Shelf
from refwright.source.recording import Question

SHAPE, _CPP_SHAPE = ":shape", ":cpp-shape"
_OPERATORS = ":operators"
_HEADER = ":header "
"""The file's name follows. Any other source is a module's name."""
_OF_OPERATORS, _OF_EXPOSURE = opening("operators"), opening("exposure")
_OF_HEADER = tuple(map(opening, CPP_SYMBOL_QUESTIONS))
_OF_CPP_SHAPE, _WHOLE_HEADERS = opening("cpp"), opening("cpp", "headers")
_OF_SHAPE = (opening("api"), opening("locator"), opening("surface"))
_WHOLE_MODULE = tuple(opening("api", "modules", use) for use in ("get", "item", "whole"))
"""A module also holds what is outside the shape."""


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
        site: The stamps of the site, once there is one.
    """

    def __init__(self, project: Project, shelf: Shelf[Any], version: object, site: SiteStamps | None = None) -> None:
        self._project, self._shelf, self._site = project, shelf, site
        self._installed = project.api.installed
        self._modules = ModuleStamps(project.modules, project.api, project.sources.files)
        self._about_files = Answers({"files": project.sources.files}.__getitem__)
        self._key = key_of("libraries", project.code.shape, version)
        self._era, self._recorded = self._read_record()
        self._reported: set[Question] = set()
        self._stamps = {
            SHAPE: key_of(project.code.shape, self._era),
            _CPP_SHAPE: project.code.cpp_shape,
            _OPERATORS: project.code.operators_key or "none",
        }
        self._added: dict[bytes, str] = {}

    def add(self, name: str, stamp: str) -> None:
        """Makes a further object a source, with a hash of all that its answers follow from."""
        self._added[opening(name)] = f":{name}"
        self._stamps[f":{name}"] = stamp

    def stamp(self, source: str) -> str:
        """The hash of a source. Empty if the project no longer has it."""
        if (stamp := self._stamps.get(source)) is not None:
            return stamp
        if self._site and source.startswith(SITE):
            self._stamps[source] = self._site.stamp(source)
        elif source.startswith(_HEADER):
            self._stamps[source] = self._project.code.header_stamps.get(source.removeprefix(_HEADER), "")
        else:
            self._stamps[source] = self._modules.stamp(source)
        return self._stamps[source]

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

    def source_of(self, question: Question) -> str:
        """What a question's answer follows from."""
        if question.startswith(_OF_SHAPE, 1) and not question.startswith(_WHOLE_MODULE, 1):
            return SHAPE
        if self._site and (source := self._site.source_of(question)):
            return source
        if question.startswith(_OF_CPP_SHAPE, 1):
            return NO_SOURCE if question.startswith(_WHOLE_HEADERS, 1) else _CPP_SHAPE
        if question.startswith(_OF_HEADER, 1):
            overloads = self._project.cpp.by_name.get(named_cpp_symbol(question))
            return _HEADER + overloads[0].file if overloads else NO_SOURCE
        if question.startswith(_OF_OPERATORS, 1):
            return _OPERATORS
        if question.startswith(_OF_EXPOSURE, 1):
            return NO_SOURCE if self._project.operators.versions else _OPERATORS
        for start, source in self._added.items():
            if question.startswith(start, 1):
                return source
        return self._modules.source_of(question)
