"""The roles and directives, which leave marks to be filled in when all pages are known."""

from collections.abc import Sequence

from msgspec.structs import asdict

from refwright.model.nodes import walk
from refwright.model.tree import Directive, Nodes, Pending, Role
from refwright.pages.draft import Draft
from refwright.pages.extensions.bibtex.settings import Settings
from refwright.pages.extensions.extension import Extension, Settling, Use, read_settings, settings_of
from refwright.source.causes import Cause
from refwright.source.conf_file import conf_file
from refwright.source.text import Text

_CITE_FORMS = (
    *("p", "ps", "t", "ts", "ct", "cts", "alp", "alps", "label", "labelpar", "year", "yearpar", "empty"),
    *("author", "authors", "authorpar", "authorpars", "cauthor", "cauthors"),
)
_FOOTCITE_FORMS = ("p", "ps", "t", "ts", "ct", "cts")
_KINDS = ("bibliography", "cite", "footbibliography", "footcite")


def citation(draft: Draft, role: Role) -> Nodes:
    """``cite`` and ``footcite``, in any form."""
    kind, _, form = role.name.partition(":")
    if kind == "footcite" and draft.cursor.is_excerpt:
        return ()  # The note belongs to the page that has the whole text.
    keys = " ".join(role.text.split())
    return (draft.pending(kind, keys, {"form": form or "p"}, role.at, (f"[{keys}]",)),)


def bibliography(draft: Draft, directive: Directive) -> Nodes:
    """``bibliography`` and ``footbibliography``. The argument may name the files, and the body more works to list."""
    settings = read_settings(draft, Settings, directive.at)
    paths = directive.argument.split() or [f"/{path}" for path in settings.bibtex_bibfiles]
    if not paths:
        message = "no bibliography is known: 'bibtex_bibfiles' is not set, or cannot be computed"
        draft.report(directive.at, Cause.UNKNOWN_SETTING_VALUE, message, "bibtex_bibfiles")
    found = [draft.find_file(path, directive.at, Cause.MISSING_CITATION) for path in paths]
    facts = {
        "style": settings.bibtex_default_style,
        **directive.options,
        "files": "\n".join(filter(None, found)),
        "keys": " ".join(line.text for line in directive.lines),
    }
    if not paths or None in found:
        facts["incomplete"] = ""
    header = asdict(settings)[f"bibtex_{directive.name}_header"]
    return (*_header(draft, header, directive.at), draft.pending(directive.name, "", facts, directive.at))


def _header(draft: Draft, header: str, at: int) -> Nodes:
    with draft.within(text=Text.derived(header, draft.position(at)), markup="rst"):
        return draft.expand_document(draft.library.parse(header, "rst")) if header else ()


def with_footnotes_listed(draft: Draft, nodes: Nodes) -> Nodes:
    """Ends a page with the works that it cites, if ``conf.py`` has a hook that adds such lists."""
    marks = [node for node in walk(nodes) if isinstance(node, Pending)] if draft.has_pending else []
    last = next((mark for mark in reversed(marks) if mark.kind in ("footcite", "footbibliography")), None)
    if last is None or last.kind == "footbibliography":
        return nodes
    conf = draft.library.files.lines(conf_file(draft.library.files, draft.library.docs))
    if not any("footbibliography::" in line for line in conf):
        return nodes
    return (*nodes, *bibliography(draft, Directive("footbibliography")))


def settle_citations(site: Settling, uses: Sequence[Use]) -> None:
    """Fills in the bibliographies, and then the citations."""
    if own := [use for use in uses if use.node.kind in _KINDS]:
        from refwright.pages.extensions.bibtex.listing import settle  # This brings in pybtex.

        settle(site, own, settings_of(site.library.options.values, Settings)[0])


EXTENSION = Extension(
    names=("sphinxcontrib.bibtex",),
    effect="Citations and bibliographies",
    directives=dict.fromkeys(("bibliography", "footbibliography"), bibliography),
    roles={
        **dict.fromkeys(("cite", *(f"cite:{form}" for form in _CITE_FORMS)), citation),
        **dict.fromkeys(("footcite", *(f"footcite:{form}" for form in _FOOTCITE_FORMS)), citation),
    },
    settings=Settings,
    finish=with_footnotes_listed,
    settle=settle_citations,
)
