"""Which function expands which directive."""

from collections.abc import Callable

from refwright.markup.directives.dispatch import AUTODOC, BREATHE, PYTHON_OBJECTS
from refwright.model.tree import (
    Directive,
    Nodes,
)
from refwright.pages.cpp.doxygen_files import doxygen_image, included_example
from refwright.pages.cpp.entries import copied_comment
from refwright.pages.directives import autodoc, autosummary, conditions, domain, includes, mapped, metadata, toctree
from refwright.pages.directives.breathe import breathe_object
from refwright.pages.directives.cpp_domain import CPP_OBJECTS, CPP_SCOPES, cpp_alias, cpp_object, cpp_scope
from refwright.pages.directives.myst_substitutions import front_matter, substitution
from refwright.pages.directives.page_settings import page_setting
from refwright.pages.directives.unknown import unknown_directive
from refwright.pages.doc_builder.table import DOC_BUILDER_DIRECTIVES
from refwright.pages.draft import Draft
from refwright.pages.extensions.table import directive_of_extension
from refwright.pages.nodes import structure
from refwright.pages.nodes.raw import raw_file
from refwright.pages.operators.entries import placed_operator
from refwright.pages.running import ipython, jupyter, plots
from refwright.source.causes import Cause

DIRECTIVES: dict[str, Callable[[Draft, Directive], Nodes]] = {
    **dict.fromkeys(AUTODOC, autodoc.auto_object),
    **dict.fromkeys(PYTHON_OBJECTS, domain.python_object),
    **dict.fromkeys(("default-role", "highlight", "program", "role"), page_setting),
    **dict.fromkeys(BREATHE, breathe_object),
    **DOC_BUILDER_DIRECTIVES,
    "ipython": ipython.ipython,
    "jupyter-execute": jupyter.jupyter_execute,
    "plot": plots.plot,
    **dict.fromkeys(metadata.AUTHORS, metadata.author),
    "meta": metadata.meta,
    "raw": raw_file,
    "todolist": metadata.todo_list,
    "copydoc": copied_comment,
    "doxygen-image": doxygen_image,
    "doxygen-include": included_example,
    **dict.fromkeys(CPP_OBJECTS, cpp_object),
    **dict.fromkeys(CPP_SCOPES, cpp_scope),
    **dict.fromkeys(("c:alias", "cpp:alias"), cpp_alias),
    "automodule": autodoc.auto_module,
    "autooperator": placed_operator,
    "autosummary": autosummary.autosummary,
    "csv-table": includes.csv_file,
    "currentmodule": domain.python_module,
    "glossary": structure.glossary,
    "ifconfig": conditions.if_config,
    "include": includes.include,
    "literalinclude": includes.literal_include,
    "mdinclude": includes.include,
    "myst-front-matter": front_matter,
    "myst-substitution": substitution,
    "module": domain.python_module,
    "only": conditions.only,
    "toctree": toctree.toctree,
}
_LOST_OPTIONS = {"toctree": "numbered"}
"""The options that would add content, and have no effect."""


def expand_directive(draft: Draft, directive: Directive) -> Nodes:
    """The finished nodes for any directive."""
    name = directive.name
    if directive.kind == "mapped":
        return mapped.mapped_directive(draft, directive)
    if name == mapped.CONTENT:
        return mapped.template_content(draft, directive)
    if directive.kind == "unknown":
        return (directive_of_extension(draft, name) or unknown_directive)(draft, directive)
    if (option := _LOST_OPTIONS.get(name, "")) in directive.options:
        draft.report(directive.at, Cause.UNSUPPORTED_OPTION, f"option '{option}' of '{name}' has no effect", option)
    return DIRECTIVES.get(name, domain.other_object)(draft, directive)
