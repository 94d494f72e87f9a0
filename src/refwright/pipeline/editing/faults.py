"""What a verification of the edited project gives."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from refwright.pipeline.project import Project
from refwright.source.edits import Change


class Fault(NamedTuple):
    """Something that is wrong in the edited project."""

    reason: str
    suspects: Collection[Change]
    """The changes that may have caused it. If there are none, any may have."""


Verify = Callable[[Project, Sequence[Change]], Iterable[Fault]]
"""Is given the project as it would be after some changes, and those changes."""
