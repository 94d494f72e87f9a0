"""Which function expands which directive."""

from collections.abc import Callable

from refwright.markup.directives.dispatch import AUTODOC, BREATHE, PYTHON_OBJECTS
from refwright.model.tree import (
    Directive,
    Nodes,
)
from refwright.pages.cpp.entries import copied_comment
from refwright.pages.directives import autodoc, autosummary, conditions, domain, includes, toctree
from refwright.pages.directives.breathe import breathe_object
from refwright.pages.directives.page_settings import page_setting
from refwright.pages.doc_builder.table import DOC_BUILDER_DIRECTIVES
from refwright.pages.draft import Draft
from refwright.pages.nodes import structure
from refwright.pages.operators.entries import placed_operator

DIRECTIVES: dict[str, Callable[[Draft, Directive], Nodes]] = {
    **dict.fromkeys(AUTODOC, autodoc.auto_object),
    **dict.fromkeys(PYTHON_OBJECTS, domain.python_object),
    **dict.fromkeys(("default-role", "highlight", "program", "role"), page_setting),
    **dict.fromkeys(BREATHE, breathe_object),
    **DOC_BUILDER_DIRECTIVES,
    "copydoc": copied_comment,
    "cpp:namespace": page_setting,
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
    "snippet": includes.snippet,
    "module": domain.python_module,
    "only": conditions.only,
    "toctree": toctree.toctree,
}
