"""Collects what is wrong with the references of one page."""

import re

from refwright.model.tree import Origin
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_HISTORY = re.compile(
    r"""(^|/)(
        (change(s|logs?)|history|news|releases?([-_]?notes)?|whats_?new|[\w-]*(upgrad|migrat)[\w-]*)(/|\.\w+$)
        |(?P<dated>(proposals?|rfcs?|adrs?|design[-_]docs?|_posts|blogs?)/
        |[a-z]{1,3}[ei]ps?/([a-z]+-)?\d{3,}[-_])  # Numbered proposals, as in `nep/0001-npy.rst`.
    )(?!.*\.py$)(?<!\.py)""",
    re.I | re.X,
)


def is_history(file: str) -> bool:
    """Whether a file is release notes, an upgrade guide, a proposal or a post, which show the code of their time."""
    return bool(_HISTORY.search(file))


def is_dated(file: str) -> bool:
    """Whether a file is a proposal or a post. Unlike release notes, those show whole programs."""
    return bool((match := _HISTORY.search(file)) and match["dated"])


class Reports:
    """The problems and the notes. A reference without a position gives neither."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def broken(self, origin: Origin, message: str) -> None:
        """A reference that certainly leads nowhere."""
        if origin.position and not is_history(origin.position.file):
            self.found.append(Diagnostic.of(origin.position, Cause.BROKEN_LINK, message))

    def undefined_member(self, origin: Origin, name: str, message: str) -> None:
        """A reference to a member that a class could only get at run time."""
        if origin.position and not is_history(origin.position.file):
            self.found.append(Diagnostic.of(origin.position, Cause.UNDEFINED_MEMBER, message, name=name))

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
