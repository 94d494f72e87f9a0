"""The rule ``signature-mismatch``."""

from collections.abc import Iterator

from refwright.api.signatures import split_docstring
from refwright.extract.python.syntax import literal_value
from refwright.model.findings import About, Example
from refwright.model.symbols import Signature, Symbol
from refwright.rules.evidence.callables import Documented, find_word
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.literals import are_alike
from refwright.source.diagnostics import Diagnostic, nearest, suggestion

_EXAMPLE = '''
def clamp(input, low=0.0, high=1.0):
    """clamp(input, %s) -> Tensor

    Limits each element.
    """
'''
ABOUT = About(
    name="signature-mismatch",
    severity="error",
    summary="The signature line that opens a docstring disagrees with the real signature.",
    reason="Sphinx and `help` show that line in place of the real signature, so readers call the function by it.",
    exceptions="A line that only leaves parameters out. A name that a stub lacks, unless it has a like one, as the "
    "stubs of native code are often short. A default where the real one is `None` or not a literal. A native function "
    "with neither a stub nor an operator's schema. A class whose `__new__` takes `*args`.",
    hint="correct the line, or delete it so that the real signature is shown",
    example=Example(_EXAMPLE % "min=0.0, max=1.0", _EXAMPLE % "low=0.0, high=1.0"),
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Reports a written line that fits none of the overloads, by its nearest."""
    for callable_ in (*case.callables, *case.exposed):
        source = callable_.sources[0]
        for written in split_docstring(source)[0] if source.doc else ():
            if _may_make_another(callable_.symbol):
                break
            faults = min((list(_faults(callable_, written, real)) for real in callable_.signatures), key=len)
            for name, message in faults:
                if source.doc and not case.doubts.may_add_or_fill(name, callable_.symbol, callable_.function):
                    opening = source.doc.value.find("(")
                    at = opening + (
                        found.start()
                        if (found := find_word(name, source.doc.value[opening:].partition("\n\n")[0]))
                        else 0
                    )
                    yield Diagnostic(source.doc.position(at), "signature-mismatch", message, callable_.symbol.id, name)


def _may_make_another(symbol: Symbol) -> bool:
    """Whether a class's own ``__new__`` takes anything, and so may hand the arguments to another class."""
    new = symbol.members.get("__new__") if symbol.kind == "class" else None
    return bool(new and new.signature and any(parameter.kind == "variadic" for parameter in new.signature.parameters))


def _faults(callable_: Documented, written: Signature, real: Signature) -> Iterator[tuple[str, str]]:
    actual = {parameter.name: parameter for parameter in real.parameters}
    given = [
        parameter
        for parameter in written.parameters
        if parameter.kind not in ("variadic", "keywords") and parameter.name != "self"
    ]
    if not all(parameter.name.isidentifier() for parameter in given):
        return
    is_open = any(parameter.kind in ("variadic", "keywords") for parameter in real.parameters)
    is_stub = callable_.is_stub
    order = [parameter.name for parameter in real.parameters if parameter.kind.startswith("positional")]
    left = actual.keys() - {parameter.name for parameter in given} - callable_.aliases
    for index, parameter in enumerate(given):
        name = parameter.name
        if name not in actual:
            stands_for = real.parameters[index] if index < len(order) else None
            is_unnamed = stands_for and stands_for.kind == "positional-only"
            if is_stub and not (parameter.default and nearest(name, left - {f"{name}_"})):
                continue
            if not (
                is_open or is_unnamed or name in callable_.parameters or (callable_.is_schema and name == "Tensor")
            ):
                yield name, f"the signature line has '{name}', which is not a parameter{suggestion(name, left)}"
            continue
        value, default = literal_value(parameter.default or ""), literal_value(actual[name].default or "")
        is_comparable = all(side not in (None, ..., NotImplemented) for side in (value, default))
        if is_comparable and not are_alike(value, default):
            yield name, f"the signature line has {name}={parameter.default}, but the default is {actual[name].default}"
        is_in_order = parameter.kind == "positional" and len(given) == len(written.parameters) and not is_stub
        is_in_order &= not (callable_.is_schema and len(callable_.signatures) > 1)
        if is_in_order and name in order and order.index(name) != index and not left & set(order[:index]):
            yield (
                name,
                f"the signature line has '{name}' in place {index + 1}, but it is in place {order.index(name) + 1}",
            )
            return
