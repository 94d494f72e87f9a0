"""Picks plain paragraphs and directives out of a block, so that docutils only sees what needs its state machine.

Either one, at the margin and after a blank line, ends whatever came before it.
"""

import re
from collections.abc import Iterator
from typing import Literal

from refwright.markup.lines import Lines, block_end

# A line that cannot start or continue anything but a paragraph.
_PROSE = re.compile(r"(?!\w+[.)](\s|$))(?:[^\W_]|``\w|:[\w:]+:`).*(?<!::)$")
_SIMPLE_TABLE = re.compile(r"=+( +=+)+$")
DIRECTIVE = re.compile(r"\.\. +([^\W_]+(?:[-_+:.][^\W_]+)*) ?::(?: +|$)")


def pieces(lines: Lines) -> Iterator[tuple[Literal["paragraph", "directive", "other"], Lines]]:
    """The lines in order, in runs of one kind. They must start and end with one that is not blank."""
    taken = index = 0
    is_literal_due = False
    while index < len(lines):
        is_directive = not is_literal_due and DIRECTIVE.match(lines[index].text)
        blanks = (number for number in range(index, len(lines)) if not lines[number].text)
        end = block_end(lines, index + 1) if is_directive else next(blanks, len(lines))
        chunk = lines[index:end]
        kind: Literal["paragraph", "directive", "other"] = "other"
        if is_directive:
            kind = "directive"
        elif not is_literal_due and all(_PROSE.match(line.text) for line in chunk):
            kind = "paragraph"
        elif any(_SIMPLE_TABLE.match(line.text) for line in chunk):
            break  # Its rows may look like paragraphs.
        if kind != "other":
            if taken < index:
                yield "other", lines[taken:index]
            yield kind, lines[index:end]
        is_literal_due = kind == "other" and chunk[-1].text.endswith("::") and chunk[-1].text[0] != " "
        index = next((number for number in range(end, len(lines)) if lines[number].text), len(lines))
        taken = taken if kind == "other" else index
    if taken < len(lines):
        yield "other", lines[taken:]
