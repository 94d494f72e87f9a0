"""Writes coverage as a table for the terminal, as Markdown, as JSON, and as a page of the site."""

from collections.abc import Iterator, Sequence

from refwright.model.coverage import Covered, Tally, by_module
from refwright.model.nodes import with_commas
from refwright.model.tree import (
    Box,
    Cell,
    Heading,
    InlineCode,
    Meter,
    Node,
    Nodes,
    Origin,
    Paragraph,
    Ref,
    RefRole,
    Row,
    Table,
)
from refwright.render.findings import json_document
from refwright.render.markdown import code_span, table_row
from refwright.render.terminal import printable

FORMAT = 1
_COLUMNS = ("Module", "Public", "Described", "Published", "Example", "Runnable", "Documented")
_GAPS = (("Not described", "described"), ("On no page", "published"))


def coverage_json(symbols: Sequence[Covered]) -> str:
    """The document of ``--format json``."""
    total = Tally.of(symbols)
    summary = {**total._asdict(), "percent": total.share(total.documented)}
    return json_document({"format": FORMAT, "total": summary, "symbols": symbols})


def coverage_text(symbols: Sequence[Covered]) -> str:
    """The missing names, and then the table. It comes last so that it stays in view in a terminal."""
    lines = []
    for title, field in _GAPS:
        if missing := [symbol for symbol in symbols if not getattr(symbol, field)]:
            lines += [
                f"{title} ({len(missing):,}):",
                *(f"  {symbol.name}  {symbol.file}:{symbol.line}" for symbol in missing),
                "",
            ]
    rows = [_COLUMNS, *((name, *_figures(tally)) for name, tally in _tallies(symbols))]
    widths = [max(len(row[column]) for row in rows) for column in range(len(_COLUMNS))]
    lines += ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    return printable("\n".join(lines) + "\n")


def coverage_markdown(symbols: Sequence[Covered]) -> str:
    """The table, and the missing names in folded lists."""
    rows = [_COLUMNS, ("---", *["---:"] * (len(_COLUMNS) - 1))]
    rows += [
        (code_span(name) if name != "Total" else "**Total**", *_figures(tally)) for name, tally in _tallies(symbols)
    ]
    parts = ["\n".join(map(table_row, rows))]
    for title, field in _GAPS:
        if missing := [f"- {code_span(symbol.name)}" for symbol in symbols if not getattr(symbol, field)]:
            parts += [f"<details><summary>{title} ({len(missing):,})</summary>", "\n".join(missing), "</details>"]
    return printable("\n\n".join(parts) + "\n")


def coverage_nodes(symbols: Sequence[Covered]) -> Nodes:
    """The content of the site's page."""
    rows = [
        Row(
            tuple(Cell((title,), header=True, align="right" if 0 < at < 6 else "") for at, title in enumerate(_COLUMNS))
        )
    ]
    for name, tally in _tallies(symbols):
        *counts, share = _figures(tally)
        label = Cell((InlineCode(name),)) if name != "Total" else Cell((name,), header=True)
        bar = Cell((Meter(tally.share(tally.documented)), f"\xa0{share}"))
        rows.append(Row((label, *(Cell((count,), align="right") for count in counts), bar)))
    lead = Paragraph(("An object counts as documented if it has a description and its entry is on a page.",))
    return (Heading(("Coverage",), level=1), lead, Table((rows[0], rows[-1], *rows[1:-1])), *_missing(symbols))


def _missing(symbols: Sequence[Covered]) -> Iterator[Node]:
    for title, field in _GAPS:
        modules = by_module(symbol for symbol in symbols if not getattr(symbol, field))
        if modules:
            yield Heading((title,), level=2, anchor=f"not-{field}")
        for module, missing in modules.items():
            links = map(_link, missing)
            yield Box("dropdown", (Paragraph(with_commas(links)),), (InlineCode(module), f" ({len(missing):,})"))


def _link(symbol: Covered) -> Ref:
    role = RefRole.OBJECT
    if symbol.kind == "operator":
        role = RefRole.OPERATOR
    elif "::" in symbol.name + symbol.module:
        role = RefRole.CPP_SYMBOL
    return Ref(role, symbol.name, (InlineCode(symbol.name.removeprefix(f"{symbol.module}.")),), origin=Origin())


def _tallies(symbols: Sequence[Covered]) -> list[tuple[str, Tally]]:
    return [*((name, Tally.of(members)) for name, members in by_module(symbols).items()), ("Total", Tally.of(symbols))]


def _figures(tally: Tally) -> tuple[str, ...]:
    counts = (tally.public, tally.described, tally.published, tally.shown, tally.runnable)
    return (*(f"{count:,}" for count in counts), f"{tally.share(tally.documented):.1f}%")
