"""The roles whose meaning is the same on every page."""

import re
from functools import lru_cache

from refwright.markup.reader import Reader
from refwright.model.tree import Icon, InlineCode, Link, Node, Nodes, Ref, RefRole, Role, Span, Style
from refwright.source.lazy_regex import lazy_regex

PYTHON_ROLES = {"any", "attr", "class", "const", "data", "deco", "exc", "func", "meth", "mod", "obj", "type"}
_PLACE_ROLES = {
    "doc": RefRole.DOC,
    "download": RefRole.DOWNLOAD,
    "eq": RefRole.EQUATION,
    "ref": RefRole.LABEL,
    "term": RefRole.TERM,
}
_REF_ROLES = {**_PLACE_ROLES, "any": RefRole.ANY, "mod": RefRole.MODULE}
_EXTERNAL_ROLES = {"doc": RefRole.EXTERNAL_DOC, "term": RefRole.EXTERNAL_TERM}
_CODE_ROLES = {
    *("code", "command", "confval", "envvar", "file", "keyword", "literal", "mailheader", "makevar", "manpage"),
    *("mimetype", "option", "program", "regexp", "samp", "token"),
}
_STYLES: dict[str, Style] = {
    "dfn": "em",
    "emphasis": "em",
    "guilabel": "label",
    "kbd": "kbd",
    "menuselection": "label",
    "strong": "strong",
    "sub": "sub",
    "subscript": "sub",
    "sup": "sup",
    "superscript": "sup",
    "t": "em",
    "title": "em",
    "title-reference": "em",
}
_NUMBERED = {
    "cve": ("CVE ", "https://www.cve.org/CVERecord?id=CVE-{}"),
    "cwe": ("CWE ", "https://cwe.mitre.org/data/definitions/{}.html"),
    "pep": ("PEP ", "https://peps.python.org/pep-{:0>4}/"),
    "rfc": ("RFC ", "https://datatracker.ietf.org/doc/html/rfc{}"),
}
_TITLED = lazy_regex(r"(.+?)(?<!\s)\s*+(?<!\\)<([^<>]*)>", re.S)


def interpret(reader: Reader, role: str, text: str, at: int) -> Nodes:
    """The nodes for ``:role:`text```, where the text still has its backslashes.

    A role that is not known here stays a :class:`~refwright.model.tree.Role`, for the page to decide.
    """
    for name in (role.lower(), plain_role_name(role)) if reader.mapped_roles else ():
        if name in reader.mapped_roles:
            return (Role(name, text, at),)
    return interpret_built_in(reader, role, text, at)


@lru_cache(maxsize=256)
def plain_role_name(role: str) -> str:
    """A role's name without the prefixes that only say where to look."""
    return re.sub(r"^(external(\+[\w.-]+)?:)?((py|std):)?", "", role.lower())


def interpret_built_in(reader: Reader, role: str, text: str, at: int) -> Nodes:
    """Like :func:`interpret`, whatever the project maps the role to."""
    name = plain_role_name(role)
    title, target = split_title(text)
    if name.startswith(("cpp:", "c:")):
        bare = target.lstrip("!~")
        shown_name = InlineCode(title or (bare.rpartition("::")[2] if "~" in target[:2] else bare))
        is_link = not target.startswith("!") and not name.endswith("expr")
        # The C domain writes a member as `Outer.inner`.
        named = re.sub(r"(?<!operator)\(.*", "", bare).replace(".", "::")
        return (Ref(RefRole.CPP, named, (shown_name,), at) if is_link else shown_name,)
    if name == "math":
        return (reader.math(text, at),)
    if name in PYTHON_ROLES or name in ("property", "method", "function", "module"):
        return (_object_reference(name, title, target, at),)
    if name in _PLACE_ROLES:
        target = " ".join(target.split())
        shown: Nodes = (title,) if title else ()
        if not title and name in ("term", "download"):
            shown = (target,)
        if external := re.match(r"external(?:\+([\w.-]+))?:", role.lower()):
            project = f"{external[1]}:" if external[1] else ""
            return (Ref(_EXTERNAL_ROLES.get(name, RefRole.EXTERNAL_LABEL), project + target, shown, at),)
        return (Ref(ref_role(name), target, shown, at),)
    if name in _CODE_ROLES:
        return (InlineCode(text if name in ("code", "literal") else title or target),)
    if name in _STYLES:
        return (Span(_STYLES[name], (unescape(text).replace("-->", "‣"),)),)
    if name in _NUMBERED:
        number, _, anchor = target.removeprefix(f"{name.upper()}-").partition("#")
        prefix, address = _NUMBERED[name]
        return (Link(address.format(number) + (anchor and f"#{anchor}"), (title or prefix + number,), at),)
    if name == "sub-ref":
        return (Ref(RefRole.SUBSTITUTION, target, (target,), at),)
    if name in ("abbr", "index"):
        return (title or target,)
    if name.startswith("bdg"):
        return (Span("label", (_badge_text(name, title, target, at),)),)
    if name == "octicon" or name.startswith("material-"):
        return (Icon("octicons" if name == "octicon" else "material", text.partition(";")[0].strip()),)
    if re.fullmatch(r"fa[bsr]?", name):
        return ()  # An icon from a font that the site does not have.
    return (Role(role.lower(), text, at),)


def ref_role(written: str) -> RefRole:
    """What a role that an author wrote refers to. Any role without a meaning of its own names a Python object."""
    return _REF_ROLES.get(written, RefRole.OBJECT)


def split_title(text: str) -> tuple[str, str]:
    """The parts of ``title <target>``. The title is empty if there is only a target."""
    match = _TITLED.fullmatch(text)
    return (unescape(match[1]), unescape(match[2])) if match else ("", unescape(text))


def unescape(text: str) -> str:
    """Without reST's backslash escapes."""
    return re.sub(r"\\(?:\s|(.))", lambda match: match[1] or "", text) if "\\" in text else text


def _badge_text(role: str, title: str, target: str, at: int) -> Node:
    if role.startswith("bdg-link"):
        return Link(target, (title or target,), at)
    if role.startswith("bdg-ref"):
        return Ref(RefRole.ANY, target, (title,) if title else (), at)
    return title or target


def _object_reference(role: str, title: str, target: str, at: int) -> Node:
    name = target.lstrip("!~").removesuffix("()")
    if not title:
        title = name.rpartition(".")[2] if "~" in target[:2] else re.sub(r"^\w+:(?=\w)", "", name.lstrip("."))
        is_call = role in ("func", "meth") or target.endswith("()")
        if is_call and not title.endswith(")"):
            title += "()"
        if role == "deco":
            title = f"@{title}"
    shown = InlineCode(title.removeprefix("!"))
    if target.startswith("!") or title.startswith("!"):
        return shown
    return Ref(ref_role(role), name if role == "any" else "".join(name.split()), (shown,), at, written_role=role)
