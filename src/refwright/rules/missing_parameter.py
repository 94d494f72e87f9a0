"""The rule ``missing-parameter``."""

import ast
import re
from collections.abc import Iterator, Sequence

from refwright.extract.python.functions import Function
from refwright.model.findings import About, Example
from refwright.model.symbols import Parameter, Symbol
from refwright.rules.evidence.callables import Documented, find_word
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.comments import Listing
from refwright.rules.evidence.notes import Note, habits_in
from refwright.rules.repairs.entries import inserted_entry
from refwright.rules.unknown_parameter import meant, unknown_entries
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = '''
from pkg.others import Blur


class Gaussian(Blur):
    """Softens an image along a bell curve.

    Args:
        sigma: The width of the bell.%s
    """

    def __init__(self, sigma, radius=1): ...
'''
_SIBLING = '''
class %s(Blur):
    """Softens an image in another way.

    Args:
        radius: How far to blend, in pixels.
    """

    def __init__(self, radius=1): ...
'''
_SIBLINGS = "class Blur: ...\n" + "".join("\n" + _SIBLING % name for name in ("Box", "Median"))
ABOUT = About(
    name="missing-parameter",
    severity="warning",
    summary="A docstring lists parameters, and leaves one out.",
    reason="A list looks complete, so a reader does not look for more. Most often the parameter was added later. "
    "It covers C++ comments too, and an attribute that an operator's kernel reads and its docs never name.",
    exceptions="A docstring with no list at all, or one that points elsewhere for the rest. A parameter that is "
    "private, unused, deprecated, named in the text or supplied by a decorator. One that a base class describes, "
    "unless three or more siblings, and nearly all, list it. One that a "
    "module or package leaves out more often than not, in at least five places, as `torch.nn` does with `device`. The "
    "attributes of a gradient, and of an operator that has no description.",
    hint="add an entry for it",
    example=Example(
        before=_EXAMPLE % "",
        after=_EXAMPLE % "\n        radius: How far to blend, in pixels.",
        beside={"pkg/others.py": _SIBLINGS},
    ),
    fix="`--unsafe-fixes` copies the entry that the siblings agree on, or else a base's, if type and default match.",
)
_IGNORE_TARGETS = ("fit", "fit_predict", "fit_transform", "transform")
"""By scikit-learn's convention, an estimator that needs no targets still takes ``y=None`` here."""
_POINTS_ELSEWHERE = lazy_regex(
    r"\b(other|remaining|rest of( the)?|additional|all|same|more|further)( \w+)? (arg|param|option|keyword)"
    r"|\b(see|refer to|same as)\b[^\n]*\n?[^\n]*\b(arguments|args|parameters)\b",
    re.I,
)


def gather(case: Case) -> Iterator[Note]:
    """Notes which parameters have an entry, in the docstrings that have entries."""
    for callable_ in (callable_ for callable_ in case.callables if callable_.has_entries):
        identity = callable_.symbol.id
        yield from (
            Note("said" if name in callable_.named else "unsaid", identity, name) for name in callable_.parameters
        )
        if all(source.doc_complete for source in callable_.sources):
            yield from (Note("suspect", identity, parameter.name) for parameter in _omitted(case, callable_))


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Reports the parameters without an entry, unless the project makes a habit of leaving them out."""
    habits = habits_in(notes)
    for note in (note for note in notes if note.kind == "suspect"):
        (callable_,), name = case.callables_among([note.symbol]), note.what
        if not habits.leaves_out(callable_.symbol, name):
            message = f"'{name}' is a parameter of {callable_.symbol.qualname}, but has no entry"
            model = case.families.model_entry(callable_, name)
            fix = inserted_entry(case.library.files, callable_, name, model) if model else ()
            position = callable_.entries[0].text.position(0)
            yield Diagnostic(position, "missing-parameter", message, note.symbol, name, fix=fix)


def check(case: Case) -> Iterator[Diagnostic]:
    """Looks for parameters without an entry in C++ comments and in schemas."""
    yield from (fault for listing in case.listings for fault in _omitted_in_comment(listing))
    for operator, _, unlisted in case.attributes:
        for name in unlisted:
            place = operator.kernel.reads[name] if operator.kernel else operator.position
            message = f"'{name}' is an attribute that the kernel of {operator.name} reads, but has no entry"
            hint = f"add an entry for it; it is read at {place.file}:{place.line}"
            yield Diagnostic(operator.position, "missing-parameter", message, operator.name, name, hint=hint)


def _omitted_in_comment(listing: Listing) -> Iterator[Diagnostic]:
    symbol, position = listing.symbol, min(listing.entries.values())
    text = symbol.doc.value if symbol.doc else ""
    if len(listing.unknown) >= len(listing.left) or _POINTS_ELSEWHERE.search(text) or re.search(r"[\\@]copyd", text):
        return
    misspelt = {meant(name, [parameter.name for parameter in listing.left]) for name in listing.unknown}
    for parameter in listing.left:
        if parameter.name in misspelt:
            continue
        # A caller need not know of a template's parameter that is deduced, or that has a default.
        is_implied = listing.noun != "parameter" and (symbol.kind == "function" or parameter.default)
        is_said = re.search(rf"([`*]|[\\@](?:[apce]|t?param) +){parameter.name}\b", text)
        if not (is_implied or is_said or "..." in parameter.text or parameter.name[0] == "_"):
            message = f"'{parameter.name}' is a {listing.noun} of {symbol.name}, but has no entry"
            yield Diagnostic(position, "missing-parameter", message, symbol.id, parameter.name)


def _omitted(case: Case, callable_: Documented) -> Iterator[Parameter]:
    named, symbol = callable_.named, callable_.symbol
    left = [variants[0] for name, variants in callable_.parameters.items() if name not in named and name[0] != "_"]
    left = [
        parameter
        for parameter in left
        if parameter.kind not in ("variadic", "keywords") and parameter.name not in ("self", "cls")
    ]
    if callable_.function and (real := callable_.function.signature):
        left = [parameter for parameter in left if any(declared.name == parameter.name for declared in real.parameters)]
    starred = {
        name.lstrip("*")
        for item in callable_.entries
        for name in item.names
        if name[0] == "*" or name in ("kwargs", "...") or (name.endswith("kwargs") and not callable_.takes("keywords"))
    }
    if not left or starred - callable_.parameters.keys() or _POINTS_ELSEWHERE.search(callable_.text):
        return
    unknown = list(unknown_entries(case, callable_))
    # An entry under a wrong name is one fault, which the other rule reports.
    if len(unknown) >= len(left):
        return
    prose = re.sub(r"(?m)^ *(>>>|\.\.\.) .*", "", callable_.text)
    inherited = _described_by_bases(case, symbol)
    for parameter in left:
        name = parameter.name
        is_said = re.search(rf"[`*]{name}\b|^\W*{name} *[(:]", prose, re.M) or ("_" in name and find_word(name, prose))
        is_inherited = not inherited.isdisjoint([name, *parameter.other_names])
        is_inherited = is_inherited and not case.families.is_listed_by_siblings(callable_, name)
        is_excused = is_said or is_inherited or any(near == name for _, _, near in unknown)
        if not (
            is_excused
            or _is_retired(case, callable_, name)
            or case.doubts.may_add_or_fill(name, symbol, callable_.function)
        ):
            yield parameter


def _described_by_bases(case: Case, symbol: Symbol) -> set[str]:
    cls = symbol if symbol.kind == "class" else case.api.parent(symbol)
    bases = [base for base in case.api.mro(cls)[1:] if isinstance(base, Symbol)] if cls and cls.kind == "class" else []
    if symbol.kind == "class":
        attributes = {
            name
            for name, member in case.api.members(symbol).items()
            if member.symbol.kind == "attribute" and member.symbol.doc
        }
        sources = [source for base in bases for source in case.survey.describing(base)]
    else:
        attributes, sources = set(), [base.members[symbol.name] for base in bases if symbol.name in base.members]
    return attributes | {
        name for source in sources for item in case.survey.docstring(source).items for name in item.names
    }


def _is_retired(case: Case, callable_: Documented, name: str) -> bool:
    """Whether the code calls a parameter deprecated, or never looks at it."""
    if name == "y" and callable_.symbol.name in _IGNORE_TARGETS and callable_.parameters[name][0].default == "None":
        return True
    code = case.library.bodies.text(callable_.function) if callable_.function else ""
    function = callable_.function and case.library.bodies.function(callable_.function)
    statements = (
        [statement for statement in function.body if not isinstance(statement, (ast.Expr, ast.Pass, ast.Raise))]
        if function
        else []
    )
    if len(statements) > 2 and len(re.findall(rf"\b{name}\b", code)) < 2 and "locals()" not in code:
        return True
    if name in _called_deprecated_by_comments(code) or (function and _is_only_refused(function, name)):
        return True
    return bool(re.search(rf"\b{name}\b[^\n]*\n?[^\n]*(deprecat|internal)|deprecat[^\n]*\b{name}\b", code, re.I))


def _is_only_refused(function: Function, name: str) -> bool:
    """Whether all that a function does with a parameter is to raise if it is given."""
    uses = [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
    for statement in function.body:
        match statement:
            case ast.If(ast.Compare(ast.Name(left), [ast.IsNot()]), [ast.Raise()], []) if left == name:
                return all(statement.lineno <= use.lineno <= (statement.end_lineno or 0) for use in uses)
    return False


def _called_deprecated_by_comments(code: str) -> set[str]:
    """The parameters under such a comment in a signature, up to the next comment or blank line."""
    signature = re.split(r"\)(?: *->.*)?:\s*\n", code, maxsplit=1)[0]
    runs = re.findall(r"(?im)^ *#.*(?:deprecat|obsolete|will be removed).*\n(?: *#.*\n)*((?: *\w.*\n?)+)", signature)
    return {name for run in runs for name in re.findall(r"(?m)^ *(\w+)", run)}
