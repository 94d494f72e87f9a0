"""Finds the line of a configuration file on which a value was written, for a message about that value."""

import re

from refwright.pages.library import Library
from refwright.source.conf_file import conf_file
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_STARTS, _ENDS = lazy_regex(r"(?<![\w./-])"), lazy_regex(r"(?![\w./-])")
_ENDS_KEY = lazy_regex(r"[\"'\] ]*[:=]")


def configuration_file(library: Library) -> str:
    """The ``conf.py`` or ``mkdocs.yml`` of the pages."""
    if library.options.tool == "mkdocs":
        return str(library.options.values.get("config_file_path", "mkdocs.yml"))
    return conf_file(library.files, library.docs)


def position_of(files: Files, file: str, setting: str, value: str, *, is_key: bool = False) -> Position:
    """Where a value of a setting stands. For one that is computed, this is where the setting does."""
    lines = files.lines(file)
    names_setting = rf"[^#]*\b{re.escape(setting)}\b[\"'\] ]*(\+?=|:|\[|\.|$)"
    start = next((at for at, line in enumerate(lines) if setting in line and re.match(names_setting, line)), 0)
    for number in (*range(start, len(lines)), *range(start)):
        line, column = lines[number], -1
        while (column := line.find(value, column + 1)) >= 0 and not line.lstrip().startswith("#"):
            is_whole = _STARTS.match(line, column) and (_ENDS_KEY if is_key else _ENDS).match(line, column + len(value))
            if is_whole:
                return Position(file, number + 1, column + 1)
    return Position(file, start + 1)
