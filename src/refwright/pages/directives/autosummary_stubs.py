"""The text of an autosummary stub page, from the project's Jinja templates or the built-in ones."""

import re
from collections.abc import Iterable
from types import CodeType
from typing import Any

from jinja2 import FunctionLoader, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, BytecodeCache
from jinja2.sandbox import SandboxedEnvironment

from refwright.model.pages import Stub
from refwright.model.symbols import Symbol
from refwright.pages.library import Library
from refwright.pages.python.selection import Located, locate, module_members
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable, join
from refwright.source.text import Position, Text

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


class _CompiledTemplates(BytecodeCache):
    """Keeps templates by their text. Each page still reads its own, and so is known to depend on them."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _CompiledTemplates()


class StubWriter:
    """Renders templates in Jinja's sandbox, which keeps them from running code or reading other files."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._jinja = SandboxedEnvironment(
            loader=FunctionLoader(self._load), trim_blocks=True, bytecode_cache=_COMPILED
        )
        self._jinja.add_extension("jinja2.ext.i18n")
        self._jinja.globals.update(gettext=str, _=str)
        self._jinja.filters.update(escape=_escape, e=_escape, underline=_underline)

    def write(self, stub: Stub) -> tuple[Text, list[Diagnostic]]:
        """The page's reST. If the project's template fails, that is reported and the plainest one is used."""
        context = self._context(locate(self._library.api, stub.name), stub)
        names = [stub.template, f"autosummary/{stub.template}.rst"] if stub.template else []
        names = names or [f"autosummary/{context['objtype']}.rst", "autosummary/base.rst"]
        position = stub.position
        try:
            template = self._jinja.select_template(names)
            position = Position(template.filename) if template.filename not in (None, "<template>") else position
            return Text.derived(template.render(context), position).expand_tabs(), []
        except Unreadable as error:
            fault = error.diagnostic
        except TemplateNotFound as error:
            fault = Diagnostic(position, "broken-reference", f"template '{error.templates[0]}' does not exist")
        except TemplateSyntaxError as error:
            fault = Diagnostic(
                Position(error.filename or position.file, error.lineno), "bad-markup", f"template: {error.message}"
            )
        except Exception as error:  # A template can raise anything, and may use a filter that an extension adds.
            fault = Diagnostic(position, "bad-markup", f"template cannot be rendered: {error}")
        return Text.derived(self._jinja.get_template("!autosummary/base.rst").render(context), stub.position), [fault]

    def _load(self, name: str) -> tuple[str, str | None, None] | None:
        library = self._library
        # A leading `!` asks for the template that the project's own overrides.
        for folder in () if name.startswith("!") else library.options.templates_path:
            file = join(library.docs, folder, name)
            if library.files.is_own_file(file):
                return library.files.read_text(file).value, file, None
        source = _BUILT_IN.get(name.lstrip("!")) or _BUILT_IN.get(f"autosummary/{name.lstrip('!')}")
        return (source, None, None) if source else None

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
            return {**context, "objtype": "method" if owner else "class" if name[:1].isupper() else "function"}
        kind: str = "data" if found.kind == "attribute" and not owner else found.kind
        if kind == "module":
            context |= self._module_context(found, stub)
        elif kind == "class":
            kind = "exception" if api.is_exception(found) else kind
            members = {
                key: each
                for key, each in api.members(found).items()
                if "instance" not in each.symbol.traits or each.symbol.doc
            }
            context["members"] = sorted(members)
            context["inherited_members"] = sorted(key for key, each in members.items() if each.owner is not found)
            context |= _lists("methods", (key for key, each in members.items() if each.symbol.kind == "method"))
            context |= _lists(
                "attributes", (key for key, each in members.items() if each.symbol.kind in ("attribute", "property"))
            )
        return {**context, "objtype": kind}

    def _module_context(self, module: Symbol, stub: Stub) -> dict[str, Any]:
        api, options = self._library.api, self._library.options
        uses_all = not options.autosummary_ignore_module_all
        members = module_members(api, module, uses_all=uses_all, imported=options.autosummary_imported_members)
        classes = {name: api.is_exception(each) for name, each in members.items() if each.kind == "class"}
        submodules = [each.name for each in api.submodules(module.module)] if stub.recursive else []
        if uses_all and (exports := api.namespaces[module.module].exports) is not None:
            submodules = [name for name in submodules if name in exports]
        return {
            "members": sorted(members),
            **_lists("functions", (name for name, each in members.items() if each.kind == "function")),
            **_lists("classes", (name for name, is_exception in classes.items() if not is_exception)),
            **_lists("exceptions", (name for name, is_exception in classes.items() if is_exception)),
            **_lists("attributes", (name for name, each in members.items() if each.kind == "attribute" and each.doc)),
            **_lists("modules", submodules),
        }


def _lists(key: str, names: Iterable[str]) -> dict[str, list[str]]:
    ordered = sorted(names)
    return {key: [name for name in ordered if name[0] != "_" or name == "__init__"], f"all_{key}": ordered}


def _escape(text: object) -> str:
    return re.sub(r"([!-\-/:-@\[-`{-~])", r"\\\1", str(text))


def _underline(text: object, line: str = "=") -> str:
    # Doubled for wide characters; a longer line does no harm.
    return f"{text}\n{line * len(str(text)) * (1 if str(text).isascii() else 2)}"
