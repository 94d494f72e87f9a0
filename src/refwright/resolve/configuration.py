"""Finds the line of a configuration file on which a value was written, for a message about that value."""

import re

from refwright.pages.library import Library
from refwright.source.conf_file import conf_file
from refwright.source.files import Files
from refwright.source.text import Position


def configuration_file(library: Library) -> str:
    """The ``conf.py`` or ``mkdocs.yml`` of the pages."""
    if library.options.tool == "mkdocs":
        return str(library.options.values.get("config_file_path", "mkdocs.yml"))
    return conf_file(library.files, library.docs)


def position_of(files: Files, file: str, setting: str, value: str, *, is_key: bool = False) -> Position:
    """Where a value of a setting stands. For one that is computed, this is where the setting does."""
    lines = files.lines(file)
    names_setting = re.compile(rf"[^#]*\b{re.escape(setting)}\b[\"'\] ]*(\+?=|:|\[|\.|$)")
    start = next((number for number, line in enumerate(lines) if names_setting.match(line)), 0)
    ending = r"[\"'\] ]*[:=]" if is_key else r"(?![\w./-])"
    written = re.compile(rf"(?<![\w./-]){re.escape(value)}{ending}")
    for number in (*range(start, len(lines)), *range(start)):
        if (found := written.search(lines[number])) and not lines[number].lstrip().startswith("#"):
            return Position(file, number + 1, found.start() + 1)
    return Position(file, start + 1)
