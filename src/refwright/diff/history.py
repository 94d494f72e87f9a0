"""Follows each public name from release to release, and keeps what happened to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from refwright.api.differences import Difference, DifferenceKind
from refwright.diff.compare import Pairing
from refwright.diff.sides import Side
from refwright.model.changes import Change
from refwright.model.versions import VersionNote

_OF_THE_SIGNATURE: set[DifferenceKind] = {"kind", "lenience", "overload", "parameter", "trait", "version"}
"""What a caller notices. Projects restyle their annotations wholesale, which would put a note on every entry."""


@dataclass(frozen=True)
class History:
    """One version's API, with all that the releases up to it did to each name."""

    side: Side
    notes: dict[str, tuple[VersionNote, ...]] = field(default_factory=dict)
    """The oldest first. An object's notes are under each of its names, and under that of its definition."""
    changes: list[Change] | None = None
    """What this version did to the interfaces. None if there is no release before it."""

    def followed_by(self, side: Side, number: str, after: str) -> "History":
        """The history of the next version. ``number`` and ``after`` go into its notes."""
        pairing = Pairing(self.side, side)
        changes, fresh = [], {}
        for change in sorted(pairing.changes(), key=lambda change: change.name):
            found = pairing.differences.get(change.name, []) if change.change in ("changed", "moved") else []
            if change.change == "changed" or found:
                found = [difference for difference in found if _is_worth_telling(difference)]
                change = replace(change, details=tuple(difference.message for difference in found))
            if change.change != "changed" or found:
                changes.append(change)
            if change.change != "removed":
                fresh[change.name] = (change, tuple(_notes(change, found, number, after)))
        notes: dict[str, tuple[VersionNote, ...]] = {}
        for item in side.items:
            names = list(filter(None, (*item.names, item.home)))
            own, new = fresh.get(item.name, (None, ()))
            known_as = [own.old_name] if own and own.old_name else names
            earlier = next((self.notes[name] for name in known_as if name in self.notes), ())
            if kept := new if own and own.change == "added" else earlier + new:
                still_true = tuple(note for note in kept if note.kind != "deprecated" or item.is_deprecated)
                notes |= dict.fromkeys(names, still_true)
        return History(side, notes, changes)


def _is_worth_telling(difference: Difference) -> bool:
    return difference.kind in _OF_THE_SIGNATURE or difference.kind == "deprecation" or difference.is_breaking


def _notes(change: Change, found: list[Difference], number: str, after: str) -> Iterator[VersionNote]:
    if change.change == "added":
        yield VersionNote("versionadded", number, after)
    details = [difference.message for difference in found if difference.kind != "deprecation"]
    if change.old_name:
        details.insert(0, f"moved from `{change.old_name}`")
    if details:
        yield VersionNote("versionchanged", number, after, tuple(details))
    if any(difference.kind == "deprecation" for difference in found):
        yield VersionNote("deprecated", number, after)
