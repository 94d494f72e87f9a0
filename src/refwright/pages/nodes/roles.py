"""Gives a meaning to the roles that depend on the page, the settings or an extension."""

import re

from msgspec.structs import replace

from refwright.markup.rawhtml import html_nodes
from refwright.markup.roles import interpret_built_in, plain_role_name, split_title
from refwright.model.tree import Document, InlineCode, Link, Nodes, Ref, RefRole, Role
from refwright.pages.directives.mapped import mapped_role
from refwright.pages.draft import Draft
from refwright.pages.extensions.table import role_of_extension
from refwright.pages.hooks import own_role
from refwright.pages.nodes.inline import place_link
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

_NO_TEXT = "null"
"""What is written in a role that only shows an icon, since reST allows no empty role."""
_LATEX_COMMAND = lazy_regex(
    r"(?<![\w\\:.])\\(?:(?:math(?:bf|bb|cal|rm)|frac|sqrt|hat|tilde|sum|prod|alpha|beta|gamma|delta|(?:var)?epsilon|theta"
    r"|lambda|mu|sigma|tau|phi|psi|omega)(?![a-zA-Z\\.])|(?:times|cdot|in|sim|leq?|geq?) )"
)
"""The commonest, where it cannot be part of a path on Windows."""


def place_role(draft: Draft, role: Role) -> Nodes:
    """A mapped role, the default role, one of ``extlinks``, one that the page defines, or an extension's."""
    name, text, options = role.name or draft.cursor.default_role, role.text, draft.library.options
    is_mapped = any(name == known.lower() for known in options.role_templates)
    if is_mapped and (nodes := mapped_role(draft, replace(role, name=name))) is not None:
        return nodes
    if not role.name and name.removeprefix("py:") in ("", "any", "autolink", "obj"):
        return _guess(draft, role, is_link=bool(name))
    title, target = split_title(text)
    if name in options.extlinks:
        address, caption = options.extlinks[name]
        url = address.replace("%s", target)
        return place_link(draft, Link(url, (title or _extlink_text(caption, target, url),), role.at))
    if name in draft.roles:
        name, role_options = draft.roles[name]
        if name == "raw":
            return draft.expand(html_nodes(text, role.at)) if "html" in role_options.get("format", "") else ()
        if not name:
            return () if text == _NO_TEXT else (title or target,)
    if expand := role_of_extension(draft, plain_role_name(name)):
        return expand(draft, replace(role, name=plain_role_name(name)))
    reader = draft.library.reader("rst")
    nodes = interpret_built_in(reader, name, text, role.at)
    if not any(isinstance(node, Role) for node in nodes):
        return draft.expand_document(Document(nodes, tuple(reader.faults)))
    if (made := own_role(draft.library, name, text, role.at)) is not None:
        return draft.expand(made)
    draft.report(role.at, Cause.UNKNOWN_ROLE, f"role '{name}' is not supported", name)
    return _readable(title, target)


def _readable(title: str, target: str) -> Nodes:
    """What a reader needs of a role that nothing knows."""
    if re.fullmatch(r"https?://\S+", target):
        return (Link(target, (title or target,)),)
    if title:
        return (title,)
    if target == _NO_TEXT:
        return ()
    return (InlineCode(target.rpartition(".")[2] if target.startswith("~") else target),)


def _extlink_text(caption: str | None, target: str, url: str) -> str:
    """What a role of ``extlinks`` shows. A caption without ``%s`` is a prefix, as in older versions of Sphinx."""
    if caption is None:
        return url
    return caption.replace("%s", target) if "%s" in caption else caption + target


def _report_formula_without_role(draft: Draft, role: Role) -> None:
    """A role that is there but mistyped is left to the rule for markup."""
    if _LATEX_COMMAND.search(role.text) and "math" not in draft.cursor.text.value[: role.at][-8:]:
        draft.report(role.at, Cause.FORMULA_SLIP, "this formula is shown as code; put ':math:' before its backtick")


def _guess(draft: Draft, role: Role, *, is_link: bool) -> Nodes:
    """Single backticks: code, which links if the project has asked for that and the name is found."""
    if draft.library.is_survey:
        _report_formula_without_role(draft, role)
    title, target = split_title(role.text)
    name = target.lstrip("~").removesuffix("()")
    if not is_link or not re.fullmatch(r"[\w.]+", name) or name in draft.cursor.parameters:
        return (InlineCode(role.text),)
    shown = title or (target.rpartition(".")[2] if target.startswith("~") else target.lstrip("."))
    return (Ref(RefRole.GUESS, name, (InlineCode(shown),), origin=draft.origin()),)
