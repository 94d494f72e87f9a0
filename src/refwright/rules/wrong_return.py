"""The rule ``wrong-return``."""

import ast
import re
from collections.abc import Iterator

from refwright.extract.python.flow import every_statement
from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
from refwright.model.written import Item
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.kinds import kinds_of
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = '''
def reading() -> tuple[float, float]:
    """Reads the probe.

    Returns:
        %s: The temperature.
    """
    return 1.0, 0.1
'''
ABOUT = About(
    name="wrong-return",
    severity="warning",
    summary="A `Returns` section promises what the function does not return.",
    reason="The caller unpacks or uses the result as described. Its type is held against the annotation, by the kinds "
    "of `wrong-type`. A value is also reported if the function is annotated `-> None` and returns none.",
    exceptions="A section with several entries. A generator, an overloaded or decorated function, and a body that "
    "only stands in for an override's.",
    hint="describe what is returned now",
    example=Example(_EXAMPLE % "float", _EXAMPLE % "tuple[float, float]"),
    is_default=False,
    is_recommended=True,
)
_NOTHING = lazy_regex(r"\b(none|nothing|no return|in[- ]?place|void|n/a)\b", re.I)


def check(case: Case) -> Iterator[Diagnostic]:
    """Looks at each function with one entry for its result."""
    for callable_ in case.callables:
        symbol = callable_.symbol
        results = [item for item in case.survey.docstring(symbol).items if item.section == "returns"]
        annotation = symbol.signature.returns if symbol.signature else None
        if len(results) != 1 or not annotation or symbol.overloads or callable_.is_stub:
            continue
        message = _disagreement(case, symbol, results[0], annotation)
        if message and not case.doubts.is_wrapped(symbol):
            yield Diagnostic(results[0].text.position(0), "wrong-return", message, symbol.id, "returns")


def _disagreement(case: Case, symbol: Symbol, item: Item, annotation: str) -> str:
    if annotation == "None":
        is_promised = not _NOTHING.search(item.text.value)
        return f"{symbol.qualname} returns nothing" if is_promised and _works_and_returns_nothing(case, symbol) else ""
    # `Tuple(Tensor): ...` reads like a name and its type.
    written = next(filter(None, map(kinds_of, (*item.names, item.type))), None)
    annotated = kinds_of(annotation)
    if not written or not annotated or written & annotated:
        return ""
    # `Tensor, Tensor` and a list of `Tensor: ...` lines both describe a tuple.
    is_several = "," in item.type or re.search(r"\n\S[^\n]*: ", item.text.value.replace("\n    ", "\n"))
    if "sequence" in annotated and is_several:
        return ""
    return f"{symbol.qualname} is annotated to return {annotation}, not {item.type}"


def _works_and_returns_nothing(case: Case, symbol: Symbol) -> bool:
    function = case.library.bodies.function(symbol)
    statements = [statement for statement, _ in every_statement(function.body[1:])] if function else []
    return (
        any(not isinstance(statement, (ast.Pass, ast.Raise)) for statement in statements)
        and not any(isinstance(statement, ast.Return) and statement.value for statement in statements)
        and "yield" not in case.library.bodies.text(symbol)
    )
