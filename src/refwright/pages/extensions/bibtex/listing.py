"""Decides which works each bibliography lists, and where each citation leads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from refwright.markup.directives.parts import whole_number
from refwright.model.tree import Box, Item, List, Node, Nodes, Notice, Paragraph
from refwright.pages.extensions.bibtex.citations import REFERENCE_STYLES, Listed, citation, cited_keys
from refwright.pages.extensions.bibtex.filters import BadFilter, passes
from refwright.pages.extensions.bibtex.settings import Settings
from refwright.pages.extensions.bibtex.works import STYLES, Work, labelled, read_works, text_of
from refwright.pages.extensions.extension import Settling, Use
from refwright.source.causes import Cause
from refwright.source.diagnostics import suggestion
from refwright.source.files import Unreadable


def settle(site: Settling, uses: Sequence[Use], settings: Settings) -> None:
    """Fills in every mark of the extension. ``uses`` is in reading order."""
    lists = _Lists(site, settings)
    for use in uses:
        if use.node.kind == "cite":
            lists.count_citation(use)
    waiting: dict[str, list[str]] = defaultdict(list)
    for use in uses:
        if use.node.kind == "bibliography":
            lists.fill_bibliography(use)
        elif use.node.kind == "footcite":
            waiting[use.page] += [cited.key.lower() for cited in cited_keys(use.node.argument)]
        elif use.node.kind == "footbibliography":
            lists.fill_footnotes(use, waiting.pop(use.page, []))
    for use in uses:
        if use.node.kind in ("cite", "footcite"):
            lists.fill_citation(use)


class _Lists:
    """The bibliographies of one site. Keys are in lower case, as BibTeX ignores theirs."""

    def __init__(self, site: Settling, settings: Settings) -> None:
        self._site = site
        self._settings = settings
        self._files: dict[str, list[Work]] = {}
        self._is_incomplete = False
        """Whether some works could not be read, so that a missing one proves nothing."""
        self._citing_pages: dict[str, set[str]] = {}
        """By key, in the order of the first citations."""
        self._listed: dict[str, list[Listed]] = defaultdict(list)
        self._footnotes: dict[str, dict[str, Listed]] = defaultdict(dict)
        """By page, then by key."""
        self._anchors: set[tuple[str, str]] = set()
        self._next_number = 1

    def count_citation(self, use: Use) -> None:
        for cited in cited_keys(use.node.argument):
            self._citing_pages.setdefault(cited.key.lower(), set()).add(use.page)

    def fill_bibliography(self, use: Use) -> None:
        options = use.node.options
        works, style = self._chosen(use), self._style(use)
        rows = [(work, label, text_of(self._site.library, work, style)) for work, label in labelled(works, style)]
        items = tuple(Item((Paragraph(text),)) for _, _, text in rows)
        nodes: list[Node] = []
        if options.get("list") == "bullet":
            nodes.append(List("bullet", items))
        elif options.get("list") == "enumerated":
            start = self._next_number if options.get("start") == "continue" else whole_number(options.get("start"), 1)
            self._next_number = start + len(items)
            nodes.append(List("ordered", items, start))
        else:
            for work, label, text in rows:
                listed = self._place(use, work, options.get("labelprefix", "") + label)
                self._listed[(options.get("keyprefix", "") + work.key).lower()].append(listed)
                nodes.append(_row(listed, text))
        self._site.fill(use, (*nodes, *self._notice(use)))

    def fill_footnotes(self, use: Use, keys: Iterable[str]) -> None:
        """Lists the works that the page has cited since its last such list."""
        works, footnotes = self._works(use), self._footnotes[use.page]
        style = self._style(use)
        nodes = []
        for key in keys:
            if key in works and key not in footnotes:
                footnotes[key] = self._place(use, works[key], str(len(footnotes) + 1))
                nodes.append(_row(footnotes[key], text_of(self._site.library, works[key], style)))
        self._site.fill(use, (*nodes, *self._notice(use)))

    def fill_citation(self, use: Use) -> None:
        style = "foot" if use.node.kind == "footcite" else self._settings.bibtex_reference_style
        if style not in ("foot", *REFERENCE_STYLES):
            self._note_own_style(use, "bibtex_reference_style", style)
            style = "author_year" if "author" in style else "label"
        works = [(cited, self._find(use, cited.key)) for cited in cited_keys(use.node.argument)]

        def link(listed: Listed, text: str) -> Node:
            return self._site.link(listed.page, listed.anchor, (text,))

        self._site.fill(use, citation(use.node.options["form"], style, works, link))

    def _find(self, use: Use, key: str) -> Listed | None:
        """Where a work is listed, on the citing page if it is there. None after reporting that it is nowhere."""
        if use.node.kind == "footcite":
            found, where = self._footnotes[use.page].get(key.lower()), "no 'footbibliography' after it lists it"
        else:
            places = self._listed.get(key.lower(), [])
            found = min(places, key=lambda listed: listed.page != use.page, default=None)
            where = "no bibliography lists it"
        if found is None and not self._is_incomplete:
            known = {work.key for works in self._files.values() for work in works} - {key}
            self._site.report(
                use, Cause.MISSING_CITATION, f"'{key}' is cited, but {where}{suggestion(key, known)}", key
            )
        return found

    def _chosen(self, use: Use) -> list[Work]:
        """The works that a bibliography asks for, those that are cited first."""
        options = use.node.options
        prefix = options.get("keyprefix", "").lower()
        works = {prefix + key: work for key, work in self._works(use).items()}
        named = [prefix + key.lower() for key in options["keys"].split()]
        for key in (key for key in named if key not in works and not self._is_incomplete):
            self._site.report(use, Cause.MISSING_CITATION, f"the bibliography has no work '{key}'", key)
        ordered = [key for key in dict.fromkeys([*self._citing_pages, *named, *works]) if key in works]
        try:
            chosen = [key for key in ordered if key in named or self._passes(use, key, works[key])]
        except BadFilter as error:
            self._site.report(use, Cause.MALFORMED_MARKUP, f"the filter is not used: {error}")
            chosen = [key for key in ordered if key in named or key in self._citing_pages]
        return [works[key] for key in chosen]

    def _passes(self, use: Use, key: str, work: Work) -> bool:
        options, pages = use.node.options, frozenset(self._citing_pages.get(key, ()))
        if "filter" in options:
            facts = {"cited": bool(pages), "docname": use.page, "docnames": pages}
            return passes(options["filter"], lambda name: facts[name] if name in facts else work.field(name))
        if "all" in options:
            return True
        return not pages if "notcited" in options else bool(pages)

    def _works(self, use: Use) -> dict[str, Work]:
        self._is_incomplete |= "incomplete" in use.node.options
        files = use.node.options["files"].splitlines()
        for file in (file for file in files if file not in self._files):
            try:
                text = self._site.library.files.read_text(file, self._settings.bibtex_encoding)
                self._files[file], faults = read_works(text)
            except Unreadable as error:
                self._files[file], faults = [], [error.diagnostic]
            self._site.diagnostics[use.page] += faults
            self._is_incomplete |= any(fault.cause is Cause.UNREADABLE_SOURCE for fault in faults)
        return {work.key.lower(): work for file in files for work in self._files[file]}

    def _notice(self, use: Use) -> Nodes:
        return (Notice("Some or all of the works are not shown."),) if "incomplete" in use.node.options else ()

    def _style(self, use: Use) -> str:
        name = use.node.options["style"]
        if name in STYLES:
            return name
        self._note_own_style(use, "bibtex_default_style", name)
        return "alpha"

    def _note_own_style(self, use: Use, setting: str, name: str) -> None:
        message = f"the style '{name}' is a program's, so a built-in one is used"
        self._site.report(use, Cause.UNSUPPORTED_OPTION, message, setting)

    def _place(self, use: Use, work: Work, label: str) -> Listed:
        anchor = "cite-" + re.sub(r"[^\w.:-]+", "-", work.key)
        while (use.page, anchor) in self._anchors or anchor in self._site.pages[use.page].anchors:
            anchor += "-again"
        self._anchors.add((use.page, anchor))
        return Listed(work, label, use.page, anchor)


def _row(listed: Listed, text: Nodes) -> Box:
    return Box("footnote", (Paragraph(text),), (f"[{listed.label}]",), anchor=listed.anchor)
