"""Follows each public name from release to release, and keeps what happened to it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from refwright.api.differences import Difference, DifferenceKind
from refwright.diff.compare import Pairing
from refwright.diff.sides import Side
from refwright.model.changes import Change
from refwright.model.versions import VersionNote

_OF_THE_SIGNATURE: set[DifferenceKind] = {"kind", "lenience", "overload", "parameter", "trait", "version"}
"""What a caller notices. Projects restyle their annotations wholesale, which would put a note on every entry."""


class _Lineage(NamedTuple):
    """One object of a version."""

    names: list[str]
    """Its public names, and that of its definition."""
    known_as: list[str]
    """The names under which the release before may have notes on it."""
    notes: tuple[VersionNote, ...]
    """What this version did to it."""
    is_deprecated: bool


class Step(NamedTuple):
    """What one version did to the release before it. It is plain data, so steps can be found in any order."""

    since: str
    """That release's number."""
    changes: list[Change]
    lineages: list[_Lineage]


class History(NamedTuple):
    """All that the releases up to one version did to its objects."""

    since: str
    changes: list[Change]
    """Those of the last step."""
    notes: dict[str, tuple[VersionNote, ...]]
    """The oldest first. An object's notes are under each of its names."""

    @classmethod
    def after(cls, before: "History | None", step: Step) -> "History":
        """The history that is one step longer."""
        known = before.notes if before else {}
        notes: dict[str, tuple[VersionNote, ...]] = {}
        for lineage in step.lineages:
            own = next((known[name] for name in lineage.known_as if name in known), ()) + lineage.notes
            if still_true := tuple(note for note in own if note.kind != "deprecated" or lineage.is_deprecated):
                notes |= dict.fromkeys(lineage.names, still_true)
        return cls(step.since, step.changes, notes)


def step_between(old: Side, new: Side, *, number: str, since: str, has_gap: bool) -> Step:
    """Compares a version with the release before it.

    Args:
        old: That release.
        new: The version.
        number: The version's. Empty for the working tree.
        since: The release's number.
        has_gap: Whether releases that are not built lie between the two.
    """
    pairing = Pairing(old, new)
    changes = _with_moves(sorted(_of_interfaces(pairing), key=lambda change: change.name), pairing.differences)
    by_name = {change.name: change for change in changes if change.change != "removed"}
    added = VersionNote("versionadded", number, after=since if has_gap else "")
    lineages = []
    for item in new.items:
        names = list(filter(None, (*item.names, item.home)))
        change = by_name.get(item.name)
        if change is None:
            lineages.append(_Lineage(names, names, (), item.is_deprecated))
        elif change.change == "added":
            lineages.append(_Lineage(names, [], (added,), item.is_deprecated))
        else:
            notes = tuple(_notes(old, change, pairing.differences.get(change.name, []), added))
            lineages.append(_Lineage(names, [change.old_name] if change.old_name else names, notes, item.is_deprecated))
    return Step(since, changes, lineages)


def _notes(old: Side, change: Change, found: list[Difference], dated: VersionNote) -> Iterator[VersionNote]:
    """The notes for a change, with the versions of ``dated``."""
    details = [one.message for one in found if _is_worth_telling(one) and one.kind not in ("base", "deprecation")]
    # If this name worked before, only a shorter one is gone, and the entry's reader loses nothing.
    if change.old_name and not old.find(change.language, change.name):
        details.insert(0, f"moved from `{change.old_name}`")
    if details:
        yield replace(dated, kind="versionchanged", details=tuple(details))
    if any(difference.kind == "deprecation" for difference in found):
        yield replace(dated, kind="deprecated")


def _of_interfaces(pairing: Pairing) -> Iterator[Change]:
    """The changes, without what only the docs or the annotations say."""
    for change in pairing.changes():
        if change.change in ("added", "removed"):
            yield change
            continue
        details = tuple(found.message for found in pairing.differences.get(change.name, ()) if _is_worth_telling(found))
        if details or change.change == "moved":
            yield replace(change, details=details)


def _is_worth_telling(difference: Difference) -> bool:
    return difference.kind in _OF_THE_SIGNATURE or difference.kind == "deprecation" or difference.is_breaking


def _with_moves(changes: list[Change], differences: Mapping[str, list[Difference]]) -> list[Change]:
    """Takes a new function or class for the one of the same name that was deprecated or replaced elsewhere.

    A library seldom just moves a definition. It leaves one behind that warns and calls the new one.
    """
    left: dict[str, list[str]] = defaultdict(list)
    for change in changes:
        kinds = {difference.kind for difference in differences.get(change.name, ())}
        if change.change == "changed" and change.kind not in ("method", "property") and kinds & {"deprecation", "kind"}:
            left[change.name.rpartition(".")[2]].append(change.name)

    def moved(change: Change) -> Change:
        old_names = left.get(change.name.rpartition(".")[2], [])
        if change.change == "added" and change.kind in ("function", "class") and len(old_names) == 1:
            return replace(change, change="moved", old_name=old_names[0])
        return change

    return list(map(moved, changes))
