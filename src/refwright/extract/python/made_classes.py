"""The classes that a call makes: ``namedtuple("Point", "x y")``, and ``NamedTuple`` or ``TypedDict`` used likewise."""

import ast
import re

from msgspec.structs import replace

from refwright.extract.python.syntax import Source, last_name, literal_string, parse_quietly
from refwright.model.symbols import Symbol
from refwright.source.text import Text

_BASES = {"namedtuple": "typing.NamedTuple", "NamedTuple": "typing.NamedTuple", "TypedDict": "typing.TypedDict"}


def made_class(source: Source, variable: Symbol, call: ast.Call) -> Symbol | None:
    """The class for a variable whose value is such a call."""
    if last_name(call) not in _BASES or len(call.args) != 2:
        return None
    fields = _fields(source, call.args[1])
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if last_name(call) == "TypedDict" and not (fields and all(name.isidentifier() for name, _ in fields)):
        return None  # Its value shows keys such as "max-age" better than a class can.
    defaults: list[str | None] = [source.value(default) for default in getattr(keywords.get("defaults"), "elts", ())]
    defaults = [None] * (len(fields) - len(defaults)) + defaults
    members = {
        name: Symbol(
            variable.module,
            f"{variable.qualname}.{name}",
            "attribute",
            variable.position,
            annotation=annotation,
            value=default,
        )
        for (name, annotation), default in zip(fields, defaults, strict=False)
        if name.isidentifier()
    }
    return replace(
        variable,
        kind="class",
        bases=(_BASES[last_name(call)],),
        keywords={"total": source.code(keywords["total"])} if "total" in keywords else {},
        members=members,
        value=None,
    )


def class_of_call(code: str, place: Symbol) -> Symbol | None:
    """Like :func:`made_class`, for a call that is given as code."""
    if not code.endswith(")") or isinstance(parse_quietly(code), SyntaxError):
        return None
    source = Source(Text.derived(code, place.position))
    match source.tree.body:
        case [ast.Expr(ast.Call() as call)]:
            return made_class(source, place, call)
    return None


def _fields(source: Source, node: ast.expr) -> list[tuple[str, str | None]]:
    """Each name with its annotation. A name that is computed is empty."""
    if (words := literal_string(node)) is not None:
        return [(name, None) for name in re.findall(r"\w+", words)]
    pairs: list[tuple[ast.expr | None, ast.expr | None]] = []
    if isinstance(node, ast.Dict):
        pairs += zip(node.keys, node.values, strict=True)
    for item in node.elts if isinstance(node, (ast.List, ast.Tuple)) else ():
        match item:
            case ast.Tuple([name, annotation]):
                pairs.append((name, annotation))
            case _:
                pairs.append((item, None))
    return [(literal_string(name) or "", source.annotation(annotation)) for name, annotation in pairs]
