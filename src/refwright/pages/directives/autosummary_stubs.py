"""The text of an autosummary stub page, from the project's Jinja templates or the built-in ones."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from refwright.model.pages import Stub
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.pages.python.selection import Located, locate, module_members
from refwright.pages.templates import TemplateFailed, TemplateSource, render_template
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import join
from refwright.source.text import Text

_TITLE = "{{ fullname | escape | underline }}\n\n"
_TABLE = """
{{% block {names} %}}{{% if {names} %}}
{indent}.. rubric:: {title}

{indent}.. autosummary::{options}

{{% for item in {names} %}}
{indent}   {item}
{{% endfor %}}
{{% endif %}}{{% endblock %}}
"""


def _tables(*titles: str, item: str = "{{ item }}", indent: str = "   ", options: str = "") -> str:
    return "".join(
        _TABLE.format(names=title.lower(), title=title, item=item, indent=indent, options=options) for title in titles
    )


_BUILT_IN = {
    "autosummary/base.rst": _TITLE + ".. currentmodule:: {{ module }}\n\n.. auto{{ objtype }}:: {{ objname }}\n",
    "autosummary/class.rst": _TITLE
    + ".. currentmodule:: {{ module }}\n\n.. autoclass:: {{ objname }}\n\n   .. automethod:: __init__\n\n"
    + _tables("Methods", "Attributes", item="~{{ name }}.{{ item }}"),
    "autosummary/module.rst": _TITLE
    + ".. automodule:: {{ fullname }}\n\n"
    + _tables("Attributes", "Functions", "Classes", "Exceptions")
    + _tables("Modules", indent="", options="\n   :toctree:\n   :recursive:"),
}


class StubWriter:
    """Writes stub pages, giving each template the variables that Sphinx's autosummary would."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def write(self, stub: Stub) -> tuple[Text, list[Diagnostic]]:
        """The page's reST. If the project's template fails, that is reported and the plainest one is used."""
        context = self._context(locate(self._library.api, stub.name), stub)
        if stub.template:
            names = [stub.template, f"autosummary/{stub.template}.rst"]
        else:
            names = [f"autosummary/{context['objtype']}.rst", "autosummary/base.rst"]
        filters: dict[str, Callable[..., str]] = {"escape": _escape, "e": _escape, "underline": _underline}
        render = partial(render_template, values=context, load=self._load, used_at=stub.position, filters=filters)
        try:
            return render(names).expand_tabs(), []
        except TemplateFailed as failure:
            return render(["!autosummary/base.rst"]), [failure.diagnostic]

    def _load(self, name: str) -> TemplateSource | None:
        library = self._library
        # A leading `!` asks for the template that the project's own overrides.
        for folder in () if name.startswith("!") else library.options.templates_path:
            file = join(library.docs, folder, name)
            if library.files.is_own_file(file):
                return TemplateSource(library.files.read_text(file).value, file)
        text = _BUILT_IN.get(name.lstrip("!")) or _BUILT_IN.get(f"autosummary/{name.lstrip('!')}")
        return TemplateSource(text) if text else None

    def _context(self, located: Located, stub: Stub) -> dict[str, Any]:
        api, found = self._library.api, located.found
        owner, _, name = located.qualname.rpartition(".")
        context: dict[str, Any] = {
            **self._library.options.autosummary_context,
            "fullname": located.name,
            "module": located.module,
            "objname": located.qualname or located.name.rpartition(".")[2],
            "name": name or located.name.rpartition(".")[2],
            "class": owner,
            "underline": "=" * len(located.name),
        }
        if not isinstance(found, Symbol):
            return {**context, "objtype": _guessed_kind(owner, name)}
        kind: str = "data" if found.kind == "attribute" and not owner else found.kind
        if kind == "module":
            context |= self._module_context(found, stub)
        elif kind == "class":
            kind = "exception" if api.is_exception(found) else kind
            members = {
                key: member
                for key, member in api.members(found).items()
                if "instance" not in member.symbol.traits or member.symbol.doc
            }
            context["members"] = sorted(members)
            context["inherited_members"] = sorted(key for key, member in members.items() if member.owner is not found)
            context |= _lists("methods", (key for key, member in members.items() if member.symbol.kind == "method"))
            context |= _lists(
                "attributes",
                (key for key, member in members.items() if member.symbol.kind in ("attribute", "property")),
            )
        return {**context, "objtype": kind}

    def _module_context(self, module: Symbol, stub: Stub) -> dict[str, Any]:
        api, options = self._library.api, self._library.options
        uses_all = not options.autosummary_ignore_module_all
        members = module_members(api, module, uses_all=uses_all, imported=options.autosummary_imported_members)
        classes = {name: api.is_exception(member) for name, member in members.items() if member.kind == "class"}
        submodules = [child.name for child in api.submodules(module.module)] if stub.recursive else []
        if uses_all and (exports := api.namespaces[module.module].exports) is not None:
            submodules = [name for name in submodules if name in exports]
        return {
            "members": sorted(members),
            **_lists("functions", (name for name, member in members.items() if member.kind == "function")),
            **_lists("classes", (name for name, is_exception in classes.items() if not is_exception)),
            **_lists("exceptions", (name for name, is_exception in classes.items() if is_exception)),
            **_lists(
                "attributes", (name for name, member in members.items() if member.kind == "attribute" and member.doc)
            ),
            **_lists("modules", submodules),
        }


def _guessed_kind(owner: str, name: str) -> str:
    """The kind of an object that is not in the code that was read, going by its name."""
    if owner:
        return "method"
    return "class" if name[:1].isupper() else "function"


def _lists(key: str, names: Iterable[str]) -> dict[str, list[str]]:
    """Two variables, such as ``methods`` with the public names and ``all_methods`` with all of them."""
    ordered = sorted(names)
    return {key: [name for name in ordered if name[0] != "_" or name == "__init__"], f"all_{key}": ordered}


def _escape(text: object) -> str:
    return re.sub(r"([!-\-/:-@\[-`{-~])", r"\\\1", str(text))


def _underline(text: object, line: str = "=") -> str:
    # Doubled for wide characters; a longer line does no harm.
    width = len(str(text)) if str(text).isascii() else 2 * len(str(text))
    return f"{text}\n{line * width}"
