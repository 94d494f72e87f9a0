"""A page while it is being assembled: where the reading stands, and what has been gathered."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from refwright.markup.read import Markup
from refwright.model.pages import Label, Listing, Published, Refresh, Stub
from refwright.model.runs import Runnable
from refwright.model.symbols import Symbol
from refwright.model.tree import Code, Document, Fault, InlineCode, Node, Nodes, Origin, Pending
from refwright.model.written import Block
from refwright.pages.library import IN_SUBMODULE, Library
from refwright.pages.nodes.line_breaks import has_wide_characters, with_lines_joined
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic, edit_of
from refwright.source.environment import is_installed
from refwright.source.files import Unreadable, join
from refwright.source.git_ignores import is_ignored_by_git
from refwright.source.text import Position, Text

LEFT_OUT = "the source archive may leave it out"
_FILE_NOUNS = {
    Cause.MISSING_DOWNLOAD: "download",
    Cause.MISSING_IMAGE: "image",
    Cause.MISSING_INCLUDE: "included file",
    Cause.MISSING_CITATION: "bibliography",
}


class TemplateUse(Struct):
    """How far the templates have gone for one use of a mapped directive or role, with all that is nested in it."""

    count: int = 0
    is_stopped: bool = False


class Cursor(Struct):
    """The surroundings of the nodes that are being expanded."""

    text: Text
    module: str = ""
    cls: str = ""
    """The path of the current class inside ``module``."""
    cpp_scope: str = ""
    outer_cpp_scopes: tuple[str, ...] = ()
    """Those that ``cpp:namespace-pop`` returns to."""
    symbol: str = ""
    scope: int = 0
    language: str = "default"
    default_role: str = ""
    program: str = ""
    styles: list[str] = []
    """The title adornments seen so far, outermost first."""
    base_level: int = 0
    markup: Markup = "rst"
    in_entry: bool = False
    is_excerpt: bool = False
    """Whether the text is shown in full elsewhere, so that its faults and targets belong there."""
    parameters: frozenset[str] = frozenset()
    nesting: tuple[str, ...] = ()
    """The files and symbols that are being expanded, to stop one from containing itself."""
    templates: tuple[str, ...] = ()
    """The mapped directives and roles whose output is being expanded."""
    template_use: TemplateUse = field(default_factory=TemplateUse)
    template_content: tuple[Text, Document] | None = None
    """The content of the innermost of those, if it is Markdown, and the text that it was read from."""
    in_substitution: bool = False


class Waiting(NamedTuple):
    """Cells whose outputs are placed once the page is whole: see :mod:`refwright.pages.running.sessions`."""

    session: str
    part: Runnable
    label: str
    show: Callable[..., Nodes]
    cursor: Cursor


class _OtherCursor(Struct):
    """Lends a draft another cursor. ``contextmanager`` takes several times as long."""

    draft: Draft
    cursor: Cursor

    def __enter__(self) -> None:
        self.draft.cursor, self.cursor = self.cursor, self.draft.cursor

    def __exit__(self, *_: object) -> None:
        self.draft.cursor = self.cursor


class Draft:
    """One page in the making.

    Args:
        library: The project.
        name: The page's name.
        text: What the first nodes were read from.
        expand_node: Replaces one parsed node with finished ones.
    """

    def __init__(self, library: Library, name: str, text: Text, expand_node: Callable[[Draft, Node], Nodes]) -> None:
        self.library = library
        self.name = name
        self.folder = join(library.docs, posixpath.dirname(name))
        """Where the page's relative paths start."""
        options = library.options
        self.cursor = Cursor(text, language=options.highlight_language, default_role=options.default_role)
        self.level = 0
        """The level of the last heading."""
        self.anchors: set[str] = set()
        self.objects: list[Published] = []
        self.labels: list[Label] = []
        self.locals: dict[tuple[str, str], dict[int, Nodes]] = {}
        """By kind and name, then by scope: what a link target, footnote or substitution stands for."""
        self.roles: dict[str, tuple[str, dict[str, str]]] = {}
        """The base and the options of each role that the page defines."""
        self.withheld: list[str] = []
        self.unindexed: list[str] = []
        """The ids of the symbols that are shown under ``:noindex:``."""
        self.listings: list[Listing] = []
        self.stubs: list[Stub] = []
        self.images: list[str] = []
        self.downloads: list[str] = []
        self.runnables: list[Runnable] = []
        self.waiting: list[Waiting] = []
        self.made_files: dict[str, bytes] = {}
        """By their address in the site, which an image or a download may name in place of a project's file."""
        self.diagnostics: list[Diagnostic] = []
        self.considered: set[int] = set()
        """The indexes of the diagnostics that have been given a notice, or that need none."""
        self.refresh: Refresh | None = None
        self.description = ""
        """What the page says of itself, in place of its first sentence."""
        self.blocks: list[tuple[str, Block]] = []
        """Each with the id of the symbol whose docstring has it, or nothing for the page's own."""
        self.hidden: list[tuple[str, Code]] = []
        """Hidden setup code that will be folded above the next example, with its owner as in ``blocks``."""
        self.is_laid_out = False
        """Whether it is a page of the generated reference. Its docstrings may then be plain text, and not markup."""
        self.has_local_names = self.has_groups = self.has_pending = False
        self._expand_node = expand_node
        self._counts: dict[str, int] = {}

    def expand(self, nodes: Nodes) -> Nodes:
        """Finished nodes for parsed ones, which must come from the cursor's text."""
        if has_wide_characters(self.cursor.text.value):
            nodes = with_lines_joined(nodes)
        finished: list[Node] = []
        for node in nodes:
            if isinstance(node, str) or type(node) is InlineCode:
                finished.append(node)
            else:
                finished += self._expand_node(self, node)
        return tuple(finished)

    def expand_document(self, document: Document) -> Nodes:
        """Like :meth:`expand`, and reports the document's faults."""
        for fault in document.faults:
            self.report_fault(fault)
        return self.expand(document.children)

    def within(self, **changes: Any) -> AbstractContextManager[None]:
        """Changes fields of the cursor for a while. What directives do to it meanwhile is undone too."""
        return _OtherCursor(self, replace(self.cursor, **changes))

    def note_listing(self, symbol: Symbol, at: int) -> None:
        """Records where the text names a symbol, so that a fix can put a forgotten one beside it."""
        if self.library.is_survey:
            self.listings.append(Listing(symbol.id, self.position(at)))

    def count(self, what: str) -> int:
        """1 at the first call for ``what``, then 2, and so on."""
        self._counts[what] = self._counts.get(what, 0) + 1
        return self._counts[what]

    def claim(self, anchor: str) -> str:
        """Takes an anchor. Empty if the page has it already."""
        if not anchor or anchor in self.anchors or self.cursor.is_excerpt:
            return ""
        self.anchors.add(anchor)
        return anchor

    def claim_any(self, anchor: str) -> str:
        """Takes an anchor, or else the next free one of ``id1``, ``id2`` and so on, as docutils does."""
        while not anchor or anchor in self.anchors:
            anchor = f"id{self.count('id')}"
        self.anchors.add(anchor)
        return anchor

    def define(self, kind: str, name: str, meaning: Nodes) -> None:
        """Records a name that only this page can use. Within one scope, the first meaning stands."""
        self.locals.setdefault((kind, name), {}).setdefault(self.cursor.scope, meaning)

    def pending(self, kind: str, argument: str, options: dict[str, str], at: int, shown: Nodes = ()) -> Pending:
        """A node for an extension to fill in when all pages are known. Until then it shows ``shown``."""
        self.has_pending = True
        position = self.origin(at).position
        return Pending(
            kind, self.count("pending"), argument=argument, options=options, children=shown, position=position
        )

    def markup_at(self, at: int) -> Markup:
        """What the directive at an offset is written in. Markdown may hold reST, in ``eval-rst``."""
        is_myst = self.cursor.markup == "markdown" and not self.cursor.text.value.startswith("..", at)
        return "markdown" if is_myst else "rst"

    def position(self, at: int) -> Position:
        """Where an offset of the cursor's text was written."""
        return self.cursor.text.position(at)

    def origin(self, at: int | None = None) -> Origin:
        """The surroundings for a reference. Without an offset, it is no fault if it stays unresolved."""
        cursor = self.cursor
        position = None if at is None or cursor.is_excerpt else self.position(at)
        if position and is_installed(position.file):
            position = None  # What another library's docstring refers to is in that library's manual.
        return Origin(
            position,
            module=cursor.module,
            cls=cursor.cls,
            symbol=cursor.symbol,
            scope=cursor.scope,
            cpp_scope=cursor.cpp_scope,
        )

    def report(self, at: int, cause: Cause, message: str, name: str = "") -> None:
        """Records a diagnostic at an offset of the cursor's text. The cause says what ``name`` must hold."""
        self.report_fault(Fault(at, cause, message, name))

    def report_fault(self, fault: Fault) -> None:
        """Records a fault in the cursor's text, with its repair if it has one."""
        if not self.cursor.is_excerpt:
            fix = edit_of(self.cursor.text, *fault.repair) if fault.repair else ()
            position = self.position(fault.at)
            self.diagnostics.append(Diagnostic.of(position, fault.cause, fault.message, name=fault.name, fix=fix))

    def find_file(self, path: str, at: int, if_missing: Cause) -> str | None:
        """The project's file for a path in the text, or None after reporting why there is none.

        Sphinx starts from the page. The file that the text stands in and the docs root are tried too,
        since ``conf.py`` often copies files to where a generated page expects them.

        Args:
            path: As written.
            at: Where it is written.
            if_missing: The cause for a missing include, image or download, whichever this is.
        """
        library = self.library
        beside = posixpath.dirname(self.position(at).file)
        if is_installed(beside):
            message = f"{_FILE_NOUNS[if_missing]} '{path}' belongs to another library's manual"
            self.report(at, Cause.FILE_OF_UNREAD_MANUAL, message, path)
            return None
        folders = (library.docs, ".") if path.startswith("/") else (self.folder, beside, library.docs)
        names = [join(folder, path.lstrip("/")) for folder in folders]
        if "_static/" in path:
            names += [
                join(library.docs, static, path.partition("_static/")[2]) for static in library.options.html_static_path
            ]
        if path.endswith(".*"):
            names = [name[:-1] + suffix for name in names for suffix in ("svg", "png", "gif", "jpg", "jpeg", "webp")]
        found = next((name for name in names if library.files.is_own_file(name)), None)
        if found is None and (why := self._why_absent(names[0], beside, if_missing)):
            cause, words = why
            self.report(at, cause, f"{_FILE_NOUNS[if_missing]} '{path}' {words}", path)
        return found

    def read_file(self, path: str, at: int, encoding: str = "") -> Text | None:
        """The text of a file that a directive names, or None after reporting why there is none."""
        if not (file := self.find_file(path, at, Cause.MISSING_INCLUDE)):
            return None
        try:
            return self.library.files.read_text(file, encoding or self.library.options.source_encoding)
        except Unreadable as error:
            self.diagnostics.append(error.diagnostic)
            return None

    def _why_absent(self, file: str, beside: str, if_missing: Cause) -> tuple[Cause, str] | None:
        """The cause, and the end of the message, for a file that was not found. None if it is not worth a word."""
        library = self.library
        if self.cursor.symbol and not library.options.tool:
            return Cause.FILE_OF_UNREAD_MANUAL, "belongs to a manual that was not read"
        if not library.files.is_inside(file):
            return Cause.FILE_OUTSIDE_PROJECT, "is outside the project, and is not read"
        if beside.endswith(".dist-info"):
            return None  # A wheel lacks the files that its README shows.
        if library.is_in_absent_submodule(file):
            return Cause.IN_SUBMODULE, IN_SUBMODULE
        is_named_as_made = (
            library.may_make_folder(posixpath.dirname(file))
            or is_ignored_by_git(library.files, file)
            or library.is_made_by_host(file)
        )
        if library.options.may_generate(file) or is_named_as_made or self._may_be_moved_to(file, beside):
            return Cause.FILE_FROM_SCRIPT, "is not there, but an extension or a script may make it"
        if library.is_archive:
            return Cause.FILE_NOT_IN_ARCHIVE, f"is not there, but {LEFT_OUT}"
        return if_missing, "does not exist"

    def _may_be_moved_to(self, file: str, beside: str) -> bool:
        """Whether a page of a manual that an unknown tool builds would find a file from a folder beside it."""
        files, written = self.library.files, posixpath.relpath(file, beside or ".")
        folders = () if self.library.options.tool else files.children(beside or ".")
        return any(files.is_file(join(folder, written)) for folder in folders)
