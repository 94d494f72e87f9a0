"""The entry for the ``__init__`` that a dataclass is given. No statement defines it, so it has no symbol."""

from collections.abc import Mapping

from refwright.api.constructors import made_init
from refwright.model.pages import Published
from refwright.model.symbols import Symbol
from refwright.model.tree import Declaration, Entry, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.python.entries import Style
from refwright.pages.python.selection import listed
from refwright.pages.python.signatures import annotation_nodes, arguments

_TEXT = "Sets the fields of the class."


def made_init_entry(draft: Draft, cls: Symbol, module: str, qualname: str, style: Style) -> Entry | None:
    """The entry, for a class that a page calls ``module.qualname``. None if its ``__init__`` is not made."""
    if not (signature := made_init(draft.library.api, cls)):
        return None
    name = f"{module}.{qualname}.__init__"
    if anchor := draft.claim(name) if style.is_indexed else "":
        draft.objects.append(Published(name, "py:method", anchor, summary=_TEXT))
    declaration = Declaration(
        "__init__",
        qualifier="" if style.is_nested else qualname,
        is_call=True,
        parameters=tuple(arguments(signature)),
        type=annotation_nodes(signature.returns, signature.module),
    )
    return Entry("method", (declaration,), (Paragraph((_TEXT,)),), anchor)


def asks_for_init(draft: Draft, options: Mapping[str, str]) -> bool:
    """Whether the options of an ``autoclass`` would show an ``__init__`` that has no docstring."""
    named = [*listed(options.get("members")), *listed(options.get("special-members"))]
    shows_all = options.get("members") == options.get("special-members") == "" and "undoc-members" in options
    is_separated = draft.library.options.values.get("autodoc_class_signature") == "separated"
    is_excluded = "__init__" in listed(options.get("exclude-members"))
    return ("__init__" in named or shows_all or is_separated) and not is_excluded
