"""Directives that show nothing, and change how the rest of the page is read."""

from refwright.model.tree import (
    Directive,
    Nodes,
)
from refwright.pages.draft import Draft


def page_setting(draft: Draft, directive: Directive) -> Nodes:
    if directive.name == "highlight":
        draft.cursor.language = directive.argument.lower()
    elif directive.name == "program":
        draft.cursor.program = "-".join(directive.argument.split()) * (directive.argument != "None")
    elif directive.name == "cpp:namespace":
        draft.cursor.cpp_scope = directive.argument * (directive.argument not in ("NULL", "0", "nullptr"))
    elif directive.name == "default-role":
        draft.cursor.default_role = directive.argument
    else:
        name, _, base = directive.argument.lower().partition("(")
        draft.roles[name.strip()] = (base.rstrip(") "), directive.options)
    return ()
