"""The rule ``bad-markup``."""

from collections.abc import Iterator, Sequence

from refwright.markup.read import is_surely_rst
from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.entries import malformed_entries
from refwright.rules.evidence.notes import Note
from refwright.rules.evidence.owners import Owners
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import PYTHON_SUFFIXES

_EXAMPLE = '''
def mean(values):
    """Gives :math:%s`m`, the average.

    .. note:%s It is 0 for no values.
    """
'''
ABOUT = About(
    name="bad-markup",
    severity="warning",
    summary="Markup is malformed, or misses what was meant by a character.",
    reason="Sphinx publishes a near miss without a word: a role with a space before its backtick is shown as text, "
    "and a directive with one colon is a comment, so its text vanishes. Also found are a role that lacks a colon, "
    "a link's underscore that is missing or inside its backticks, backticks that do not pair up, a section "
    "header that is misspelt or indented too far, and entries with no header or no colon. Where Sphinx shows the "
    "text, so are Markdown's fences and links, and a list with no blank line before it.",
    exceptions="Irregular indentation or backticks in a docstring that no written page shows and that has no reST "
    "in it.",
    hint="correct the markup",
    example=Example(_EXAMPLE % (" ", ""), _EXAMPLE % ("", ":")),
    fix="`--fix` repairs the near misses.",
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Looks for entries that no reader takes for such."""
    return malformed_entries(case)


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """The markup readers find these. One slip of indentation makes several, of which the first is enough."""
    owners, seen = case.owners, set[str]()
    found = sorted(case.found_in_reading("bad-markup"))
    mended = {fault.position for fault in found if fault.fix}
    slipped = {(fault.position.file, fault.position.line) for fault in found if fault.cause is Cause.MARKUP_SLIP}
    for fault in found:
        position = fault.position
        if not fault.fix and position in mended:
            continue
        if fault.cause is Cause.MALFORMED_MARKUP and not fault.fix and (position.file, position.line) in slipped:
            continue  # What docutils makes of that slip.
        is_in_docstring = position.file.endswith(PYTHON_SUFFIXES) and position.file not in case.survey.index.by_source
        if fault.cause in (Cause.MARKUP_SLIP, Cause.MARKDOWN_IN_RST) and not _spoils_a_page(case, owners, fault):
            continue
        if not fault.fix and is_in_docstring and fault.cause is not Cause.CONTROL_CHARACTER:
            owner = owners.at(position)
            if not owner or not owner.doc:
                continue
            if owner.id not in case.survey.index.by_symbol and not is_surely_rst(owner.doc.value):
                continue
            if fault.cause is Cause.IRREGULAR_INDENTATION:
                start, end = owner.doc.position(0), owner.doc.position(len(owner.doc.value))
                if owner.id in seen or start.file != position.file or not start <= position <= end:
                    continue
                seen.add(owner.id)
        yield fault


def _spoils_a_page(case: Case, owners: Owners, fault: Diagnostic) -> bool:
    """Whether the text is read as reST by the project's own tool, or is at least meant as reST."""
    owner = owners.at(fault.position)
    is_shown = owner is None or case.is_shown(owner)
    if fault.cause is Cause.MARKDOWN_IN_RST:
        return is_shown and case.library.options.tool == "sphinx" and not case.converts_docstrings
    return is_shown or bool(owner and owner.doc and is_surely_rst(owner.doc.value))
