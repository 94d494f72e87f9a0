"""The built-in templates of stub pages. Their blocks have the names under which a project's can replace them."""

_TITLE = "{{ fullname | escape | underline }}\n\n"
_SHORT_TITLE = "{{ objname | escape | underline }}\n\n"
_CURRENT_MODULE = ".. currentmodule:: {{ module }}\n\n"
_ANY_OBJECT = _CURRENT_MODULE + ".. auto{{ objtype }}:: {{ objname }}\n"
_CLASS = _CURRENT_MODULE + ".. autoclass:: {{ objname }}\n"
_MEMBER = "~{{ name }}.{{ item }}"
_TABLE = """
{indent}{{% block {block} %}}
{lead}
{{% if {names} %}}
{indent}.. rubric:: {title}

{indent}.. autosummary::{options}

{{% for item in {names} %}}
{indent}   {item}
{{% endfor %}}
{{% endif %}}{{% endblock %}}
"""
_ENTRIES = """
   {{% block {names}_documentation %}}
{{% if {names} %}}
   .. rubric:: {title} Documentation

{{% for item in {names} %}}
   .. {directive}:: {{{{ item }}}}
{{% endfor %}}
{{% endif %}}{{% endblock %}}
"""


def _tables(*titles: str, item: str = "{{ item }}", indent: str = "   ", options: str = "", lead: str = "") -> str:
    parts = {"item": item, "indent": indent, "options": options, "lead": lead}
    return "".join(_TABLE.format(block=title.lower(), names=title.lower(), title=title, **parts) for title in titles)


def _automodapi_class() -> str:
    kinds = {"attributes": "autoattribute", "methods": "automethod"}
    parts = {"item": _MEMBER, "indent": "   ", "options": "", "lead": ""}
    tables = (
        _TABLE.format(block=f"{names}_summary", names=names, title=f"{names.title()} Summary", **parts)
        for names in kinds
    )
    entries = (_ENTRIES.format(names=names, title=names.title(), directive=kinds[names]) for names in kinds)
    options = "{% if noindex %}   :noindex:\n{% endif %}"
    # The class's own entry describes its constructor.
    without_constructor = "{% set methods = methods | reject('eq', '__init__') | list %}"
    return "".join([without_constructor, _SHORT_TITLE, _CLASS, options, *tables, *entries])


def _accessor(kind: str, member: str = "") -> str:
    return f"{_TITLE}{_CURRENT_MODULE}.. autoaccessor{kind.lstrip('_')}:: {{{{ objname }}}}{member}\n"


BUILT_IN_TEMPLATES = {
    "autosummary/base.rst": _TITLE + _ANY_OBJECT,
    "autosummary/class.rst": f"{_TITLE}{_CLASS}\n"
    + _tables("Methods", item=_MEMBER, lead="   .. automethod:: __init__\n")
    + _tables("Attributes", item=_MEMBER),
    "autosummary/module.rst": _TITLE
    + ".. automodule:: {{ fullname }}\n\n"
    + _tables("Attributes", "Functions", "Classes", "Exceptions")
    + _tables("Modules", indent="", options="\n   :toctree:\n   :recursive:"),
    **{f"autosummary/accessor{kind}.rst": _accessor(kind) for kind in ("", "_attribute", "_method")},
    "autosummary/accessor_callable.rst": _accessor("_callable", member=".__call__"),
    "autosummary_core/base.rst": _SHORT_TITLE + _ANY_OBJECT,
    "autosummary_core/class.rst": _automodapi_class(),
}
"""Those under ``autosummary_core`` are for sphinx-automodapi, and the accessors for sphinx-autosummary-accessors."""
