"""The rule ``broken-reference``."""

from collections.abc import Iterator, Sequence

from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_ABOUT_FILES = (Cause.MISSING_DOWNLOAD, Cause.MISSING_IMAGE, Cause.MISSING_INCLUDE)
_EXAMPLE = '''
class Trainer:
    """Start it with :meth:`pkg.Trainer.%s`."""

    def fit(self): ...
'''
ABOUT = About(
    name="broken-reference",
    severity="error",
    summary="A name, label, page or file of the project is referred to, and is not there.",
    reason="The reader gets plain text or a dead link in place of the way to what they need. A near-misspelling of the "
    "package's own name counts too, where the rest of the name exists.",
    exceptions="Names of other libraries. A member that may come from a base class that was not read. A label or page "
    "that an extension or another project's inventory may supply. Old names in release notes, upgrade guides, "
    "proposals and blog posts. A page or file that an unpacked source archive lacks.",
    hint="point it at what exists now, or remove it",
    example=Example(_EXAMPLE % "train", _EXAMPLE % "fit"),
)


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Assembling and resolving the pages finds these."""
    for fault in case.found_in_reading("broken-reference"):
        if fault.cause in _ABOUT_FILES and case.survey.has_reference:
            owner = case.owners.at(fault.position)
            if owner and not case.is_shown(owner):
                continue  # A script may copy the docstring to a place where its paths hold.
        if fault.cause is not Cause.UNDEFINED_MEMBER or not _may_be_added(case, fault.name):
            yield fault


def _may_be_added(case: Case, name: str) -> bool:
    owner, _, member = name.rpartition(".")
    cls = case.api.lookup(owner)
    return not isinstance(cls, Symbol) or case.doubts.may_add_member(cls, member)
