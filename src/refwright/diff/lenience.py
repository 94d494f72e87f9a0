"""What a function accepts beyond its signature, and which of its parameters are on their way out.

A library seldom changes a signature at once. First a decorator goes on taking the old form, or the body warns of it.
Callers break only when that decorator goes, and the signature does not show that.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from refwright.api.constructors import constructor
from refwright.diff.item import Lenience
from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import dotted, literal_string, literal_value
from refwright.model.symbols import Call, Parameter, Signature, Symbol
from refwright.pages.library import Library
from refwright.source.lazy_regex import lazy_regex
from refwright.survey.docs import Survey

_DEPRECATION_WORDS = ("deprecat", "will be removed")
_SAYS_DEPRECATED = lazy_regex("|".join(_DEPRECATION_WORDS), re.I)
_ENTRY_SAYS_DEPRECATED = lazy_regex(r"\.\. deprecated::|(^|[:(\[*]\s*|This \w+ is )deprecated\b", re.I | re.M)
_TAKES_POSITIONS = lazy_regex(r"positional|posarg|non_?keyword|keyword_(args|only)", re.I)
_ABOUT_ARGUMENTS = lazy_regex(r"renam|alias|legacy|(deprecat|delet|remov).*(arg|param|keyword)", re.I)
_WRAPPER_MOVES_KEYWORDS = lazy_regex(r"kw\w*\.pop\(|del kw\w*\[")


def lenience_of(survey: Survey, symbol: Symbol, signatures: Sequence[Signature]) -> Lenience:
    """Reads the decorators, the body and the docstring of a function, or of a class and its constructor."""
    library, found = survey.library, Lenience()
    parameters = {parameter.name: parameter for signature in signatures for parameter in signature.parameters}
    if not parameters:
        return found
    method = constructor(library.api, symbol).method if symbol.kind == "class" else None
    for owner in filter(None, (symbol, method)):
        for call in owner.decorators:
            _read_decorator(library, owner, call, parameters, found)
    function = method or symbol
    code = library.bodies.text(function).lower()  # Far quicker than a pattern that ignores case.
    if any(words in code for words in _DEPRECATION_WORDS) and (node := library.bodies.function(function)):
        found.deprecated.update(_warned_of(node, parameters))
    for source in survey.describing(symbol):
        for item in survey.docstring(source).items:
            if item.section == "parameters" and _ENTRY_SAYS_DEPRECATED.search(item.text.value):
                found.deprecated.update(name for name in item.names if name in parameters)
    return found


def _read_decorator(
    library: Library, owner: Symbol, call: Call, parameters: dict[str, Parameter], found: Lenience
) -> None:
    definition = library.api.resolve(call.name, owner)
    node = library.bodies.statement(definition) if isinstance(definition, Symbol) else None
    code = library.bodies.text(definition) if isinstance(definition, Symbol) else ""
    name = call.name.rpartition(".")[2]
    if _TAKES_POSITIONS.search(name) or (node and _names_positions(node)):
        found.takes_positions = name
        return
    if not _ABOUT_ARGUMENTS.search(name) and not _WRAPPER_MOVES_KEYWORDS.search(code):
        return
    pairs = list(_renamings_in_call(call, parameters))
    # A wrapper may pop an option of its own. Only one that hands the value on has renamed it.
    pairs += re.findall(r"""kw\w*\[["'](\w+)["']\] = kw\w*\.pop\(["'](\w+)["']""", code)
    for new, old in pairs:
        if old not in parameters and (new in parameters or _ABOUT_ARGUMENTS.search(name)):
            found.old_names[old] = new
        elif old in parameters and _SAYS_DEPRECATED.search(name + code):
            found.deprecated.add(old)


def _names_positions(decorator: ast.stmt) -> bool:
    """Whether a decorator's wrapper pairs its ``*args`` with names, and passes them on as keywords."""
    for wrapper in ast.walk(decorator):
        if isinstance(wrapper, Function) and wrapper.args.vararg and wrapper.args.kwarg:
            code, args, kwargs = ast.unparse(wrapper), wrapper.args.vararg.arg, wrapper.args.kwarg.arg
            is_paired = re.search(rf"\b(zip|enumerate)\(.*\b{args}\b", code)
            is_passed = re.search(rf"\*\*dict\(zip|\b{kwargs}(\.update\(|\[\w+\] = | \|= )", code)
            if is_paired and is_passed:
                return True
    return False


def _renamings_in_call(call: Call, parameters: dict[str, Parameter]) -> Iterator[tuple[str, str]]:
    """The new and the old name in ``("old", "new")``, ``(old="new")`` or ``({"old": "new"})``. The new may be empty."""
    names = [value for value in map(literal_value, call.arguments) if _is_name(value)]
    for keyword, code in call.keywords.items():
        value = literal_value(code)
        if not _is_name(value):
            continue
        if re.search(r"^(old|name$|arg|param)", keyword):
            names.insert(0, value)
        elif re.search(r"^(new|to$|alt|replace)", keyword):
            names.append(value)
        elif value in parameters:
            yield str(value), keyword
    if names:
        yield next((str(name) for name in names[1:] if name in parameters), ""), str(names[0])
    for table in map(literal_value, (*call.arguments, *call.keywords.values())):
        if isinstance(table, dict):
            yield from ((new, old) for old, new in table.items() if _is_name(old) and _is_name(new))


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier()


def _warned_of(function: Function, parameters: dict[str, Parameter]) -> Iterator[str]:
    """The parameters for which the body gives a deprecation warning as soon as they are passed."""
    pending = list(function.body)
    while pending:
        if isinstance(branch := pending.pop(), ast.If):
            pending += branch.orelse
            calls = (statement for statement in branch.body if isinstance(statement, ast.Expr))
            if any(_SAYS_DEPRECATED.search(ast.unparse(call)) for call in calls):
                yield from _asked_if_passed(branch.test, parameters)


def _asked_if_passed(test: ast.expr, parameters: dict[str, Parameter]) -> Iterator[str]:
    """The parameters that a condition holds against their defaults. One that asks for a certain value is not."""

    def default(node: ast.expr) -> str | None:
        parameter = parameters.get(dotted(node) or "")
        return parameter.default if parameter else None

    match test:
        case ast.BoolOp(ast.Or(), values):
            for value in values:
                yield from _asked_if_passed(value, parameters)
        case ast.Name(name) if default(test) in ("None", "False"):
            yield name
        case ast.UnaryOp(ast.Not(), ast.Name(name) as operand) if default(operand) == "True":
            yield name
        case ast.Compare(ast.Name(name) as left, [ast.IsNot() | ast.NotEq()], [other]):
            if (default(left) or "").replace('"', "'") == ast.unparse(other):
                yield name
        case ast.UnaryOp(ast.Not(), ast.Call(ast.Name("isinstance"), [ast.Name(name) as value, kind])):
            if default(value) == f"{ast.unparse(kind)}()":
                yield name
        case ast.Compare(left, [ast.In()], [ast.Name(rest)]) if rest in parameters:
            if parameters[rest].kind == "keywords" and (keyword := literal_string(left)):
                yield keyword
