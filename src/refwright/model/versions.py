"""The versions of a site, and what their history says of each object."""

from typing import Literal

from msgspec import Struct

DEV = "dev"
STABLE = "stable"
Standing = Literal["stable", "old", "unreleased", "other"]


class SiteVersion(Struct, frozen=True):
    """One version, as its own pages know it."""

    folder: str
    """The name of its tag or branch, or ``dev``."""
    number: str = ""
    """As in ``0.5.1``. Empty for what is no release."""
    standing: Standing = "other"
    """How it relates to the stable version. It is ``other`` if there is none, or for a branch."""

    @property
    def preferred_folder(self) -> str:
        """Where links to it lead. The stable version is in two folders."""
        return STABLE if self.standing == "stable" else self.folder


class VersionNote(Struct, frozen=True):
    """One thing that a release did to an object."""

    kind: Literal["versionadded", "versionchanged", "deprecated"]
    number: str
    """The first version that was seen to have it. Empty for the working tree."""
    after: str = ""
    """The last version that was seen without it, if releases that were not built lie between the two."""
    details: tuple[str, ...] = ()
    """In words, with code in backticks."""


class VersionTally(Struct, frozen=True):
    """What the build of one tag or branch came to."""

    name: str
    pages: int
    objects: int
    problems: int
    losses: int
