"""Turns a ``def`` into a symbol: its signature, and what its decorators make of it."""

import ast
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from refwright.extract.python.descriptions import split_annotation
from refwright.extract.python.syntax import Source, dotted, last_name, literal_string
from refwright.extract.python.type_comments import function_types, type_after
from refwright.model.symbols import Call, Kind, Parameter, ParameterKind, Signature, Symbol, Trait
from refwright.source.files import Unreadable
from refwright.source.text import Position, Text

Function = ast.FunctionDef | ast.AsyncFunctionDef

_TRAITS: dict[str, tuple[Trait, ...]] = {
    "abstractmethod": ("abstract",),
    "abstractproperty": ("abstract",),
    "abstractclassmethod": ("abstract", "classmethod"),
    "abstractstaticmethod": ("abstract", "staticmethod"),
    "classmethod": ("classmethod",),
    "staticmethod": ("staticmethod",),
    "final": ("final",),
}
# Not every name with "deprecate" in it: `deprecate_kwarg` and the like deprecate a parameter only.
_DEPRECATORS = {"deprecate", "deprecated", "deprecated_class", "deprecated_func", "deprecated_function"}
DEPRECATION_WARNINGS = ("DeprecationWarning", "FutureWarning")


def read_function(
    source: Source, node: Function, module: str, qualname: str, *, in_class: bool, imported: Mapping[str, str]
) -> Symbol:
    """The symbol for one ``def``.

    Args:
        source: The file.
        node: The statement.
        module: The dotted name of the file.
        qualname: The path inside the module.
        in_class: Whether the statement is in a class body.
        imported: The original names of what the module imports under another name.
    """
    names = decorator_names(node, imported)
    traits = [trait for name in names for trait in _TRAITS.get(name, ())]
    if isinstance(node, ast.AsyncFunctionDef):
        traits.append("async")
    parameters = list(_parameters(source, node.args))
    if in_class and "staticmethod" not in traits and parameters and parameters[0].kind.startswith("positional"):
        del parameters[0]
    returns, returns_doc = split_annotation(source, node.returns)
    if returns is None and (commented := function_types(source, node)):
        types, returns = commented
        parameters = _with_types(parameters, types[1:] if in_class and len(types) > len(parameters) else types)
    kind: Kind = "function"
    if in_class:
        kind = "property" if any(map(is_property, names)) else "method"
    doc = source.docstring(node.body[0])
    signature = Signature(tuple(parameters), returns, module, source.type_parameters(node), returns_doc=returns_doc)
    is_overload = "overload" in names
    deprecated = deprecation(node, imported) if names else None
    if deprecated is None:
        deprecated = _warning(node)
    return Symbol(
        module=module,
        qualname=qualname,
        kind=kind,
        position=source.position(node),
        end_line=node.end_lineno or node.lineno,
        doc=doc,
        signature=None if kind == "property" or is_overload else signature,
        overloads=(replace(signature, doc=doc),) if is_overload else (),
        annotation=returns if kind == "property" else None,
        traits=tuple(traits),
        decorators=tuple(call for decorator in node.decorator_list if (call := source.call(decorator))),
        deprecated=None if is_overload else deprecated,
    )


def signature_of_line(line: str) -> Signature | None:
    """The signature in a ``def`` line that is given as a string, without a colon or a body."""
    try:
        source = Source(Text.derived(f"{line}: ...", Position("")))
    except Unreadable:
        return None
    if not source.tree.body or not isinstance(node := source.tree.body[0], Function):
        return None
    parameters = (replace(parameter, position=None) for parameter in _parameters(source, node.args))
    return Signature(tuple(parameters), source.annotation(node.returns))


def decorator_names(node: Function | ast.ClassDef, imported: Mapping[str, str]) -> list[str]:
    """The last part of each decorator's name."""
    return [imported.get(name := last_name(decorator), name) for decorator in node.decorator_list]


def transforms_of(symbol: Symbol) -> tuple[Call, ...]:
    """Its ``dataclass_transform`` decorator, which counts even where it is on an overload or in a stub."""
    return tuple(call for call in symbol.decorators if "dataclass_transform" in call.name)


def is_property(decorator: str) -> bool:
    """Whether a decorator is ``property`` or one of the many that projects name after it."""
    return decorator.lower().endswith("property") or decorator in ("DynamicClassAttribute", "cache_readonly")


def deprecation(node: Function | ast.ClassDef, imported: Mapping[str, str]) -> str | None:
    """The message of a decorator that deprecates the whole object."""
    for name, decorator in zip(decorator_names(node, imported), node.decorator_list, strict=True):
        if name.lstrip("_") not in _DEPRECATORS:
            continue
        if not isinstance(decorator, ast.Call):
            return ""
        if any("arg" in (keyword.arg or "").replace("target", "") for keyword in decorator.keywords):
            continue
        values = [*decorator.args, *(keyword.value for keyword in decorator.keywords)]
        return next((text for value in values if " " in (text := _message(value))), "")
    return None


def _warning(node: Function) -> str | None:
    """The message of a deprecation warning that the body raises before it does anything else."""
    for statement in node.body:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            continue
        if not isinstance(statement, ast.Expr):
            return None
        if isinstance(call := statement.value, ast.Call) and last_name(call) == "warn" and call.args:
            categories = [
                dotted(value) or "" for value in (*call.args[1:], *(keyword.value for keyword in call.keywords))
            ]
            message = _message(call.args[0])
            if any(name.endswith(DEPRECATION_WARNINGS) for name in categories) and "deprecated" in message.lower():
                return message
    return None


def _message(node: ast.expr) -> str:
    return (literal_string(node) or "").encode(errors="replace").decode().strip()


def _with_types(parameters: list[Parameter], types: list[str]) -> list[Parameter]:
    """The parameters with the types of a comment, unless that has gone out of step with them."""
    if len(types) != len(parameters):
        return parameters
    return [
        replace(parameter, annotation=parameter.annotation or written)
        for parameter, written in zip(parameters, types, strict=True)
    ]


def _parameters(source: Source, arguments: ast.arguments) -> Iterator[Parameter]:
    def parameter(node: ast.arg, kind: ParameterKind, default: ast.expr | None = None) -> Parameter:
        written = source.code(default) if default else None
        annotation, doc = split_annotation(source, node.annotation)
        annotation = annotation or type_after(source, default or node)
        return Parameter(node.arg, kind, annotation, written, source.position(node), doc=doc)

    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for index, (node, default) in enumerate(zip(positional, defaults, strict=True)):
        yield parameter(node, "positional-only" if index < len(arguments.posonlyargs) else "positional", default)
    if arguments.vararg:
        yield parameter(arguments.vararg, "variadic")
    for node, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield parameter(node, "keyword-only", default)
    if arguments.kwarg:
        yield parameter(arguments.kwarg, "keywords")
