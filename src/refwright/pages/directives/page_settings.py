"""Directives that show nothing, and change how the rest of the page is read."""

from refwright.model.tree import (
    Directive,
    Nodes,
)
from refwright.pages.draft import Draft


def page_setting(draft: Draft, directive: Directive) -> Nodes:
    """``highlight``, ``program``, ``default-role`` and ``role``."""
    if directive.name == "highlight":
        draft.cursor.language = directive.argument.lower()
    elif directive.name == "program":
        draft.cursor.program = "" if directive.argument == "None" else "-".join(directive.argument.split())
    elif directive.name == "default-role":
        draft.cursor.default_role = directive.argument
    else:
        name, _, base = directive.argument.lower().partition("(")
        draft.roles[name.strip()] = (base.rstrip(") "), directive.options)
    return ()
