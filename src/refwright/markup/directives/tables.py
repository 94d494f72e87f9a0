"""Directives that make tables and term lists."""

import csv

from msgspec.structs import replace

from refwright.markup.directives.parts import Parts, whole_number
from refwright.markup.lines import Lines, block_end, dedented, split_lines, tail, trimmed
from refwright.markup.reader import Reader
from refwright.model.nodes import of_kind
from refwright.model.tree import Cell, Directive, Item, Line, List, Nodes, Row, Table


def table(reader: Reader, parts: Parts) -> Nodes:
    """``table``, which gives a caption to the one in its body."""
    caption = reader.inline(parts.arguments)
    return tuple(
        replace(node, caption=caption) if isinstance(node, Table) else node for node in reader.blocks(parts.body)
    )


def list_table(reader: Reader, parts: Parts) -> Nodes:
    """``list-table``."""
    blocks = reader.blocks(parts.body)
    rows = [_items(row) for row in _items(blocks)]
    if not rows or not all(rows):
        reader.report(parts.at, "'list-table' needs a bullet list in which each item is a bullet list")
        return blocks
    return (_table(reader, parts, rows, whole_number(parts.options.get("header-rows"))),)


def csv_table(reader: Reader, parts: Parts) -> Nodes:
    """``csv-table``. One that names a file is left for the page, which reads it and calls :func:`from_csv`."""
    if "file" in parts.options:
        return (Directive("csv-table", parts.argument, parts.options, at=parts.at),)
    if "url" in parts.options:
        return (Directive("raw", options=parts.options, at=parts.at),)  # As for `raw`, nothing is fetched.
    return from_csv(reader, parts)


def from_csv(reader: Reader, parts: Parts) -> Nodes:
    """The table for the comma-separated lines in a directive's body."""
    written = parts.options.get("delim", ",")
    delimiter = {"tab": "\t", "space": " "}.get(written, written)
    try:
        header = _csv_rows(
            reader, parts.option_lines("header"), delimiter if delimiter in parts.options.get("header", "") else ","
        )
        rows = header + _csv_rows(reader, parts.body, delimiter)
    except (csv.Error, TypeError, ValueError) as error:
        reader.report(parts.at, f"'csv-table' cannot be read: {error}")
        return reader.blocks(parts.body)
    return (_table(reader, parts, rows, len(header) + whole_number(parts.options.get("header-rows"))),)


def glossary(reader: Reader, parts: Parts) -> Nodes:
    """``glossary``. Several terms may share a definition."""
    items = []
    index = 0
    while index < len(parts.body):
        term = parts.body[index]
        end = block_end(parts.body, index + 1)
        if not term.text.startswith(".. "):
            name = Line(term.text.partition(" : ")[0], term.at)
            items.append(Item(reader.blocks(dedented(trimmed(parts.body[index + 1 : end]))), reader.inline([name])))
        index = end
    return (Directive("glossary", children=(List("definition", tuple(items)),), at=parts.at),)


def _items(blocks: Nodes) -> list[Nodes]:
    lists = of_kind(List, blocks)
    return [item.children for bullets in lists for item in of_kind(Item, bullets.children)]


def _csv_rows(reader: Reader, lines: Lines, delimiter: str) -> list[list[Nodes]]:
    """The ``csv`` module gives a record's lines but no columns, so a cell's start is looked for within its line."""
    rows: list[list[Nodes]] = []
    records = csv.reader([line.text + "\n" for line in lines], delimiter=delimiter, skipinitialspace=True)
    number = 0
    for record in records:
        cells, column = [], 0
        for value in record:
            first, *rest = split_lines(value)
            column = max(lines[number].text.find(first.text, column), column)
            placed = [Line(first.text, lines[number].at + column)]
            placed += (
                Line(piece.text, line.at)
                for piece, line in zip(rest, lines[number + 1 : number + 1 + len(rest)], strict=False)
            )
            if rest:
                number, column = min(number + len(rest), len(lines) - 1), 0
            placed = trimmed(placed)
            cells.append(reader.blocks([tail(placed[0], 0), *placed[1:]]) if placed else ())
        if cells:
            rows.append(cells)
        number = records.line_num
    return rows


def _table(reader: Reader, parts: Parts, rows: list[list[Nodes]], header_rows: int) -> Table:
    stubs = whole_number(parts.options.get("stub-columns"))
    return Table(
        tuple(
            Row(tuple(Cell(cell, row < header_rows or column < stubs) for column, cell in enumerate(cells)))
            for row, cells in enumerate(rows)
        ),
        reader.inline(parts.arguments),
    )
