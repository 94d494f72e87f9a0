"""The descriptions that are arguments and not docstrings: ``Doc("...")``, ``Field(description="...")`` and the like."""

import ast
from typing import NamedTuple

from refwright.extract.python.syntax import Source, last_name, literal_string, unparsed_annotation
from refwright.source.text import Text

_KEYWORDS = ("description", "doc", "help", "help_text")
_TIDYING = ("cleandoc", "dedent", "strip")


class Description(NamedTuple):
    """What an argument says. An f-string has an ellipsis for each field, and other computed text is left out."""

    text: Text | None = None
    is_complete: bool = True


def split_annotation(source: Source, node: ast.expr | None) -> tuple[str | None, Text | None]:
    """An annotation without the description in its ``Annotated``, and that description."""
    match node:
        case ast.Subscript(generic, ast.Tuple([real, *extras])) if last_name(generic) == "Annotated":
            for index, extra in enumerate(extras):
                if isinstance(extra, ast.Call) and (written := _in_annotated(extra)):
                    text, is_complete = _description(source, written)
                    if text and is_complete:
                        kept = [*extras[:index], *_without(extra, written), *extras[index + 1 :]]
                        rest = ast.Subscript(generic, ast.Tuple([real, *kept])) if kept else real
                        return unparsed_annotation(rest), text
    return source.annotation(node), None


def field_description(source: Source, value: ast.expr | None) -> Description:
    """What the call that declares a field says of it, in a keyword or in its ``metadata``."""
    if not isinstance(value, ast.Call):
        return Description()
    callee = last_name(value).lower()
    if not callee.endswith("field") and callee not in ("ib", "attrib"):
        return Description()
    given = _by_name(value)
    given = _by_name(given.get("metadata")) | given
    written = next((given[keyword] for keyword in _KEYWORDS if keyword in given), None)
    return _description(source, written) if written else Description()


def _in_annotated(extra: ast.Call) -> ast.expr | None:
    if last_name(extra) in ("Doc", "doc") and len(extra.args) == 1:
        return extra.args[0]
    return next((keyword.value for keyword in extra.keywords if keyword.arg in _KEYWORDS), None)


def _without(extra: ast.Call, description: ast.expr) -> list[ast.expr]:
    """What is left of a call in ``Annotated`` once its description is taken out."""
    arguments = [argument for argument in extra.args if argument is not description]
    keywords = [keyword for keyword in extra.keywords if keyword.value is not description]
    # An empty `Query()` or `Option()` still says how the value is passed.
    says_nothing = not arguments and not keywords and last_name(extra) in ("Doc", "doc", "Field", "Meta")
    return [] if says_nothing else [ast.Call(extra.func, arguments, keywords)]


def _by_name(node: ast.expr | None) -> dict[str | None, ast.expr]:
    """The keywords of a call, or the items of a dictionary."""
    if isinstance(node, ast.Dict):
        return dict(zip(map(literal_string, node.keys), node.values, strict=True))
    return {keyword.arg: keyword.value for keyword in node.keywords} if isinstance(node, ast.Call) else {}


def _description(source: Source, node: ast.expr) -> Description:
    match node:
        case ast.Constant():
            text = source.string(node)
            return Description(text.clean() if text and text.value.strip() else None)
        case ast.Call(ast.Attribute(inner, "strip"), []) | ast.Call(_, [inner]) if (
            last_name(node) in _TIDYING or getattr(node.func, "attr", "") == "strip"
        ):
            return _description(source, inner)
        case ast.JoinedStr(values) if values:
            parts = source.formatted_parts(node)
            holes = [index for index, value in enumerate(values) if isinstance(value, ast.FormattedValue)]
            parts |= dict.fromkeys(holes, Text.derived("…", source.position(node)))
            return Description(Text.join(list(parts.values())).clean(), is_complete=not holes)
    return Description(is_complete=False)
