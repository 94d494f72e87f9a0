"""How much a header's faults matter, which depends on whether the project's own pages show that header.

A Doxyfile often names a whole tree, of which Breathe then places a few headers. What is wrong in the others has never
reached a reader, and must not fail a build.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from refwright.model.pages import Page
from refwright.pipeline.project import Project
from refwright.resolve.inventory import kind_of
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic


def placed_headers(project: Project, pages: Iterable[Page]) -> set[str]:
    """The headers of which a written page shows an object."""
    items = (item for page in pages if page.source for item in page.objects if kind_of(item.role) == "cpp")
    return {symbol.position.file for item in items for symbol in project.cpp.by_name.get(item.name, ())}


def weighed_faults(project: Project, pages: list[Page], faults: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The faults, with a single note for those of each header that no written page asks for."""
    placed = placed_headers(project, pages)
    if not placed:
        return list(faults)
    of_headers, kept = set(project.cpp.diagnostics), []
    by_file: dict[str, list[Diagnostic]] = defaultdict(list)
    for fault in sorted(set(faults)):
        if fault in of_headers and fault.position.file not in placed:
            by_file[fault.position.file].append(fault)
        else:
            kept.append(fault)
    lost = _lost_names(pages)
    for file, found in by_file.items():
        if lost and lost & set(re.findall(r"\w+", "\n".join(project.files.lines(file)))):
            kept += found  # They may be why a page lacks something.
        elif project.settings.cpp_pages:
            more = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
            message = f"in a header that no page asks for: {found[0].message}{more}"
            kept.append(Diagnostic.of(found[0].position, Cause.UNREAD_HEADER, message, name=file))
    return kept


def _lost_names(pages: list[Page]) -> set[str]:
    """The last part of each C++ name that a page asks for in vain."""
    faults = (fault for page in pages for fault in page.diagnostics)
    return {fault.name.rpartition("::")[2] for fault in faults if fault.cause is Cause.UNREAD_CPP_OBJECT}
