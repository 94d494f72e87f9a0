"""The rule ``wrong-type``."""

from collections.abc import Iterator

from refwright.extract.python.syntax import literal_value
from refwright.model.findings import About, Example
from refwright.model.symbols import Parameter
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.kinds import is_unbalanced, kind_of_value, kinds_of
from refwright.source.diagnostics import Diagnostic

_EXAMPLE = '''
def cool(fan: bool = False):
    """Lets a pot cool.

    Args:
        fan (%s): Whether to blow air.
    """
'''
ABOUT = About(
    name="wrong-type",
    severity="warning",
    summary="An entry gives a type that the parameter's annotation rules out.",
    reason="A reader passes what the docstring says. Most often the entry was copied from its neighbour. Types are "
    "compared as kinds: Booleans, integers, floats, strings, sequences, mappings, callables and arrays. A type whose "
    "brackets do not pair up is reported too.",
    exceptions="Types that have one kind in common, or of which any part is of no such kind. The item's type in the "
    "entry of `*args` or `**kwargs`.",
    hint="correct the docstring, or the annotation if that is what is wrong",
    example=Example(_EXAMPLE % "str", _EXAMPLE % "bool"),
    is_default=False,
    is_recommended=True,
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Holds each entry's type against the annotations of all overloads."""
    for callable_ in (callable_ for callable_ in case.callables if not callable_.is_stub):
        for item, variants in callable_.described():
            name = item.names[0]
            if is_unbalanced(item.type):
                message = f"the brackets in the type of '{name}' do not pair up"
            elif (written := kinds_of(item.type)) and all(_rules_out(variant, written) for variant in variants):
                message = f"'{name}' is annotated as {variants[0].annotation}, not {item.type}"
            else:
                continue
            yield Diagnostic(item.text.position(0), "wrong-type", message, callable_.symbol.id, name)


def _rules_out(parameter: Parameter, written: set[str]) -> bool:
    annotated = kinds_of(parameter.annotation or "")
    if not annotated or annotated & written or parameter.kind in ("variadic", "keywords"):
        return False
    # Where the default is of the docstring's kind, the docs are right and only the annotation is not.
    return kind_of_value(literal_value(parameter.default or "")) not in written
