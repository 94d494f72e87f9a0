"""Finds a section's header that is one letter away from a known one, and so starts no section."""

from refwright.markup.docstring.headers import HEADERS
from refwright.markup.lines import Lines
from refwright.markup.reader import Reader
from refwright.source.diagnostics import is_one_slip
from refwright.source.lazy_regex import lazy_regex

_WORD = lazy_regex(r"`?[A-Z][a-z]{3,10}(?=:?$)")
_MEANT = ("Args", "Arguments", "Attributes", "Example", "Examples", "Parameters", "Raises", "Returns", "Yields")
_REAL_WORDS = {"Arcs", "Arms", "Arts", "Raised", "Raiser", "Attributed", "Reruns"}


def report_misspelt_header(reader: Reader, lines: Lines, index: int) -> None:
    """Looks at one line at the margin that starts no section."""
    line = lines[index]
    match = _WORD.match(line.text)
    if not match or match[0].lower() in HEADERS or match[0] in _REAL_WORDS or index + 1 == len(lines):
        return
    written = match[0]
    if not lines[index + 1].text.startswith(" " if line.text.endswith(":") else "---"):
        return
    for meant in _MEANT:
        if written.lstrip("`")[0] == meant[0] and is_one_slip(written, meant):
            reader.slip(line.at, f"'{written}' starts no section; did you mean '{meant}'?", written, meant)
            return
