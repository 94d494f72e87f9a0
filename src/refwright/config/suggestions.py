"""The settings that ``migrate`` suggests, and adding them to a project's file."""

import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from refwright.config.settings import Settings, load_settings, read_toml, settings_file
from refwright.config.template_drafts import draft_templates
from refwright.model.migration import BrokenAddress, Suggestions
from refwright.source.causes import Cause
from refwright.source.diagnostics import UsageError
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.losses import Loss
from refwright.source.saving import replace_file

_COMMON_WORDS = lazy_regex(r"^(docs?|documentation|source|src)([-_/]|$)|[-_/](docs?|source|src)$")


def suggest_settings(
    settings: Settings,
    files: Files,
    losses: Sequence[Loss],
    *,
    packages: list[str],
    passed_over: list[str],
    docs: str | None,
    broken: Sequence[BrokenAddress],
    places_cpp: bool,
) -> Suggestions:
    """The settings that the project's file lacks.

    Args:
        settings: Those in force, with the options of the command over them.
        files: The project's files.
        losses: What a build leaves out.
        packages: Those that were read.
        passed_over: Those that were not.
        docs: The folder of the pages that were built.
        broken: The old addresses that a build lacks.
        places_cpp: Whether written pages show objects of the headers.
    """
    saved = load_settings(files, settings.config)
    wanted: dict[str, Any] = {}
    # What was given as an option is saved, so that a plain `refwright build` does the same.
    for name in ("package", "docs", "headers", "operators", "include_dir"):
        if (value := getattr(settings, name)) and not getattr(saved, name):
            wanted[name.replace("_", "-")] = list(value) if isinstance(value, tuple) else value
    asked_for = {loss.name.partition(".")[0] for loss in losses if loss.kind is Cause.UNREAD_OBJECT}
    needed = [package for package in passed_over if posixpath.basename(package) in asked_for]
    if needed and not saved.package:
        wanted["package"] = [*packages, *needed]
        if docs and not saved.docs:
            wanted["docs"] = docs
    if places_cpp and not _sets_key(files, settings.config, "cpp-pages"):
        wanted["cpp-pages"] = False
    other_sets = [loss.name for loss in losses if loss.kind is Cause.OTHER_DOC_SET]
    if docs and other_sets:
        wanted["docs"] = _named_sets([docs, *other_sets])
        wanted["redirects"] = {"*": f"{next(iter(wanted['docs']))}/*"}  # The first set's pages move into its folder.
    elif moved := {old: new for old, name, new in broken if new and not name and old not in saved.redirects}:
        wanted["redirects"] = moved
    return Suggestions(wanted, list(draft_templates(files, losses)))


def _sets_key(files: Files, config: str, key: str) -> bool:
    """Whether the project's file has a key, even if only to repeat its default."""
    table = read_toml(files, settings_file(files, config))
    return key in table or key in table.get("tool", {}).get("refwright", {})


def settings_text(suggestions: Suggestions) -> str:
    """The suggestions as they would stand in a ``refwright.toml``."""
    comments = "".join(f"# {line}\n" for line in suggestions.drafts)
    return "\n".join(filter(None, (tomlkit.dumps(suggestions.settings), comments)))


def add_settings(files: Files, config: str, suggestions: Suggestions) -> str | None:
    """Adds the suggestions to the project's settings, and keeps all that the file has.

    Returns:
        The file's name, or None if it has them all already.
    """
    name = settings_file(files, config)
    tools = read_toml(files, name).get("tool")
    if not config and name == "pyproject.toml" and not (isinstance(tools, dict) and "refwright" in tools):
        name, tools = "refwright.toml", None
    is_nested = tools is not None or posixpath.basename(name) == "pyproject.toml"
    path = Path(files.root, name)
    before = files.read_bytes(name) if files.is_file(name) else None
    # Decoded here, and not by `read_text`, to keep the line ends and any byte-order mark.
    encoding = files.encoding(name) if before else "utf-8"
    text = (before or b"").decode(encoding)
    document = tomlkit.parse(text.removeprefix("\ufeff"))
    table: Any = document
    if is_nested:
        table = document.setdefault("tool", tomlkit.table(is_super_table=True)).setdefault("refwright", {})
    _merge(table, suggestions.settings)
    prefix = "tool.refwright." if is_nested else ""
    drafts = [f"# [{prefix}{line[1:]}" if line.startswith("[") else f"# {line}" for line in suggestions.drafts]
    written = tomlkit.dumps(document)
    if any(line not in written for line in drafts):
        written = "\n".join([written.rstrip(), "", *drafts, ""]).lstrip("\n")
    if "\r\n" in text:
        written = re.sub(r"\r?\n", "\r\n", written)
    if written == text.removeprefix("\ufeff"):
        return None
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    if not replace_file(path, (mark + written).encode(encoding), expected=before):
        raise UsageError(f"{name} changed meanwhile, and is left as it is")
    return name


def _merge(table: Any, wanted: dict[str, Any]) -> None:
    """Adds what a table lacks. No value that it has is changed."""
    for key, value in wanted.items():
        if key not in table:
            table[key] = value
        elif isinstance(value, dict) and isinstance(table[key], dict):
            _merge(table[key], value)


def _named_sets(folders: list[str]) -> dict[str, str]:
    """A name for each folder, from what tells it from the others: ``docs/source-gpu`` gives ``gpu``."""
    named: dict[str, str] = {}
    for folder in folders:
        short = folder
        while (shorter := _COMMON_WORDS.sub("", short)) != short:
            short = shorter
        name = stem = re.sub(r"[\W_]+", "-", short).strip("-").lower() or "main"
        while name in named:
            name = f"{stem}-{len(named) + 1}" if name == stem else f"{name}-1"
        named[name] = folder
    return named
