"""autodocsumm: tables of a module's or a class's members. Its options for autodoc are in ``member_tables``."""

from refwright.model.symbols import Symbol
from refwright.model.tree import Directive, Nodes
from refwright.pages.directives.autodoc import report_missing, report_unknown
from refwright.pages.directives.autodoc_options import options_in_force
from refwright.pages.directives.member_tables import EXTENSION_NAME, member_tables
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension


def _tables(draft: Draft, directive: Directive) -> Nodes:
    located = draft.library.locate(directive.argument, draft.cursor.module, draft.cursor.cls)
    if isinstance(located.found, Symbol):
        members = {} if "no-members" in directive.options else {"members": ""}
        return member_tables(draft, located, options_in_force(draft, directive) | members)
    report = report_unknown if located.found else report_missing
    report(draft, directive.at, located.name)
    return ()


EXTENSION = Extension(
    names=(EXTENSION_NAME,),
    effect="Tables of members, also for the `:autosummary:` option of autodoc's directives",
    directives=dict.fromkeys(("autoclasssumm", "autoexceptionsumm", "automodulesumm"), _tables),
    is_always_understood=True,
)
