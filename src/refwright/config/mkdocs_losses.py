"""Finds what ``mkdocs.yml`` switches on that would add content to the site, and that has no effect here."""

import posixpath
from collections.abc import Iterator
from typing import Any

from refwright.config import mkdocs_plugins as tables
from refwright.config.mkdocs_data import ConfigData, value_at
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, join
from refwright.source.lazy_regex import lazy_regex

_EVENT = lazy_regex(r"(?:async +def +|def +)?(on_\w+) *[(=]")
_OF_PLUGIN = "write what it adds into the pages, and name the pages that it makes in [extra-pages]"
_OF_EXTENSION = "write its markup in a form that is supported"
_PYTHON_OPTIONS = ("mkdocstrings", "handlers", "python", "options")
_OPTIONS_WITHOUT_EFFECT = {
    ("exclude", "regex"): "name the files in 'exclude_docs'",
    ("mkdocstrings", "custom_templates"): "write what the templates add into the pages or the docstrings",
    (*_PYTHON_OPTIONS, "force_inspection"): "use --inspect for what differs from the source at run time",
    (*_PYTHON_OPTIONS, "show_inheritance_diagram"): "draw the diagrams beforehand, and show them as images",
}
"""The keys that lead to each from ``plugins``, and its remedy."""


def plugin_losses(data: ConfigData, plugins: dict[str, Any]) -> Iterator[Diagnostic]:
    """A loss for each plugin that is not supported."""
    for name in plugins:
        if not tables.is_supported_plugin(name):
            yield _unsupported(data, name, "plugin", _OF_PLUGIN)


def extension_losses(data: ConfigData, extensions: dict[str, Any]) -> Iterator[Diagnostic]:
    """A loss for each Markdown extension and each custom fence that is not supported."""
    for name in extensions:
        if not tables.is_supported_extension(name):
            yield _unsupported(data, name, "Markdown extension", _OF_EXTENSION)
    for fence in _items(value_at(extensions, "pymdownx.superfences", "custom_fences")):
        name = value_at(fence, "name")
        if isinstance(name, str) and name not in tables.CUSTOM_FENCES:
            yield _unsupported(data, name, "custom fence", "put what the fence would show on the page")


def option_losses(data: ConfigData, plugins: dict[str, Any]) -> Iterator[Diagnostic]:
    """A loss for each setting of a supported plugin that would change the content, and does not."""
    options = value_at(plugins, *_PYTHON_OPTIONS)
    for extension in _items(value_at(options, "extensions")):
        name = next(iter(extension), None) if isinstance(extension, dict) else extension
        if isinstance(name, str) and name not in tables.GRIFFE_EXTENSIONS:
            yield _unsupported(data, name, "Griffe extension", "make its change in the docstrings")
    for path, remedy in _OPTIONS_WITHOUT_EFFECT.items():
        if value_at(plugins, *path):
            key = next(key for key in value_at(plugins, *path[:-1]) if key == path[-1])
            message = f"option '{key}' has no effect"
            yield Diagnostic.of(data.position_of(key), Cause.UNSUPPORTED_OPTION, message, name=str(key), hint=remedy)
    default = value_at(plugins, "mkdocstrings", "default_handler")
    if isinstance(default, str) and default != "python":
        yield _unsupported(data, default, "mkdocstrings handler", "write the blocks for the handler 'python'")


def hook_losses(files: Files, data: ConfigData, config_file: str) -> Iterator[Diagnostic]:
    """A loss for each file of ``hooks``, unless all of its events concern only the theme or the server."""
    for hook in _items(data.settings.get("hooks")):
        if not isinstance(hook, str):
            continue
        file = join(posixpath.dirname(config_file) or ".", str(hook))
        lines = files.lines(file) if files.is_own_file(file) else []
        events = {match[1] for line in lines if (match := _EVENT.match(line))}
        if not events or not events.issubset(tables.EVENTS_WITHOUT_CONTENT):
            message = f"hook '{hook}' is not run"
            yield Diagnostic.of(data.position_of(hook), Cause.UNFOLLOWED_HOOK, message, name=file)


def _unsupported(data: ConfigData, name: str, noun: str, remedy: str) -> Diagnostic:
    message = f"{noun} '{name}' is not supported"
    return Diagnostic.of(data.position_of(name), Cause.UNSUPPORTED_EXTENSION, message, name=str(name), hint=remedy)


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
