"""The options of an autodoc directive, merged with ``autodoc_default_options`` in the way of Sphinx."""

from collections.abc import Collection, Mapping

from refwright.model.tree import Directive
from refwright.pages.directives import member_tables
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.diagnostics import suggestion

MEMBER_LISTS = ("members", "special-members", "private-members")
_OPTIONS = {*MEMBER_LISTS, "exclude-members", "imported-members", "inherited-members", "undoc-members", "member-order"}
_OPTIONS |= {"class-doc-from", "ignore-module-all", "index", "index-entry", "noindex", "show-inheritance"}
_TAKEN_AS_DEFAULTS = (_OPTIONS | {"no-index", "no-value"}) - {"noindex"}
"""Sphinx ignores any other key of ``autodoc_default_options``, even the older spelling of ``no-index``."""
_ON_WHATEVER_THE_VALUE = ("imported-members", "undoc-members")
"""As defaults, Sphinx takes these to be switched on even where they are set to ``False``."""


def options_in_force(draft: Draft, directive: Directive) -> dict[str, str]:
    """The directive's options over the project's defaults."""
    for name in directive.options:
        # Any other unknown option may be an extension's.
        if not _is_known(name.removeprefix("no-"), _OPTIONS) and (near := suggestion(name, _OPTIONS)):
            draft.report(directive.at, Cause.MALFORMED_MARKUP, f"unknown option '{name}'{near}")
    defaults = draft.library.options.autodoc_default_options
    options = {
        name: value if isinstance(value, str) else ""
        for name, value in defaults.items()
        if _is_known(name, _TAKEN_AS_DEFAULTS) and (value is not False or name in _ON_WHATEVER_THE_VALUE)
    }
    for name, value in directive.options.items():
        if name in MEMBER_LISTS and name in options and not isinstance(defaults[name], str):
            continue  # In Sphinx, a default that asks for all such members wins over a directive's list.
        options[name] = f"{options.get(name, '')},{value[1:]}" if value.startswith("+") else value
    options = {name: "" if value == "True" else value for name, value in options.items()}
    return {name: value for name, value in options.items() if f"no-{name}" not in directive.options}


def inner_options(options: Mapping[str, str]) -> dict[str, str]:
    """The options for an object's members. A ``:members:`` list is not passed on, so nested classes show all."""
    inner = {**options, "members": ""}
    if f"{member_tables.OPTION}-no-nesting" in options:
        inner.pop(member_tables.OPTION, None)
    return inner


def _is_known(name: str, options: Collection[str]) -> bool:
    return name in options or name.startswith(member_tables.OPTION)
