"""Chooses the tags and branches that a site is built from, and puts them in order."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from refwright.source.diagnostics import UsageError
from refwright.source.git import git_output
from refwright.source.lazy_regex import lazy_regex

_NUMBERED = lazy_regex(r"(?P<series>(?:\D+[-_/@])?)[vVr]?(?P<number>\d.*)")
_UNSHALLOW = "run `git fetch --tags --unshallow`, or check out with `fetch-depth: 0`"


class GitRef(NamedTuple):
    """A tag or a branch."""

    name: str
    """Without the remote's."""
    full_name: str
    version: Version | None = None
    """What the name of a tag says."""
    series: str = ""
    """What stands before the version, as ``jaxlib-`` does. It tells apart the packages of one repository."""

    @property
    def number(self) -> str:
        """The version as the docs give it. A post-release has the API of its release, and goes by that number."""
        if self.version is None:
            return ""
        return self.version.base_version if self.is_release else str(self.version)

    @property
    def is_release(self) -> bool:
        """Whether it is the tag of a final release."""
        return self.version is not None and not self.version.is_prerelease


class Refs:
    """All the tags and branches of a clone.

    Raises:
        UsageError: If there is no git or no clone.
    """

    def __init__(self, root: Path) -> None:
        try:
            shallow = git_output(root, "rev-parse", "--is-shallow-repository").strip()
        except OSError as error:
            raise UsageError("building versions needs git, which is not on the PATH; install it") from error
        if not shallow:
            raise UsageError(
                f"versions are built from git's tags, and git finds no clone that it may read at {root.resolve()}; "
                "run this in a clone, or pass --versions '' for the working tree alone"
            )
        self._is_shallow = shallow == "true"
        self._refs: dict[str, GitRef] = {}
        # A tag wins over a branch of the same name, and a local branch over the remote's.
        for prefix in ("refs/tags/", "refs/heads/", "refs/remotes/origin/"):
            for full_name in git_output(root, "for-each-ref", "--format=%(refname)", prefix).splitlines():
                if (name := full_name.removeprefix(prefix)) != "HEAD":
                    ref = _tag(name, full_name) if prefix == "refs/tags/" else GitRef(name, full_name)
                    self._refs.setdefault(name, ref)

    def matching(self, patterns: Sequence[str]) -> list[GitRef]:
        """Those that fit any pattern: the numbered tags from the oldest on, and then the others by name.

        Raises:
            UsageError: For a pattern that fits nothing.
        """
        found: set[GitRef] = set()
        for pattern in patterns:
            fitting = [ref for name, ref in self._refs.items() if fnmatchcase(name, pattern.removeprefix("origin/"))]
            if not fitting:
                advice = "`git tag` lists those that are here, and `git fetch --tags` gets the others"
                if self._is_shallow:
                    advice = f"this clone is shallow: {_UNSHALLOW}"
                elif any(fnmatchcase(name, f"v{pattern}") for name in self._refs):
                    advice = f"did you mean 'v{pattern}'?"
                raise UsageError(f"no tag or branch fits '{pattern}'; {advice}")
            found.update(fitting)
        return sorted(found, key=lambda ref: (ref.version is None, ref.version or Version("0"), ref.name))

    def doubt(self, patterns: Sequence[str]) -> str:
        """Why a pattern may fit fewer tags here than the project has. Empty if there is no reason to think so."""
        if self._is_shallow and any(re.search(r"[*?\[]", pattern) for pattern in patterns):
            return f"this clone is shallow, so tags may be missing; to be sure, {_UNSHALLOW}"
        return ""

    def has_release_between(self, older: GitRef, newer: GitRef | None) -> bool:
        """Whether a release of the same series came after one, and before any other. A post-release does not count."""

        def number(ref: GitRef) -> Version:
            return Version(ref.version.base_version if ref.version else "0")

        numbers = (number(ref) for ref in self._refs.values() if ref.is_release and ref.series == older.series)
        return any(number(older) < other and (newer is None or other < number(newer)) for other in numbers)


def _tag(name: str, full_name: str) -> GitRef:
    if not (match := _NUMBERED.fullmatch(name)):
        return GitRef(name, full_name)
    try:
        return GitRef(name, full_name, Version(match["number"]), match["series"])
    except InvalidVersion:
        return GitRef(name, full_name)
