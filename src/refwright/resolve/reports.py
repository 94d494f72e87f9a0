"""Collects what is wrong with the references of one page."""

import re

from refwright.model.tree import Origin
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import PYTHON_SUFFIXES
from refwright.source.lazy_regex import lazy_regex

_HISTORY = lazy_regex(
    r"(^|/)(change(s|logs?)|history|news|releases?([-_]?notes)?|whats_?new|upgrad\w+|migrat\w+)(/|\.(rst|md|txt)$)(?!.*\.py$)",
    re.I,
)
_DATED = lazy_regex(
    r"""(^|/)(
        (proposals?|rfcs?|adrs?|design[-_]docs?|_posts|blogs?)/
        |[a-z]{1,3}[ei]ps?/([a-z]+-)?\d{3,}[-_]  # Numbered proposals, as in `nep/0001-npy.rst`.
        |[\w-]*(upgrad|migrat)
        |v?\d+\.\d+(\.\d+)?\.(rst|md)$  # The notes on one release.
    )""",
    re.I | re.X,
)


def is_history(file: str) -> bool:
    """Whether a file is release notes or the like, which rightly name objects and pages that are gone."""
    return bool(_HISTORY.search(file))


def is_dated(file: str) -> bool:
    """Whether a page is a proposal, a post or a guide to upgrading. It shows the API of its time."""
    return bool(_DATED.search(file)) and not file.endswith(PYTHON_SUFFIXES)


class Reports:
    """The problems and the notes. A reference without a position gives neither."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def broken(self, origin: Origin, message: str) -> None:
        """A reference that certainly leads nowhere."""
        if origin.position and not is_history(origin.position.file):
            self.found.append(Diagnostic.of(origin.position, Cause.BROKEN_LINK, message))

    def missing_object(self, origin: Origin, message: str, undefined_member: str = "") -> None:
        """A name that the code lacks. An ``undefined_member`` is one that a class could still get at run time."""
        if origin.position and not is_history(origin.position.file) and not is_dated(origin.position.file):
            cause = Cause.UNDEFINED_MEMBER if undefined_member else Cause.BROKEN_LINK
            self.found.append(Diagnostic.of(origin.position, cause, message, name=undefined_member))

    def unresolved(self, origin: Origin, name: str, message: str, hint: str = "") -> None:
        """A reference that is shown as text, though something that was not read may define its target."""
        if origin.position and not is_history(origin.position.file):
            self.found.append(Diagnostic.of(origin.position, Cause.UNRESOLVED_REFERENCE, message, name=name, hint=hint))

    def dead_link(self, origin: Origin, address: str, message: str, *, is_sure: bool, hint: str = "") -> None:
        """A relative link that is not kept as it was written. It is always named: as a note, if it is no problem."""
        if not origin.position:
            return
        if is_sure and not is_history(origin.position.file):
            self.broken(origin, message)
        else:
            self.found.append(Diagnostic.of(origin.position, Cause.UNCHECKED_LINK, message, name=address, hint=hint))
