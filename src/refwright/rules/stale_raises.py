"""The rule ``stale-raises``."""

import ast
import builtins
import re
from collections.abc import Iterator

from refwright.extract.python.syntax import dotted, last_name
from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
from refwright.model.written import Item
from refwright.rules.evidence.callables import Documented, find_word
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = '''
def cool(hours):
    """Lets a pot cool.

    Raises:
        %s
    """
    if hours < 0:
        raise ValueError(hours)
'''
ABOUT = About(
    name="stale-raises",
    severity="warning",
    summary="A `Raises` entry is about a parameter that is gone, or names another exception than is raised.",
    reason="A caller catches what the docs name. An entry is reported if its condition opens with a quoted name that "
    "neither the function nor its class knows. So is one whose parameter the function checks itself, raising only an "
    "unrelated built-in exception that the docstring never names.",
    exceptions="Any other entry, as a callee may raise almost anything. A callable that takes `**kwargs`.",
    hint="describe what is raised now",
    example=Example(_EXAMPLE % "KeyError: If ``colour`` is unknown.", _EXAMPLE % "ValueError: If ``hours`` < 0."),
    is_default=False,
)
_SUBJECT = lazy_regex(r"\b(?:If|When|if|when)\s+(?:the\s+)?(?:argument\s+)?`{1,2}([a-z_]\w*)`{1,2}(?![\w`])")
_ABOUT_A_PACKAGE = lazy_regex(r"Import|Module|install")


def check(case: Case) -> Iterator[Diagnostic]:
    """Looks at the entries that say which argument they are about."""
    for callable_ in case.callables:
        items = [item for source in callable_.sources for item in case.survey.docstring(source).items]
        for item in (item for item in items if item.section == "raises"):
            subject = _SUBJECT.search(item.text.value)
            if subject and callable_.function and not _ABOUT_A_PACKAGE.search(item.text.value):
                name = subject[1]
                find = _other_exception if name in callable_.parameters else _lost_parameter
                if message := find(case, callable_, callable_.function, item, name):
                    yield Diagnostic(item.text.position(0), "stale-raises", message, callable_.symbol.id, name)


def _lost_parameter(case: Case, callable_: Documented, function: Symbol, item: Item, name: str) -> str:
    owner = case.api.parent(function) or function
    ancestors = case.api.mro(owner) if owner.kind == "class" else [function]
    code = " ".join(_code(case, symbol) for symbol in ancestors if isinstance(symbol, Symbol))
    is_known = name in code or isinstance(case.api.resolve(name, function), Symbol)
    is_explained = len(re.findall(rf"\b{name}\b", callable_.text)) > len(re.findall(rf"\b{name}\b", item.text.value))
    if is_known or is_explained or callable_.takes("keywords") or find_word(name, code):
        return ""
    return f"{item.type} is said to depend on '{name}', which {callable_.symbol.qualname} does not have"


def _other_exception(case: Case, callable_: Documented, function: Symbol, item: Item, name: str) -> str:
    node, written = case.library.bodies.function(function), getattr(builtins, item.type, None)
    if node is None or not isinstance(written, type) or find_word(item.type, _code(case, function)):
        return ""
    checks = [check for check in ast.walk(node) if isinstance(check, ast.If) and _uses(check.test, name)]
    raised = {
        last_name(statement.exc)
        for check in checks
        for statement in check.body
        if isinstance(statement, ast.Raise) and statement.exc
    }
    calls = (call for call in ast.walk(node) if isinstance(call, ast.Call) and not hasattr(builtins, last_name(call)))
    is_handed_on = any(_uses(call, name) for call in calls)
    if len(raised) != 1 or is_handed_on:
        return ""
    real = getattr(builtins, raised.pop(), None)
    if not isinstance(real, type) or issubclass(real, written) or find_word(real.__name__, callable_.text):
        return ""
    return f"the check of '{name}' raises {real.__name__}, not {item.type}"


def _uses(node: ast.AST, name: str) -> bool:
    return any(isinstance(inner, ast.Name) and dotted(inner) == name for inner in ast.walk(node))


def _code(case: Case, symbol: Symbol) -> str:
    """The lines of a definition, without its docstrings."""
    return re.sub(r'(?s)""".*?"""', "", case.library.bodies.text(symbol))
