"""Loads ``mkdocs.yml`` with the files that it inherits from, or ``zensical.toml``. No tag of YAML is run."""

import posixpath
import re
import tomllib
from typing import Any

from refwright.config.zensical_toml import as_mkdocs_settings
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.text import Position, Text
from refwright.source.yaml_file import explained

MOST_LEVELS = 50
MOST_VALUES = 50_000
"""YAML's aliases can make a small file stand for a huge tree."""
_MOST_PARENTS = 10
_MOST_FAULTS = 10


class PlacedString(str):
    """A string of a YAML file that knows its line. It cannot be cached."""

    position: Position


class ConfigData:
    """The settings of one configuration file, laid over those of its parents.

    Each string is a :class:`PlacedString`, until :meth:`plain` has copied it.
    """

    def __init__(self, files: Files, name: str) -> None:
        self._files = files
        self._name = name
        self._count = 0
        self.faults: list[Diagnostic] = []
        self.settings = self._with_parents(name, ())

    def plain(self, settings: dict[str, Any]) -> dict[str, Any]:
        """A copy that holds only what JSON can. A setting that goes beyond the limits is reported and left out."""
        copies = {}
        self._count = 0
        for key, value in settings.items():
            before = self._count
            try:
                copies[str(key)] = self._copy(value, 0)
            except _TooLarge:
                self._count = before
                message = f"'{key}' is not read: it goes beyond {MOST_VALUES:,} values or {MOST_LEVELS} levels"
                self.faults.append(Diagnostic(self.position_of(key), "unreadable-source", message))
                if len(self.faults) > _MOST_FAULTS:
                    break  # Every later setting may be an alias of this one.
        return copies

    def position_of(self, value: object) -> Position:
        """Where a key or a value is written."""
        return value.position if isinstance(value, PlacedString) else Position(self._name)

    def _with_parents(self, name: str, children: tuple[str, ...]) -> dict[str, Any]:
        settings = self._load(name)
        written = settings.pop("INHERIT", None)
        if not isinstance(written, PlacedString):
            return settings
        parent = join(posixpath.dirname(name) or ".", str(written))
        if parent in (*children, name) or len(children) >= _MOST_PARENTS:
            reason = "leads in a circle, or goes on too far"
        elif not self._files.is_inside(parent):
            reason = "is outside the project, and is not read"
        elif not self._files.is_file(parent):
            reason = "does not exist"
        else:
            self._count = 0
            return self._merged(self._with_parents(parent, (*children, name)), settings, 0)
        self.faults.append(Diagnostic(written.position, "unreadable-source", f"inherited file '{written}' {reason}"))
        return settings

    def _load(self, name: str) -> dict[str, Any]:
        return self._load_toml(name) if name.endswith(".toml") else self._load_yaml(name)

    def _load_toml(self, name: str) -> dict[str, Any]:
        try:
            text = self._files.read_text(name)
            placed: dict[str, Any] = _with_places(as_mkdocs_settings(tomllib.loads(text.value)), text)
        except Unreadable as error:
            self.faults.append(error.diagnostic)
            return {}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            line = re.search(r"at line (\d+)", str(error))
            where = Position(name, int(line[1])) if line else Position(name)
            self.faults.append(Diagnostic(where, "unreadable-source", f"not valid TOML: {error}"))
            return {}
        return placed

    def _load_yaml(self, name: str) -> dict[str, Any]:
        import yaml  # Slow to import.

        try:
            settings = yaml.load(self._files.read_text(name).value, _loader(name))
        except Unreadable as error:
            self.faults.append(error.diagnostic)
            return {}
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            where, message = explained(name, error)
            self.faults.append(Diagnostic(where, "unreadable-source", message))
            return {}
        return settings if isinstance(settings, dict) else {}

    def _merged(self, parent: dict[str, Any], child: dict[str, Any], depth: int) -> dict[str, Any]:
        """As in MkDocs, tables are merged, and a list or any other value replaces the parent's."""
        merged = dict(parent)
        for key, value in child.items():
            self._count += 1
            inherited = parent.get(key)
            is_within_limits = depth < MOST_LEVELS and self._count < MOST_VALUES
            if isinstance(value, dict) and isinstance(inherited, dict) and is_within_limits:
                value = self._merged(inherited, value, depth + 1)
            merged[key] = value
        return merged

    def _copy(self, value: object, depth: int) -> Any:
        self._count += 1
        if self._count > MOST_VALUES or depth > MOST_LEVELS:
            raise _TooLarge
        if isinstance(value, dict):
            return {str(key): self._copy(inner, depth + 1) for key, inner in value.items()}
        if isinstance(value, (list, tuple)):
            return [self._copy(inner, depth + 1) for inner in value]
        if isinstance(value, set):
            return sorted(map(str, value))
        is_storable = isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63)
        return value if value is None or is_storable else str(value)


class _TooLarge(Exception):
    pass


def _with_places(value: Any, text: Text) -> Any:
    """A copy of TOML's data with placed strings. The parser keeps no lines, so each gets that of its first mention."""
    if isinstance(value, dict):
        return {_with_places(key, text): _with_places(inner, text) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_places(inner, text) for inner in value]
    if not isinstance(value, str):
        return value
    offsets = (text.value.find(written) for written in (f'"{value}"', f".{value}", value))
    place = text.position(next((offset for offset in offsets if offset >= 0), 0))
    string = PlacedString(value)
    string.position = Position(place.file, place.line)
    return string


def _loader(file: str) -> Any:
    """A safe loader that places its strings, and gives plain data for the tags that MkDocs allows."""
    import yaml

    def placed(text: str, node: Any) -> PlacedString:
        string = PlacedString(text)
        string.position = Position(file, node.start_mark.line + 1)
        return string

    def string(reading: Any, node: Any) -> PlacedString:
        return placed(reading.construct_scalar(node), node)

    def environment_default(reading: Any, node: Any) -> Any:
        """``!ENV [NAME, default]``. The environment is not consulted, so that a checkout always gives the same site."""
        has_default = isinstance(node.value, list) and len(node.value) > 1
        return reading.construct_object(node.value[-1]) if has_default else None

    def relative(reading: Any, node: Any) -> PlacedString:
        """``!relative $docs_dir/x`` keeps its placeholder. Alone, the tag means the folder of the current page."""
        return placed(reading.construct_scalar(node) or "$page_dir", node)

    def python_name(reading: Any, name: str, node: Any) -> PlacedString:
        return placed(name, node)

    def python_call(reading: Any, name: str, node: Any) -> dict[str, Any]:
        arguments = reading.construct_mapping(node) if isinstance(node, yaml.MappingNode) else {}
        return {**arguments, "function": placed(name, node)}

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    loader.add_multi_constructor("tag:yaml.org,2002:python/name:", python_name)
    loader.add_multi_constructor("tag:yaml.org,2002:python/object/apply:", python_call)
    loader.add_multi_constructor("", lambda *_: None)
    loader.add_constructor("!ENV", environment_default)
    loader.add_constructor("!relative", relative)
    loader.add_constructor("tag:yaml.org,2002:str", string)
    return loader


def value_at(value: Any, *keys: str) -> Any:
    """What some keys lead to in nested tables. None if one of them is not there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
