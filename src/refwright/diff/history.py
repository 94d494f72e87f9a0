"""Follows each public name from release to release, and keeps what happened to it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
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
    changes: list[Change] = field(default_factory=list)
    """What this version did to the interfaces."""

    def followed_by(self, side: Side, number: str, after: str) -> "History":
        """The history of the next version. ``number`` and ``after`` go into its notes."""
        pairing = Pairing(self.side, side)
        changes = _with_moves(sorted(_of_interfaces(pairing), key=lambda change: change.name), pairing.differences)
        by_name = {change.name: change for change in changes if change.change != "removed"}
        notes: dict[str, tuple[VersionNote, ...]] = {}
        for item in side.items:
            names = list(filter(None, (*item.names, item.home)))
            change = by_name.get(item.name)
            known_as = [change.old_name] if change and change.old_name else names
            own = next((self.notes[name] for name in known_as if name in self.notes), ())
            if change and change.change == "added":
                own = (VersionNote("versionadded", number, after),)
            elif change:
                own += tuple(self._notes(change, pairing.differences.get(change.name, []), number, after))
            if still_true := tuple(note for note in own if note.kind != "deprecated" or item.is_deprecated):
                notes |= dict.fromkeys(names, still_true)
        return History(side, notes, changes)

    def _notes(self, change: Change, found: list[Difference], number: str, after: str) -> Iterator[VersionNote]:
        details = [one.message for one in found if _is_worth_telling(one) and one.kind not in ("base", "deprecation")]
        # If this name worked before, only a shorter one is gone, and the entry's reader loses nothing.
        if change.old_name and not self.side.find(change.language, change.name):
            details.insert(0, f"moved from `{change.old_name}`")
        if details:
            yield VersionNote("versionchanged", number, after, tuple(details))
        if any(difference.kind == "deprecation" for difference in found):
            yield VersionNote("deprecated", number, after)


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
