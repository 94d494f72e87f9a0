"""sphinx-automodapi: a module's functions, classes and variables in tables, with a page for each."""

import posixpath
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from refwright.api.namespaces import Found, Unknown
from refwright.model.pages import ModuleSummary
from refwright.model.symbols import Symbol
from refwright.model.tree import Directive, Heading, Line, Node, Nodes
from refwright.pages.directives.autodoc import report_missing, report_unknown
from refwright.pages.directives.autosummary import autosummary
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension, read_settings
from refwright.pages.extensions.inheritance import class_tree
from refwright.pages.python.selection import guessed_kind, listed
from refwright.source.causes import Cause

_GROUPS = {"functions-only": "Functions", "classes-only": "Classes", "variables-only": "Variables"}
_OF_ANY_TABLE = ("caption", "nosignatures", "template", "toctree")


class Settings(Struct):
    """Those of ``conf.py``."""

    automodapi_toctreedirnm: str = "api"
    automodapi_inheritance_diagram: bool = True
    automodsumm_inherited_members: bool = False
    automodsumm_included_members: tuple[str, ...] = ("__init__", "__call__")


def module_api(draft: Draft, directive: Directive) -> Nodes:
    """``automodapi``: a title, the module's docstring, and a section for each kind of member."""
    if not (module := _module(draft, directive)):
        return ()
    name, options, at = directive.argument, directive.options, directive.at
    settings = read_settings(draft, Settings, at)
    styles = options["headings"] if len(options.get("headings", "")) > 1 else "-^"
    top, inner = styles[0], styles[1]
    nodes: list[Node] = []
    if "no-heading" not in options:
        kind = "Package" if draft.library.api.modules[module.module].is_package else "Module"
        nodes += draft.expand((Heading((f"{name} {kind}",), top, at=at),))
    if "no-main-docstr" not in options:
        nodes += draft.expand((Directive("automodule", name, at=at),))
    folder = posixpath.relpath(f"/{settings.automodapi_toctreedirnm}", f"/{posixpath.dirname(draft.name)}")
    members = _members(draft, module, options)
    for only, title in _GROUPS.items():
        names = [key for key, found in members.items() if _group(key, found) == only]
        if names and (title != "Variables" or "include-all-objects" in options):
            nodes += draft.expand((Heading((title,), inner, at=at),))
            nodes += _table(draft, replace(directive, options={**options, "toctree": folder}), names)
    has_diagram = _choice(options, "inheritance-diagram", default=settings.automodapi_inheritance_diagram)
    if has_diagram and (diagram := _diagram(draft, members)):
        nodes += (*draft.expand((Heading(("Class Inheritance Diagram",), inner, at=at),)), *diagram)
    return (*nodes, *draft.expand(directive.children))


def module_summary(draft: Draft, directive: Directive) -> Nodes:
    """``automodsumm``: one table."""
    if not (module := _module(draft, directive)):
        return ()
    wanted = _GROUPS.keys() & directive.options.keys()
    members = _members(draft, module, directive.options).items()
    return _table(draft, directive, [key for key, found in members if len(wanted) != 1 or _group(key, found) in wanted])


def module_diagram(draft: Draft, directive: Directive) -> Nodes:
    """``automod-diagram``."""
    module = _module(draft, directive)
    return _diagram(draft, _members(draft, module, directive.options)) if module else ()


def _module(draft: Draft, directive: Directive) -> Symbol | None:
    api, name = draft.library.api, directive.argument
    found = api.modules[name].symbol if name in api.modules else api.lookup(name)
    if isinstance(found, Symbol) and found.kind == "module":
        if not api.namespaces[found.module].exports_complete and draft.count(f"members of {name}") == 1:
            message = f"a part of '{name}.__all__' is computed, so its members may differ from those that are shown"
            draft.report(directive.at, Cause.COMPUTED_MEMBERS, message, name)
        return found
    if isinstance(found, Symbol) or not name:
        draft.report(directive.at, Cause.MALFORMED_MARKUP, f"'{directive.name}' needs the name of a module")
    else:
        (report_unknown if found else report_missing)(draft, directive.at, name)
    return None


def _members(draft: Draft, module: Symbol, options: Mapping[str, str]) -> dict[str, Found]:
    """What the options leave of ``__all__``, or else of the public names that are defined in or below the module."""
    skipped, included = listed(options.get("skip")), listed(options.get("include"))
    members = {}
    for name, found in _offered(draft, module, tuple(listed(options.get("allowed-package-names")))):
        if name not in skipped and (not included or name in included):
            members[name] = found
        elif isinstance(found, Symbol):
            draft.withheld.append(found.id)
    return dict(sorted(members.items())) if "sort" in options else members


def _offered(draft: Draft, module: Symbol, packages: tuple[str, ...]) -> Iterator[tuple[str, Found]]:
    api = draft.library.api
    space = api.namespaces[module.module]
    has_all = space.exports is not None
    for name in space.starred() if has_all else sorted(space.starred()):
        found = api.descend(module, [name]) or Unknown(name)
        if has_all:
            found = api.follow(found) or found
        if isinstance(found, Symbol) and found.kind == "module":
            continue
        # A variable does not know where it was made.
        is_variable = isinstance(found, Symbol) and found.kind == "attribute"
        home = found.path if isinstance(found, Symbol) else found.name
        if has_all or is_variable or home.startswith(packages or module.module):
            yield name, found


def _group(name: str, found: Found) -> str:
    kind = found.kind if isinstance(found, Symbol) else guessed_kind("", name)
    return {"function": "functions-only", "method": "functions-only", "class": "classes-only"}.get(
        kind, "variables-only"
    )


def _table(draft: Draft, directive: Directive, names: list[str]) -> Nodes:
    options, settings = directive.options, read_settings(draft, Settings, directive.at)
    summary = ModuleSummary(
        has_inherited=_choice(options, "inherited-members", default=settings.automodsumm_inherited_members),
        special_methods=settings.automodsumm_included_members,
        is_indexed="noindex" not in options,
    )
    table = Directive(
        "autosummary",
        options={option: options[option] for option in _OF_ANY_TABLE if option in options},
        lines=tuple(Line(name, directive.at) for name in names),
        at=directive.at,
    )
    draft.cursor.module, draft.cursor.cls = directive.argument, ""
    return autosummary(draft, table, summary)


def _diagram(draft: Draft, members: Mapping[str, Found]) -> Nodes:
    classes = [found for found in members.values() if isinstance(found, Symbol) and found.kind == "class"]
    return class_tree(draft.library.api, classes, shows_private=True)


def _choice(options: Mapping[str, str], name: str, *, default: bool) -> bool:
    """What a flag, or the one with ``no-`` before it, says."""
    return name in options or (default and f"no-{name}" not in options)


EXTENSION = Extension(
    names=("sphinx_automodapi.automodapi", "sphinx_automodapi.automodsumm", "sphinx_automodapi.smart_resolver"),
    effect="Tables of a module's members, with a page for each",
    directives={"automodapi": module_api, "automodsumm": module_summary, "automod-diagram": module_diagram},
    settings=Settings,
    is_always_understood=True,
)
