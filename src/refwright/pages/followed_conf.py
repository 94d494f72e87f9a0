"""The ``conf.py`` whose hooks the pages call."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from refwright.source.recording import record, unrecorded

if TYPE_CHECKING:
    from refwright.evaluate.scripts.sphinx import Conf


class FollowedConf:
    """Functions cannot be cached, so a build that has the settings from the cache follows the file when a page asks.

    Args:
        follow: Follows the file the first time that it is called, and gives the same result after that.
        stamp: A hash of all that following it reads, which may be thousands of files. A page depends on just this.
    """

    def __init__(self, follow: "Callable[[], Conf]", stamp: str) -> None:
        self.stamp = stamp
        self._follow = follow

    def get(self) -> "Conf":
        """The file as Sphinx has it when it starts to read pages."""
        record("conf", "stamp", "whole")
        return unrecorded(self._follow)
