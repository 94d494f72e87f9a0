"""Pairs the items of two states by their public names, so that moving a definition to another file is no change."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from refwright.api.differences import Difference, DifferenceKind
from refwright.diff.interfaces import interface_differences
from refwright.diff.item import Item
from refwright.diff.sides import Side
from refwright.diff.signatures import differences, signature_text
from refwright.model.changes import Change

_KEEPS_DOCS_TRUE: set[DifferenceKind] = {"base", "deprecation", "lenience", "qualifier", "type"}
"""The kinds of difference that a description seldom mentions. Any other kind makes an unchanged one stale."""


def compare(old: Side | None, new: Side) -> list[Change]:
    """The changes by name, those of bare internals last. Without an old side, everything is added."""
    if old:
        changes = Pairing(old, new).changes()
    else:
        changes = _outermost([_change("added", item, new) for item in new.items if item.kind != "module"])
    return sorted(changes, key=lambda change: (change.is_bare, change.language, change.name, change.change))


class Pairing:
    """Finds what became of each item of one state in another."""

    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new
        self._pairs: dict[tuple[Item, Item], bool] = {}
        """For each old item and its new counterpart, whether it has moved, so that the old name is gone."""
        self._moves: dict[str, str] = {}
        """The new name of each item that has moved, by its old name."""
        self.differences: dict[str, list[Difference]] = {}
        """Those behind the details of each change, by its name, once :meth:`changes` has been called."""

    def changes(self) -> list[Change]:
        """The changes, in no order."""
        old, new = self._old, self._new
        unsure = old.unread | new.unread
        added: dict[tuple[str, str, str], list[Item]] = {}
        for item in new.items:
            if item.position.file in unsure:
                continue
            found = next(filter(None, (old.counterpart(item, name) for name in item.names)), None)
            if found and (found.is_public or found.lacks_only_doc or found.position.file != item.position.file):
                self._pairs.setdefault((found, item), False)
            elif item.kind != "module" and (found is not None or not any(map(old.may_have, item.names))):
                added.setdefault((item.language, item.kind, _split(item.name)[1]), []).append(item)
        removed: list[Change] = []
        # A class comes before its members, which follow it if it moves.
        for item in sorted(old.items, key=lambda item: len(item.name)):
            if item.kind == "module" or item.position.file in unsure:
                continue
            if self._follow(item, added):
                removed += self._lost_names(item)
            else:
                removed.append(self._removed(item, item.name))
        paired = {item for _, item in self._pairs}
        fresh = [_change("added", item, new) for items in added.values() for item in items if item not in paired]
        changed = (self._changed(before, after, is_moved=is_moved) for (before, after), is_moved in self._pairs.items())
        return [*_outermost(removed), *_outermost(fresh), *filter(None, changed)]

    def _follow(self, item: Item, added: dict[tuple[str, str, str], list[Item]]) -> bool:
        """Pairs an old item with its counterpart on the new side. Returns False if it was removed."""
        new = self._new
        owner, last = _split(item.name)
        name = self._moves[owner] + item.name.removeprefix(owner) if owner in self._moves else item.name
        if found := new.counterpart(item, name):
            is_wrapped = found.kind == "attribute" and item.kind in ("function", "class")
            is_offered = found.is_public or found.lacks_only_doc or is_wrapped
            is_imported = item.language == "python" and found.position.file != item.position.file
            if not (is_offered or is_imported):
                return False
            self._pairs[item, found] = False
            return True
        if item.language == "python" and new.may_have(name, item.home):
            return True
        is_member = (parent := self._old.find(item.language, owner)) is not None and parent.kind == "class"
        by_alias = (new.find(item.language, alias) for alias in item.names[1:])
        others = [other for other in by_alias if other and other.is_public]
        alike = [
            candidate
            for candidate in added.get((item.language, item.kind, last), ())
            if (candidate.doc and candidate.doc == item.doc)
            or not differences(item.signatures, candidate.signatures, is_typed=False)
        ]
        if is_member or not (others or len(alike) == 1):
            return False
        found = (others or alike)[0]
        self._pairs[item, found] = True
        self._moves[item.name] = found.name
        return True

    def _lost_names(self, item: Item) -> Iterator[Change]:
        """The aliases and re-exports that are gone. The defining path does not count if there is a better name."""
        owner = self._old.find(item.language, _split(item.name)[0])
        if not owner or owner.kind != "module":
            return
        for name in item.names[1:]:
            if name != item.home and not self._new.find(item.language, name) and not self._new.may_have(name):
                yield self._removed(item, name)

    def _removed(self, item: Item, name: str) -> Change:
        change = _change("removed", item, self._old, breaking=self._new.find(item.language, name) is None)
        bases = self._new.unread_bases(name) if change.breaking and item.language == "python" else []
        return replace(change, name=name, details=tuple(f"unless it is inherited from `{base}`" for base in bases[:1]))

    def _changed(self, old: Item, new: Item, *, is_moved: bool) -> Change | None:
        found = list(interface_differences(old, new))
        docs_changed = old.doc != new.doc and (new.is_public or new.kind != "attribute")
        if not (found or docs_changed or is_moved):
            return None
        needs_new_docs = any(difference.kind not in _KEEPS_DOCS_TRUE for difference in found)
        is_breaking = is_moved or any(difference.is_breaking for difference in found)
        change = _change("moved" if is_moved else "changed", new, self._new, breaking=is_breaking)
        # When an override is removed, report the change under its name, not under that of the inherited member.
        is_inherited = not is_moved and self._old.find(new.language, new.name) not in (None, old)
        name = old.name if is_inherited and self._new.find(old.language, old.name) is new else new.name
        self.differences[name] = found
        return replace(
            change,
            name=name,
            old_name=old.name if is_moved else None,
            details=tuple(difference.message for difference in found),
            old_signatures=tuple(map(signature_text, old.signatures)),
            docs_changed=docs_changed,
            docs_stale=needs_new_docs and bool(new.doc) and not docs_changed,
        )


def _change(
    word: Literal["added", "removed", "moved", "changed"], item: Item, side: Side, *, breaking: bool = False
) -> Change:
    covered = side.covered.get(item.name)
    return Change(
        change=word,
        name=item.name,
        language=item.language,
        kind=item.kind,
        file=item.position.file,
        line=item.position.line,
        breaking=breaking,
        signatures=tuple(map(signature_text, item.signatures)),
        described=covered.described if covered else bool(item.doc),
        example=covered.example if covered else "none",
        published=covered.published if covered else item.is_published,
    )


def _outermost(changes: list[Change]) -> list[Change]:
    """Drops the changes to members whose class is in the list too."""
    names = {(change.language, change.name) for change in changes if change.kind in ("class", "enum", "union")}
    return [change for change in changes if (change.language, _split(change.name)[0]) not in names]


def _split(name: str) -> tuple[str, str]:
    owner, _, last = name.rpartition("::" if "::" in name else ".")
    return owner, last
