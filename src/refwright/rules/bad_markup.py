"""The rule ``bad-markup``."""

from collections.abc import Iterator

from refwright.markup.read import is_surely_rst
from refwright.model.findings import About, Example
from refwright.pages.python.docstrings import INDENTATION
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.owners import Owners
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import PYTHON_SUFFIXES

_EXAMPLE = '''
def mean(values):
    """Gives :math:%s`m`, the average.

    .. note:%s It is 0 for no values.
    """
'''
ABOUT = About(
    "bad-markup",
    "warning",
    "Markup is malformed, or misses what was meant by a character.",
    "Sphinx publishes a near miss without a word: a role with a space before its backtick is shown as text, and a "
    "directive with one colon is a comment, so its text vanishes. Also found are a role that lacks a colon, a "
    "link's underscore that is missing or inside its backticks, and a section header that is indented too far.",
    "Irregular indentation or backticks in a docstring that no written page shows and that has no reST in it.",
    "correct the markup",
    Example(_EXAMPLE % (" ", ""), _EXAMPLE % ("", ":")),
    fix="`--fix` repairs the near misses.",
)


def check(case: Case) -> Iterator[Diagnostic]:
    """The markup readers find these. One slip of indentation makes several, of which the first is enough."""
    owners, seen = Owners(case.survey.offered), set[str]()
    found = sorted(case.found_in_reading("bad-markup"))
    mended = {each.position for each in found if each.fix}
    for each in (each for each in found if each.fix or each.position not in mended):
        if not each.fix and each.position.file.endswith(PYTHON_SUFFIXES) and "raw docstring" not in each.message:
            owner = owners.at(each.position)
            if not (
                owner and owner.doc and (owner.id in case.survey.index.by_symbol or is_surely_rst(owner.doc.value))
            ):
                continue
            if INDENTATION.search(each.message):
                is_own = owner.doc.position(0).file == each.position.file and owner.doc.position(0) <= each.position
                if owner.id in seen or not is_own or owner.doc.position(len(owner.doc.value)) < each.position:
                    continue
                seen.add(owner.id)
        yield each
