"""Objects that a page describes by hand, with ``.. function::`` and the like."""

import re

from refwright.api.signatures import read_written
from refwright.markup.typenames import type_nodes
from refwright.model.pages import ALIAS, Published
from refwright.model.symbols import Symbol
from refwright.model.tree import Declaration, Directive, Entry, Node, Nodes, Target
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import summary_text
from refwright.pages.python.entries import module_anchor
from refwright.pages.python.signatures import arguments

_ROLES = {"classmethod": "method", "staticmethod": "method", "decorator": "function", "decoratormethod": "method"}
_BADGES = {"abstract": "abstract", "abstractmethod": "abstract", "async": "async", "final": "final"}
_BADGES |= {name: name for name in ("classmethod", "staticmethod")}


def python_object(draft: Draft, directive: Directive) -> Nodes:
    """An object of the ``py`` domain. Each of its signatures may name another object."""
    cursor, options = draft.cursor, directive.options
    role = _ROLES.get(directive.name, directive.name)
    module = options.get("module", cursor.module)
    declarations: list[Node] = []
    names: list[str] = []
    qualname = ""
    for line in directive.argument.split("\n"):
        if not (written := read_written(line)):
            declarations.append(Declaration(line))
            continue
        is_relative = cursor.cls and not written.name.startswith(f"{cursor.cls}.")
        qualname = f"{cursor.cls}.{written.name}" if is_relative else written.name
        names.append(f"{module}.{qualname}" if module else qualname)
        owner, _, name = written.name.rpartition(".")
        signature = written.signature
        shown_type = signature.returns if signature else options.get("type")
        shows_module = draft.library.options.add_module_names and not cursor.cls
        value = options.get("value") or options.get("annotation", "").removeprefix("=")
        declarations.append(
            Declaration(
                f"@{name}" if directive.name.startswith("decorator") else name,
                qualifier=owner or (module if shows_module else ""),
                keyword=role if role in ("class", "exception", "property", "type") else "",
                is_call=signature is not None,
                parameters=tuple(arguments(signature)) if signature else (),
                type=type_nodes(shown_type or ""),
                value=(value,) if value else (),
            )
        )
    anchors = [] if options.keys() & {"noindex", "no-index"} else list(filter(None, map(draft.claim, names)))
    cls = qualname if role in ("class", "exception") else qualname.rpartition(".")[0]
    with draft.within(module=module, cls=cls, in_entry=True):
        children = draft.expand(directive.children)
        shown = draft.expand(tuple(declarations))
    for anchor in anchors:
        found = draft.library.api.lookup(anchor)
        identity = found.id if isinstance(found, Symbol) else ""
        draft.objects.append(Published(anchor, f"py:{role}", anchor, identity, summary_text(children)))
    if anchors and (canonical := options.get("canonical")):
        draft.objects.append(Published(canonical, f"py:{role}", anchors[0], rank=ALIAS))
    badges = tuple(dict.fromkeys(_BADGES[name] for name in (directive.name, *options) if name in _BADGES))
    others = tuple(Target(anchor, anchor=anchor) for anchor in anchors[1:])
    return (*others, Entry(role, shown, children, anchors[0] if anchors else "", badges))


def python_module(draft: Draft, directive: Directive) -> Nodes:
    """``module`` and ``currentmodule``."""
    name = directive.argument
    draft.cursor.module = "" if name == "None" else name
    if not draft.cursor.in_entry:
        draft.cursor.cls = ""
    anchor: Nodes = ()
    if directive.name == "module" and not directive.options.keys() & {"noindex", "no-index"}:
        module = draft.library.api.modules.get(name)
        anchor = module_anchor(draft, name, module.symbol if module else None, directive.options.get("synopsis", ""))
    return (*anchor, *draft.expand(directive.children))


def other_object(draft: Draft, directive: Directive) -> Nodes:
    """An option, an environment variable, or an object of another language, shown as it was written."""
    kind = "cmdoption" if directive.name == "option" else directive.name
    lines = list(filter(None, directive.argument.split("\n")))
    names = (
        re.findall(r"(?:^|, )([-/+]*[\w.-]+)", ", ".join(lines)) if kind in ("cmdoption", "confval", "envvar") else []
    )
    program = draft.cursor.program if kind == "cmdoption" else ""
    anchors = []
    for name in names:
        if anchor := draft.claim("-".join(filter(None, (kind, program, name.lstrip("-/+"))))):
            anchors.append(anchor)
            draft.objects.append(Published(f"{program}.{name}" if program else name, f"std:{kind}", anchors[0]))
    with draft.within(in_entry=True):
        children = draft.expand(directive.children)
    shown_type, default = (
        (value.strip("`"),) if (value := directive.options.get(key)) else () for key in ("type", "default")
    )
    declarations = tuple(Declaration(line, type=shown_type, value=default) for line in lines)
    others = tuple(Target(anchor, anchor=anchor) for anchor in anchors[1:])
    return (*others, Entry("object", declarations, children, next(iter(anchors), "")))
