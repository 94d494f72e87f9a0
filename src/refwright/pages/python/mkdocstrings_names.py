"""The names in a docstring that mkdocstrings reads relative to its object: references and the anchors of headings."""

import re

from refwright.markup.anchors import mkdocs_anchor
from refwright.model.symbols import Symbol
from refwright.pages.draft import Draft


def absolute_reference(draft: Draft, target: str) -> str:
    """The full name for ``.member`` or ``..sibling``. One dot is the object, and each further one its parent."""
    if not target.startswith(".") or not (symbol := _described(draft)):
        return target
    name = target.lstrip(".")
    parts = symbol.path.split(".")
    parents = len(target) - len(name) - 1
    full = ".".join(filter(None, [*parts[: max(len(parts) - parents, 1)], name]))
    # A single block may switch the option on, so a name that exists is taken even without it.
    is_meant = draft.library.options.mkdocstrings.relative_crossrefs or draft.library.api.lookup(full) is not None
    return full if is_meant else target


def anchor_prefix(draft: Draft) -> str:
    """What stands before the anchors of a docstring, so that they differ from those of the page."""
    if not (symbol := _described(draft)):
        return ""
    is_owner = symbol.kind in ("class", "module")
    return ".".join(filter(None, (draft.cursor.module, draft.cursor.cls, "" if is_owner else symbol.name))) + "--"


def linked_anchor(draft: Draft, anchor: str) -> str:
    """What ``#anchor`` leads to: a heading of the same docstring, or else a place on the page."""
    if not (prefix := anchor_prefix(draft)):
        return anchor
    toc = draft.library.options.values["markdown_extensions"].get("toc", {})
    titles = re.findall(r"(?m)^ *#+ (.*)", draft.cursor.text.value)
    return prefix + anchor if any(mkdocs_anchor(title, toc) == anchor for title in titles) else anchor


def _described(draft: Draft) -> Symbol | None:
    """The object whose docstring is being read, in an MkDocs project."""
    if draft.library.options.tool != "mkdocs" or not draft.cursor.symbol or draft.is_laid_out:
        return None
    return draft.library.api.symbol(draft.cursor.symbol)
