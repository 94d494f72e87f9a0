"""Directives about the page itself: ``meta``, the authors, and the lists that would be gathered from other pages."""

import re

from refwright.model.pages import Refresh
from refwright.model.tree import Directive, Nodes, Paragraph, Span
from refwright.pages.draft import Draft
from refwright.source.causes import Cause

AUTHORS = {"codeauthor": "Code author", "moduleauthor": "Module author", "sectionauthor": "Section author"}


def meta(draft: Draft, directive: Directive) -> Nodes:
    """``meta``. A page may describe itself, and may forward to another."""
    for field, value in directive.options.items():
        name = re.sub(r"""["']|^name=""", "", field).partition(" ")[0]
        if name == "http-equiv=refresh":
            draft.refresh = Refresh(value, draft.position(directive.at))
        elif name == "description":
            draft.description = draft.description or value
        else:
            draft.report(directive.at, Cause.UNSUPPORTED_OPTION, f"'{name}' of 'meta' is not written", name)
    return ()


def author(draft: Draft, directive: Directive) -> Nodes:
    """``sectionauthor`` and its kin, which Sphinx shows only with ``show_authors``."""
    if not draft.library.options.values.get("show_authors"):
        return ()
    return (Paragraph((Span("em", (f"{AUTHORS[directive.name]}: {directive.argument}",)),)),)


def todo_list(draft: Draft, directive: Directive) -> Nodes:
    """``todolist``, which is empty unless the ``todo`` boxes are shown."""
    if draft.library.options.todo_include_todos:
        draft.report(directive.at, Cause.UNKNOWN_DIRECTIVE, "directive 'todolist' is not supported", "todolist")
    return ()
