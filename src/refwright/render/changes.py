"""Writes a comparison for the terminal, for a comment on a pull request, and as JSON."""

from collections.abc import Callable, Iterator
from typing import Any

from refwright.model.changes import Change, Comparison
from refwright.model.coverage import Tally
from refwright.render.findings import json_document
from refwright.render.markdown import code_span, escaped
from refwright.render.terminal import printable

FORMAT = 1
MAX_COMMENT = 60_000
"""Bytes. GitHub takes a comment of 65,536 characters, and a workflow may want to add a line of its own."""
_LONGEST_ITEM = 1500
_FOLDED_FROM = 15
_BARE = ", neither described nor on a page"
_SECTIONS: tuple[tuple[str, Callable[[Change], bool]], ...] = (
    ("Removed", lambda change: change.change == "removed"),
    ("Moved", lambda change: change.change == "moved"),
    ("Signatures changed", lambda change: change.change == "changed" and bool(change.details)),
    ("Signature changed, docs did not", lambda change: change.docs_stale),
    ("Added", lambda change: change.change == "added"),
    ("Docs changed", lambda change: change.docs_changed),
)


def changes_json(comparison: Comparison) -> str:
    """The document of ``--format json``."""

    def tally(counts: Tally) -> dict[str, Any]:
        return {**counts._asdict(), "percent": counts.share(counts.documented)}

    coverage = {"before": tally(comparison.before), "after": tally(comparison.after)}
    return json_document(
        {
            "format": FORMAT,
            "commit": comparison.commit,
            "changes": comparison.changes,
            "coverage": coverage,
            "not_compared": comparison.not_compared,
        }
    )


def changes_text(comparison: Comparison) -> str:
    """A section for each kind of change, and the summary last."""
    lines = []
    for title, changes in _sections(comparison):
        lines.append(f"{title} ({len(changes):,}):")
        for change in changes:
            marks, details = _about(title, change)
            label = f"{change.name} [{marks}]" if marks else change.name
            lines.append(f"  {_old(change, str)}{label}  {change.file}:{change.line}".replace("\n", " "))
            lines += [f"      {' '.join(words.split())}" for words in details]
        lines.append("")
    return printable("\n".join([*lines, _summary(comparison, comparison.ref), _coverage(comparison), ""]))


def changes_markdown(comparison: Comparison) -> str:
    """The summary first. Each section gets a fair share of the room, and says what it leaves out."""
    head = f"### API and docs\n\n{_summary(comparison, code_span(comparison.ref[:100]))}\n\n{_coverage(comparison)}\n"
    if unread := comparison.not_compared:
        names = ", ".join(code_span(file[-100:]) for file in unread[:3])
        if len(unread) > 3:
            names += f" and {len(unread) - 3:,} more"
        head += f"\n**Not compared**, as one side cannot be read whole: {names}.\n"
    items = {title: [printable(_item(title, change)) for change in changes] for title, changes in _sections(comparison)}
    room, texts = MAX_COMMENT - 3500, {}
    # The shortest sections come first, so that the room which they do not need goes to the others.
    for done, title in enumerate(sorted(items, key=lambda title: sum(map(len, items[title])))):
        share, kept = room // (len(items) - done), []
        for item in items[title]:
            if (size := len(item.encode()) + 1) > share:
                break
            kept.append(item)
            share, room = share - size, room - size
        count = len(items[title])
        if len(kept) < count:
            kept.append(f"- … and {count - len(kept):,} more; `refwright diff` lists them all")
        name, body = f"{title} ({count:,})", "\n".join(kept)
        if count >= _FOLDED_FROM or title.endswith(_BARE):
            texts[title] = f"<details><summary>{name}</summary>\n\n{body}\n\n</details>\n"
        else:
            texts[title] = f"**{name}**\n\n{body}\n"
    return "\n".join([printable(head), *(texts[title] for title in items)])


def _sections(comparison: Comparison) -> Iterator[tuple[str, list[Change]]]:
    """The sections for what is described or on a page, and then the same for all else."""
    for is_bare, suffix in ((False, ""), (True, _BARE)):
        part = [change for change in comparison.changes if change.is_bare == is_bare]
        for title, belongs in _SECTIONS:
            if changes := sorted(filter(belongs, part), key=lambda change: (not change.breaking, not change.published)):
                yield title + suffix, changes


def _about(title: str, change: Change) -> tuple[str, tuple[str, ...]]:
    """A change's marks and its details, in one section."""
    title = title.removesuffix(_BARE)
    if title == "Added":
        example = {"none": "no example", "shown": "example", "runnable": "runnable example"}[change.example]
        return f"described, {example}" if change.described else "not described", ()
    if title in ("Removed", "Moved", "Signatures changed"):
        return "breaking" if change.breaking else "", change.details
    return "", ()


def _old(change: Change, shown: Callable[[str], str]) -> str:
    return f"{shown(change.old_name)} → " if change.old_name else ""


def _item(title: str, change: Change) -> str:
    marks, details = _about(title, change)
    words = " ".join("; ".join(details).split())
    words = words if len(words) <= _LONGEST_ITEM else f"{words[:_LONGEST_ITEM]}…"
    text = "".join(
        code_span(piece) if at % 2 else escaped(piece).replace("@", "@\u200b")
        for at, piece in enumerate(words.split("`"))
    )
    line = f"- {_old(change, code_span)}{code_span(change.name)}"
    if marks:
        line += f" **{marks}**" if marks == "breaking" else f" ({marks})"
    return f"{line}: {text}" if text else line


def _summary(comparison: Comparison, ref: str) -> str:
    if not (count := len(comparison.changes)):
        return f"No change to the public API or its docs since {ref}."
    breaking = sum(change.breaking for change in comparison.changes)
    names = "1 public name" if count == 1 else f"{count:,} public names"
    return f"{names} changed since {ref}; {f'{breaking:,}' if breaking else 'none'} breaking."


def _coverage(comparison: Comparison) -> str:
    before, after = (
        f"{tally.share(tally.documented):.1f}% ({tally.documented:,} of {tally.public:,})"
        for tally in (comparison.before, comparison.after)
    )
    return f"Documented: {after}, as before." if before == after else f"Documented: {before} → {after}."
