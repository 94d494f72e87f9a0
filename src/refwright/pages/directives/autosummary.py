"""``autosummary``: a table of objects, which may also ask for a page for each."""

import posixpath
import re

from refwright.model.pages import ModuleSummary, Stub
from refwright.model.symbols import Symbol
from refwright.model.tree import (
    Directive,
    InlineCode,
    Item,
    Line,
    Nodes,
    Origin,
    Ref,
    RefRole,
    Summary,
    TocEntry,
    Toctree,
)
from refwright.pages.directives.autodoc import report_missing, report_unknown
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import first_sentence, opening
from refwright.pages.python.selection import module_members
from refwright.source.causes import Cause
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex

_OPTIONS = {"caption", "class", "hidden", "nosignatures", "recursive", "signatures", "template", "toctree"}
_ENTRY = lazy_regex(r"\s*(~?)([^\W\d][\w.]*)(?:\s|\(|$)")
_GOES_ON = lazy_regex(r"\n\s*\n\s*\S|[.!?]\s+\S")


def autosummary(draft: Draft, directive: Directive, module_summary: ModuleSummary | None = None) -> Nodes:
    """The table, and with ``:toctree:`` the hidden toctree of the stub pages."""
    library, cursor, options = draft.library, draft.cursor, directive.options
    folder = join(posixpath.dirname(draft.name), options["toctree"].lstrip("/")) if "toctree" in options else None
    if folder and folder.partition("/")[0] == "..":
        draft.report(directive.at, Cause.MALFORMED_MARKUP, f"toctree folder '{options['toctree']}' is outside the docs")
        folder = None
    if library.is_survey and folder is not None and (template := options.get("template")):
        _check_template(draft, directive, template)
    rows, entries = [], []
    for line in directive.lines or _implied_lines(draft, directive):
        if not (match := _ENTRY.match(line.text)):
            continue
        located = library.locate(match[2], cursor.module, cursor.cls)
        label = InlineCode(match[2].rpartition(".")[2] if match[1] else match[2])
        found = located.found
        if found is None:
            report_missing(draft, line.at, located.name)
            rows.append(Item((), (label,)))
            continue
        summary: Nodes = ()
        if isinstance(found, Symbol):
            source = library.api.view(found, located.cls).described_by
            with draft.within(module=located.module, cls=located.qualname.rpartition(".")[0]):
                summary = first_sentence(opening(draft, source))
            draft.note_listing(found, line.at)
            if library.is_survey and source.doc and not _GOES_ON.search(source.doc.value):
                draft.unindexed.append(found.id)  # The row says all that there is to say.
        elif folder is None and not match[2].endswith("__"):  # A stub page would report it by itself.
            report_unknown(draft, line.at, located.name)
        if folder is not None:
            page = join(
                folder, library.options.autosummary_filename_map.get(located.name, located.name).replace("/", "-")
            )
            template, is_recursive = options.get("template", ""), "recursive" in options
            if is_generated := bool(module_summary) or library.options.autosummary_generate:
                position = draft.position(line.at)
                draft.stubs.append(Stub(page, located.name, position, template, is_recursive, module_summary))
            entries.append(TocEntry(page, label.text if is_generated else ""))
        rows.append(Item(summary, (Ref(RefRole.OBJECT, located.name, (label,), origin=Origin()),)))
    toctree = (Toctree(tuple(entries), options.get("caption", ""), hidden=True),) if entries else ()
    return (Summary(tuple(rows)), *toctree) if rows and "hidden" not in options else toctree


def _check_template(draft: Draft, directive: Directive, template: str) -> None:
    """A build falls back on the plainest template, as Sphinx does, so only ``check`` tells of a wrong name."""
    library = draft.library
    folders = [join(library.docs, folder) for folder in library.options.templates_path]
    names = (template, f"autosummary/{template}.rst")
    is_built_in = re.fullmatch(r"(autosummary/)?(base|class|module)(\.rst)?", template)
    is_known = folders and not library.options.has_unknown_templates and all(map(library.files.is_folder, folders))
    if (
        is_known
        and not is_built_in
        and not any(library.files.is_file(join(at, name)) for at in folders for name in names)
    ):
        draft.report(directive.at, Cause.MISSING_TEMPLATE, f"template '{template}' does not exist", template)


def _implied_lines(draft: Draft, directive: Directive) -> list[Line]:
    """The rows of an empty table with an unknown option. An extension would fill it from the current module."""
    api = draft.library.api
    custom = " ".join(directive.options.keys() - _OPTIONS)
    if not custom or draft.cursor.module not in api.modules:
        return []
    kinds = [kind for kind in ("class", "function") if kind in custom] or ["class", "function"]
    members = module_members(api, api.modules[draft.cursor.module].symbol, uses_all=True, imported=False)
    return [
        Line(name, directive.at)
        for name, member in members.items()
        if name[0] != "_" and member.kind in kinds and member.doc
    ]
