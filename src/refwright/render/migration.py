"""The result of ``migrate``, as text and as JSON."""

import json
from collections.abc import Iterator
from itertools import groupby

from refwright.model.migration import BrokenAddress, Migration
from refwright.source.losses import Loss


def losses_text(losses: list[Loss]) -> str:
    """Every loss under its kind and remedy, with all the places of each name."""
    lines: list[str] = []
    by_remedy = sorted(losses, key=lambda loss: (loss.kind, loss.remedy))
    for (kind, remedy), group in groupby(by_remedy, key=lambda loss: (loss.kind, loss.remedy)):
        alike = list(group)
        lines += [f"{kind} ({len(alike):,}): {remedy}", *_by_name(alike), ""]
    return "\n".join(lines)


def broken_text(broken: list[BrokenAddress]) -> str:
    """The pages that would be gone, and then the anchors that would be gone from pages that stay."""
    gone = {address.address for address in broken if not address.name}
    pages = [address for address in broken if not address.name]
    anchors = [address for address in broken if address.name and address.address.partition("#")[0] not in gone]
    lines = []
    for title, addresses in (("Pages", pages), ("Anchors", anchors)):
        if addresses:
            lines += [f"{title} that would break ({len(addresses):,}):", *map(_address_line, addresses), ""]
    return "\n".join(lines)


def migration_json(migration: Migration) -> str:
    """The whole result, for programs."""
    losses = [
        {
            "kind": str(loss.kind),
            "name": loss.name,
            "file": loss.place.file,
            "line": loss.place.line,
            "column": loss.place.column,
            "message": loss.message,
            "remedy": loss.remedy,
        }
        for loss in migration.losses
    ]
    broken = migration.broken
    document = {
        "format": 1,
        "packages": migration.packages,
        "packages_passed_over": migration.passed_over,
        "docs": migration.doc_sets,
        "losses": losses,
        "broken_addresses": None if broken is None else [address._asdict() for address in broken],
        "suggested_settings": migration.suggestions.settings,
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _by_name(losses: list[Loss]) -> Iterator[str]:
    for _, group in groupby(losses, key=lambda loss: loss.name):
        first, *others = group
        yield f"  {first.place}: {first.message}"
        for file, in_file in groupby(others, key=lambda loss: loss.place.file):
            lines = dict.fromkeys(str(loss.place.line) for loss in in_file)
            yield f"    also {file}:{', '.join(lines)}"


def _address_line(address: BrokenAddress) -> str:
    return f"  {address.address} (now at {address.now_at})" if address.now_at else f"  {address.address}"
