"""The section names that docstrings use, and what each one holds."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from refwright.model.tree import FieldsKind


class Header(NamedTuple):
    """How a section is read and titled."""

    kind: FieldsKind | Literal["admonition", "examples", "prose", "seealso"]
    title: str = ""
    """Empty to keep the title as written."""


_GROUPS: tuple[tuple[str, Header], ...] = (
    ("args|arguments|arg|parameters|params|parameter", Header("parameters", "Parameters")),
    (
        "keyword args|keyword arguments|keyword parameters|keyword params|kwargs",
        Header("parameters", "Keyword arguments"),
    ),
    (
        "other parameters|other params|other args|other arguments|optional args|optional arguments|参数",
        Header("parameters"),
    ),
    ("attributes|attribute|variables|属性", Header("attributes")),
    ("methods", Header("methods")),
    ("type parameters|type params|type arguments|type args", Header("entries")),
    ("returns|return", Header("returns", "Returns")),
    ("yields|yield", Header("returns", "Yields")),
    ("receives|receive|返回|返回值", Header("returns")),
    ("raises|raise|exceptions", Header("raises", "Raises")),
    ("warns|warn|异常", Header("raises")),
    ("example|examples|for example|example usage|usage|usage example|示例|例如|代码示例", Header("examples")),
    ("attention|caution|danger|error|hint|important|note|tip|todo|warning", Header("admonition")),
    ("warnings", Header("admonition", "Warning")),
    ("see also", Header("seealso", "See also")),
    ("notes|references|reference|shape|shapes|input|inputs|output|outputs|input shape|output shape", Header("prose")),
    ("call arguments|call args|return type|形状|注意|返回类型", Header("prose")),
)
HEADERS: dict[str, Header] = {name: header for names, header in _GROUPS for name in names.split("|")}
OVERVIEWS = ("classes", "functions", "modules", "type aliases")
"""Google sections that list what a module holds. The same words also head ordinary text, which stays as it is."""
_STYLES = {"params_style": Header("entries"), "returns_style": Header("returns")}

CustomSections = tuple[tuple[str, str], ...]
"""Each of a project's own section names, with the section or style that it is read like. That may be empty."""


def custom_sections(settings: Mapping[str, Any]) -> CustomSections:
    """The sections that ``napoleon_custom_sections`` adds, among the settings of ``conf.py``."""
    written = settings.get("napoleon_custom_sections")
    sections = []
    for entry in written if isinstance(written, (list, tuple)) else ():
        match entry:
            case str(name):
                sections.append((name.lower(), ""))
            case [str(name), str(like), *_]:
                sections.append((name.lower(), like.lower()))
    return tuple(sections)


def headers_with(custom: CustomSections) -> Mapping[str, Header]:
    """The usual headers and a project's own. An admonition's title is its kind, so an alias of one takes that title."""
    headers = dict(HEADERS) if custom else HEADERS
    for name, like in custom:
        header = _STYLES.get(like) or HEADERS.get(like) or Header("prose")
        title = header.title or like.title()
        headers[name] = Header(header.kind, title if header.kind == "admonition" else "")
    return headers
