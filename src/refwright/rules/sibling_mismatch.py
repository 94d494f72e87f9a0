"""The rule ``sibling-mismatch``."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from refwright.api.constructors import constructor
from refwright.api.installed import is_foreign
from refwright.markup.docstring.headers import HEADERS
from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.source.diagnostics import Diagnostic
from refwright.survey.runnable import example_state

_EXAMPLE = '''
class Scheduler:
    """Changes a value over time."""


class Step(Scheduler):
    """Changes it in steps.

    >>> step = Step()
    """


class Linear(Scheduler):
    """Changes it evenly.

    >>> linear = Linear()
    """


class Cosine(Scheduler):
    """Changes it along a wave.%s"""
'''
ABOUT = About(
    name="sibling-mismatch",
    severity="note",
    summary="A class lacks a section or a runnable example that most of its siblings have.",
    reason="Readers compare the classes of a family, and expect the same of each. Siblings are the described, public "
    "classes with the same base in the same module; or, where that has fewer than three, in the same package.",
    exceptions="What fewer than two, or no more than half, of the others have. A class without parameters needs no "
    "section for them. Base classes, deprecated classes, and notes and references.",
    hint="follow the docstrings of its siblings",
    example=Example(_EXAMPLE % "", _EXAMPLE % "\n\n    >>> cosine = Cosine()\n    "),
    is_default=False,
)
_RUNNABLE = "a runnable example"
_PARAMETERS = "a section 'Parameters'"
_FEWEST = 3


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Compares each class with the rest of its family."""
    api = case.api
    classes = [
        symbol for symbol in case.survey.offered if symbol.kind == "class" and symbol.doc and symbol.doc_complete
    ]
    bases = {base.id for cls in classes for base in api.bases(cls) if isinstance(base, Symbol)}
    classes = [cls for cls in classes if cls.id not in bases and cls.deprecated is None and case.surface.is_public(cls)]
    families: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
    for cls in classes:
        for key in _family_keys(case, cls):
            families[key].append(cls)
    features = {cls.id: _features(case, cls) for cls in classes}
    for cls in classes:
        family = next((families[key] for key in _family_keys(case, cls) if len(families[key]) >= _FEWEST), [])
        others = [sibling for sibling in family if sibling is not cls]
        counts = Counter(feature for sibling in others for feature in features[sibling.id])
        signatures, method = constructor(api, cls)
        is_own = method is None or not is_foreign(method)  # Another library describes its own parameters.
        has_parameters = is_own and any(signature.parameters for signature in signatures)
        for feature, count in counts.items():
            if (
                feature not in features[cls.id]
                and count >= 2
                and count * 2 > len(others)
                and (has_parameters or feature != _PARAMETERS)
            ):
                model = next(sibling for sibling in others if feature in features[sibling.id])
                share = f"{count} of its {len(others)} siblings"
                message = f"'{cls.name}' lacks {feature}, which {share} have, such as '{model.name}'"
                yield Diagnostic(cls.position, "sibling-mismatch", message, cls.id, feature)


def _family_keys(case: Case, cls: Symbol) -> list[tuple[str, str]]:
    bases = [base.id if isinstance(base, Symbol) else base.name for base in case.api.bases(cls)]
    bases = [base for base in bases if "." in base or ":" in base]
    return [(bases[0], cls.module), (bases[0], cls.module.rpartition(".")[0] + ".*")] if bases else []


def _features(case: Case, cls: Symbol) -> list[str]:
    features = [_RUNNABLE] if example_state(case.survey.blocks(cls)) == "runnable" else []
    for title in (title for source in case.survey.describing(cls) for title in case.survey.docstring(source).sections):
        header = HEADERS.get(title.lower())
        if header and header.kind == "parameters":
            features.append(_PARAMETERS)
        elif header and header.kind != "examples" and not title.lower().startswith(("note", "reference")):
            features.append(f"a section '{title.capitalize()}'")
    return list(dict.fromkeys(features))
