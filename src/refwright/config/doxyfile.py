"""Finds a project's Doxyfile and reads its settings, as Doxygen would after CMake or Autoconf had filled it in."""

import posixpath
import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from refwright.config.doxyfile_paths import located_paths, located_pattern
from refwright.model.cpp import CommentOptions
from refwright.source.decoding import is_encoding, is_utf_8_name
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex

_NAME = lazy_regex(r"(doxyfile([-_.][\w-]+)?|doxygen\.(cfg|conf|config)|.+\.(doxy|doxyfile))(\.in|\.cmake)?", re.I)
_DOC_FOLDERS = ("docs", "doc", "documentation", "doxygen")
_CODE_FOLDERS = ("cpp", "c", "cxx", "csrc", "src", "cmake")
_SETTING = lazy_regex(r"[ \t]*(@?[A-Z][A-Z\d_]*)[ \t]*(\+?=)(.*)", re.S)
_LINE = lazy_regex(r"^[ \t]*#.*|(?:.*\\[ \t]*\n)*.*", re.M)
_CONTINUATION = lazy_regex(r"\\[ \t]*\n")
_QUOTED = r'"((?:\\.|[^"\\])*)"'
_WORD = lazy_regex(rf"""#.*|(?:{_QUOTED}|\{{\d+\}}|[^\s,"])+""")
_MOST_INCLUDES = 10


class Doxyfile(Struct):
    """A Doxyfile's settings. Its paths start at the project's root."""

    name: str = ""
    settings: dict[str, list[str]] = {}
    unfound: list[str] = []
    """The words of ``INPUT`` that lead to nothing in the project."""

    def words(self, key: str) -> list[str]:
        """The value of a setting."""
        return self.settings.get(key, [])

    def is_on(self, key: str) -> bool:
        """Whether a switch is set."""
        return "".join(self.words(key)).lower() in ("yes", "true", "1", "all")

    @property
    def encoding(self) -> str:
        """The encoding that is declared for the headers. Empty if none is.

        UTF-8 does not count, because Doxygen writes that into every new Doxyfile.
        """
        encoding = "".join(self.words("INPUT_ENCODING"))
        return encoding if is_encoding(encoding) and not is_utf_8_name(encoding) else ""

    @property
    def comment_options(self) -> CommentOptions:
        """The settings that change what a comment says."""
        aliases = (alias.partition("=") for alias in self.words("ALIASES"))
        return CommentOptions(
            aliases=tuple((name.strip(), text) for name, sign, text in aliases if sign),
            enabled_sections=tuple(self.words("ENABLED_SECTIONS")),
            shows_internal=self.is_on("INTERNAL_DOCS"),
            shares_in_groups=self.is_on("DISTRIBUTE_GROUP_DOC"),
            hides_bare_members=self.is_on("HIDE_UNDOC_MEMBERS") and not self.is_on("EXTRACT_ALL"),
            hides_bare_classes=self.is_on("HIDE_UNDOC_CLASSES") and not self.is_on("EXTRACT_ALL"),
            example_folders=tuple(self.words("EXAMPLE_PATH")),
            image_folders=tuple(self.words("IMAGE_PATH")),
        )


def read_doxyfile(files: Files, notify: Callable[[str], None]) -> Doxyfile:
    """The nearest Doxyfile whose input is in the project, or else the nearest. One without settings if none."""
    found = []
    for name in _candidates(files):
        doxyfile = _read(files, name, notify)
        if doxyfile.words("INPUT"):
            return doxyfile
        if doxyfile.settings:
            found.append(doxyfile)
    return next(iter(found), Doxyfile())


def _candidates(files: Files) -> Iterator[str]:
    def among(names: Iterator[str] | list[str]) -> list[str]:
        doxyfiles = (name for name in names if _NAME.fullmatch(posixpath.basename(name)) and files.is_own_file(name))
        return sorted(doxyfiles, key=lambda name: (not name.endswith(("Doxyfile", "Doxyfile.in")), name))

    for parent in (".", *filter(files.is_folder, _CODE_FOLDERS)):
        yield from among(list(files.children(parent)))
        for folder in (posixpath.normpath(f"{parent}/{name}") for name in _DOC_FOLDERS):
            if files.is_folder(folder):
                yield from among(files.walk(folder, lambda inner: inner.count("/") < 3))


def _read(files: Files, name: str, notify: Callable[[str], None]) -> Doxyfile:
    doxyfile, folder = Doxyfile(name), posixpath.dirname(name) or "."
    settings = doxyfile.settings
    try:
        for key, sign, words in _assignments(files, name, folder, [name]):
            settings[key] = [*doxyfile.words(key), *words] if sign == "+=" else words
    except Unreadable as error:
        notify(f"{error.diagnostic.position}: this Doxyfile is not used: {error}")
        return Doxyfile()
    doxyfile.unfound = [word for word in doxyfile.words("INPUT") if not located_paths(files, folder, word)]
    for key in settings.keys() & {"INPUT", "EXCLUDE", "INCLUDE_PATH", "EXAMPLE_PATH", "IMAGE_PATH"}:
        settings[key] = [path for word in settings[key] for path in located_paths(files, folder, word)]
    if patterns := doxyfile.words("EXCLUDE_PATTERNS"):
        settings["EXCLUDE_PATTERNS"] = [located_pattern(files, folder, pattern) for pattern in patterns]
    return doxyfile


def _assignments(files: Files, name: str, folder: str, seen: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """The key, the sign and the words of each setting, with those of included files in their place."""
    for line in _LINE.findall(files.read_text(name).value):
        if not (setting := _SETTING.fullmatch(line)):
            continue
        words = _words(_CONTINUATION.sub(" ", setting[3]))
        if setting[1] != "@INCLUDE":
            yield setting[1], setting[2], words
            continue
        for included in (path for word in words for path in located_paths(files, folder, word)):
            if included not in seen and len(seen) < _MOST_INCLUDES and files.is_own_file(included):
                seen.append(included)
                yield from _assignments(files, included, folder, seen)


def _words(text: str) -> list[str]:
    """Unlike a shell, Doxygen keeps every backslash but that before a quotation mark."""
    written = (word[0] for word in _WORD.finditer(text) if word[0][0] != "#")
    return [re.sub(_QUOTED, lambda quoted: quoted[1].replace('\\"', '"'), word) for word in written]
