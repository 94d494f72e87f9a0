"""The settings of ``refwright.toml`` or of ``[tool.refwright]`` in ``pyproject.toml``."""

import os
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from refwright.source.credentials import without_credentials
from refwright.source.decoding import is_encoding
from refwright.source.diagnostics import UsageError, suggestion, unknown_rule
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

_COLOUR = lazy_regex(r"#([0-9a-fA-F]{3}){1,2}|(rgb|hsl|oklch|oklab)a?\([\d\s.,%/a-z-]+\)")
_LISTS = (
    "operators",
    "package",
    "exclude",
    "extra-css",
    "extra-js",
    "versions",
    "select",
    "ignore",
    "run-blocks",
    "headers",
    "include-dir",
    "defines",
)
_SET_NAME = lazy_regex(r"[^\W_][\w.-]*")
_PATHS = ("cache_dir", "output", "outputs", "logo", "favicon", "baseline")
_LISTS_OF_PATHS = ("package", "headers", "operators", "include_dir", "extra_css", "extra_js")
_CHOICES = {"raw-html": ("sanitize", "trust"), "isolation": ("fork", "spawn")}
_TOML_TYPES = {
    "str": "a string",
    "array": "a list",
    "bool": "true or false",
    "int": "an integer",
    "float": "a number",
    "object": "a table",
}


class InventorySetting(Struct, frozen=True):
    """Another project's documentation."""

    url: str
    file: str = ""
    """A local copy of its ``objects.inv``."""


class PathSetting(Struct, frozen=True):
    """How the rules differ for some files."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


class Settings(Struct, frozen=True, rename="kebab"):
    """Every setting. The manual's page on settings says what each one does."""

    package: tuple[str, ...] = ()
    docs: str | dict[str, str] = ""
    headers: tuple[str, ...] = ()
    operators: tuple[str, ...] = ()
    include_dir: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    hidden_names: tuple[str, ...] | None = None
    cpp_pages: bool = True
    exclude: tuple[str, ...] = ()
    encoding: str = ""
    dependencies: bool = True
    cache_dir: str = ".refwright_cache"
    no_cache: bool = False
    jobs: Annotated[int, Meta(ge=1)] | None = None
    output: str = "site"
    outputs: str = ".refwright_outputs"
    strict: bool = False
    full_text_search: bool = False
    title: str = ""
    logo: str = ""
    favicon: str = ""
    accent: str = ""
    accent_dark: str = ""
    extra_css: tuple[str, ...] = ()
    extra_js: tuple[str, ...] = ()
    head: str = ""
    banner: str = ""
    site_url: str = ""
    versions: tuple[str, ...] = ()
    repository: str = ""
    source_url: str = ""
    raw_html: Literal["sanitize", "trust"] = "sanitize"
    remote_images: bool = False
    inventories: dict[str, InventorySetting] = {}
    directives: dict[str, str] = {}
    roles: dict[str, str] = {}
    extra_pages: dict[str, str] = {}
    redirects: dict[str, str] = {}
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    per_path: dict[str, PathSetting] = {}
    baseline: str = ""
    fail_under: Annotated[float, Meta(ge=0, le=100)] = 0
    coverage_page: bool = False
    timeout: Annotated[float, Meta(gt=0)] = 60
    test_setup: str = ""
    run_blocks: tuple[str, ...] = ()
    cpp_preamble: str = ""
    cpp_flags: tuple[str, ...] = ("-std=c++20",)
    isolation: Literal["fork", "spawn"] = "fork"
    config: str = ""
    """The file that ``--config`` names, from the project's root. No file can set it."""

    @property
    def doc_folders(self) -> dict[str, str]:
        """The folders of pages that are named, by their name in the site. A single one has none."""
        if isinstance(self.docs, dict):
            return self.docs
        return {"": self.docs} if self.docs else {}

    @property
    def site_root(self) -> str:
        """``site-url`` with a slash at its end, and without any credentials. Empty if it is not set."""
        return f"{without_credentials(self.site_url).rstrip('/')}/" if self.site_url else ""

    @property
    def names_sources(self) -> bool:
        """Whether only what is named is read. A ``[docs]`` table leaves the code to be found."""
        return bool(self.package or self.headers or self.operators or (self.docs and isinstance(self.docs, str)))


def read_toml(files: Files, name: str) -> dict[str, Any]:
    """A TOML file of the project. Empty if there is none."""
    if not files.is_file(name):
        return {}
    try:
        return tomllib.loads(files.read_text(name).value)
    except Unreadable as error:
        raise UsageError(f"{error.diagnostic.position}: {error}") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)", str(error))
        where = f"{name}:{place[1]}:{place[2]}" if place else name
        raise UsageError(f"{where}: not valid TOML: {str(error).replace(place[0] if place else '', '')}") from error


def settings_file(files: Files, config: str = "") -> str:
    """The file that has the settings, if any has. ``config`` is the one that the user named."""
    if config:
        return config
    return "refwright.toml" if files.is_file("refwright.toml") else "pyproject.toml"


def load_settings(files: Files, config: str = "") -> Settings:
    """The project's settings. A named file wins over ``refwright.toml``, and that over ``pyproject.toml``, as a whole.

    Raises:
        UsageError: For a wrong key or value, with its file and line.
    """
    name = settings_file(files, config)
    table = read_toml(files, name)
    if posixpath.basename(name) == "pyproject.toml" or "tool" in table:
        tools = table.get("tool")
        table = tools.get("refwright", {}) if isinstance(tools, dict) else {}

    def wrong(key: str, message: str) -> UsageError:
        return UsageError(f"{name}:{_line_of(files, name, key)}: {message}")

    if not isinstance(table, dict):
        raise wrong("refwright", "'tool.refwright' must be a table")
    table = {key: [value] if key in _LISTS and isinstance(value, str) else value for key, value in table.items()}
    if isinstance(inventories := table.get("inventories"), dict):
        table["inventories"] = {
            key: {"url": entry} if isinstance(entry, str) else entry for key, entry in inventories.items()
        }
    for prefix, values, known in _tables(table):
        for key in values:
            if key not in known:
                raise wrong(key, f"unknown setting '{prefix}{key}'{suggestion(key.lower().replace('_', '-'), known)}")
    for key, value in table.items():
        if fault := _fault(files, key, value):
            raise wrong(key, f"setting '{key}': {fault}")
    return with_home_expanded(msgspec.convert({**table, "config": config}, Settings))


def with_home_expanded(settings: Settings) -> Settings:
    """The settings with the home folder for the ``~`` that starts a path. A shell leaves it in ``--output=~/site``."""
    expand = os.path.expanduser
    paths: dict[str, Any] = {name: expand(getattr(settings, name)) for name in _PATHS}
    paths |= {name: tuple(map(expand, getattr(settings, name))) for name in _LISTS_OF_PATHS}
    inventories = {name: replace(entry, file=expand(entry.file)) for name, entry in settings.inventories.items()}
    folders = {name: expand(folder) for name, folder in settings.doc_folders.items()}
    paths["docs"] = folders if isinstance(settings.docs, dict) else expand(settings.docs)
    paths["extra_pages"] = {address: expand(path) for address, path in settings.extra_pages.items()}
    return replace(settings, inventories=inventories, **paths)


def _tables(table: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any], tuple[str, ...]]]:
    """The table of settings and each table inside it, with the prefix of its keys and the keys that it may have."""
    yield "", table, tuple(key for key in Settings.__struct_encode_fields__ if key != "config")
    for setting, known in (("inventories", ("url", "file")), ("per-path", ("select", "ignore"))):
        if isinstance(entries := table.get(setting), dict):
            for key, entry in entries.items():
                if isinstance(entry, dict):
                    yield f"{setting}.{key}.", entry, known


def _fault(files: Files, key: str, value: Any) -> str | None:
    """What is wrong with a setting's value, if anything is."""
    try:
        msgspec.convert({key: value}, Settings)
    except msgspec.ValidationError as error:
        if choices := _CHOICES.get(key):
            return f"must be '{choices[0]}' or '{choices[1]}'{suggestion(str(value), choices)}"
        message = str(error).partition(" - at ")[0].replace(" | null", "").replace(" | ", "` or `")
        return message[0].lower() + re.sub(
            r"`(\w+)`", lambda word: _TOML_TYPES.get(word[1], f"'{word[1]}'"), message[1:]
        )
    if "\0" in str(value if not isinstance(value, list) else "".join(value)):
        return "holds a null character"
    if key in ("select", "ignore", "per-path"):
        lists = [names for rules in value.values() for names in rules.values()] if key == "per-path" else [value]
        return unknown_rule(name for names in lists for name in names)
    if key == "docs" and isinstance(value, dict):
        return _fault_in_set_names(value)
    if key == "extra-pages":
        outside = (address for address in value if ".." in address.split("/") or re.search(r"[\\:\0]", address))
        return next((f"'{address}' is not an address inside the site" for address in outside), None)
    if key == "encoding" and value and not is_encoding(value):
        return f"'{value}' is not a known encoding, such as 'utf-8', 'gbk', 'shift_jis' or 'cp1252'"
    if key.startswith("accent") and not _COLOUR.fullmatch(value):
        return f"'{value}' is not a CSS colour such as '#0b57d0'"
    if key in ("logo", "favicon", "extra-css", "extra-js"):
        names = value if isinstance(value, list) else [value]
        if key == "extra-js":
            names = [name for name in names if not name.startswith(("https://", "http://"))]
        absent = (name for name in names if not files.is_own_file(os.path.expanduser(name)))
        return next((f"'{name}' is not a file in the project" for name in absent), None)
    urls = []
    if key == "inventories":
        urls = [inventory["url"] for inventory in value.values() if not inventory.get("file")]
    elif key == "site-url" and re.search(r"[?#\s]", value):
        return "must be the address of a folder, without '?', '#' or spaces"
    elif key in ("repository", "source-url", "site-url"):
        urls = [value]
    if any(not url.startswith(("https://", "http://")) for url in urls):
        return "an address must start with https:// or http://"
    return "must hold {path}" if key == "source-url" and "{path}" not in value else None


def _fault_in_set_names(names: Iterable[str]) -> str | None:
    seen = set()
    for name in names:
        if not _SET_NAME.fullmatch(name) or name.endswith((".html", ".inv", ".txt")):
            return f"'{name}' cannot name a folder of the site; use letters, digits, '-' and '_'"
        if name.casefold() in seen:
            return f"'{name}' differs from another name only in case"
        seen.add(name.casefold())
    return None


def _line_of(files: Files, name: str, key: str) -> int:
    """tomllib gives no positions, so the key is looked for after the table's header."""
    text = files.read_text(name).value
    start = max(text.find("[tool.refwright"), 0)
    found = re.compile(rf"""(?:^|[{{,.])[ \t]*["']?{re.escape(key)}["']?[ \t]*[=.\]]""", re.M).search(text, start)
    return text.count("\n", 0, found.end() if found else start) + 1
