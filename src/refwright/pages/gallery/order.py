"""The order of a gallery's sections and scripts."""

import posixpath
from collections.abc import Callable, Sequence
from typing import Any

from refwright.pages.draft import Draft
from refwright.pages.gallery.layout import SETTING, Folder, gallery_settings
from refwright.pages.gallery.script import read_script
from refwright.pages.hooks import GALLERY_ORDER, gallery_sort_keys
from refwright.source.causes import Cause
from refwright.source.conf_file import conf_file
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.text import Position

_BUILT_IN_KEYS: dict[str, Callable[[Files, str], Any]] = {
    "ExampleTitleSortKey": lambda files, file: read_script(files.read_python(file)).title,
    "FileNameSortKey": lambda files, file: posixpath.basename(file),
    "FileSizeSortKey": lambda files, file: len(files.read_python(file).value.encode()),
    "NumberOfCodeLinesSortKey": lambda files, file: sum(
        len(code.value) for code in read_script(files.read_python(file)).code
    ),
}
"""The last, which is the default, counts characters in spite of its name."""


def sections_in_order(draft: Draft, gallery: Folder) -> list[Folder]:
    """By ``subsection_order``, which is given each folder's path from the docs."""
    by_path = {posixpath.relpath(section.source, draft.library.docs): section for section in gallery.sections}
    return [by_path[path] for path in _in_order(draft, "subsection_order", list(by_path))]


def scripts_in_order(draft: Draft, folder: Folder) -> list[str]:
    """By ``within_subsection_order``, which is given each file's name."""
    names = [posixpath.basename(script) for script in folder.scripts]
    return [join(folder.source, name) for name in _in_order(draft, "within_subsection_order", names, folder.source)]


def minigallery_in_order(draft: Draft, scripts: Sequence[str]) -> list[str]:
    """By ``minigallery_sort_order``, which is given each file's path."""
    return _in_order(draft, "minigallery_sort_order", sorted(scripts))


def _in_order(draft: Draft, setting: str, names: list[str], folder: str = ".") -> list[str]:
    library = draft.library
    value = getattr(gallery_settings(library.options), setting)
    is_code = f"{GALLERY_ORDER} {setting}" in library.options.hooks
    if len(names) < 2 or not (is_code or value):
        return names
    if isinstance(value, list):
        return _explicit_order(names, [join(path) for path in value])
    if not is_code and (key := _BUILT_IN_KEYS.get(value.removeprefix("sphinx_gallery.sorting."))):
        try:
            return sorted(names, key=lambda name: key(library.files, join(folder, name)))
        except Unreadable:
            return names  # That script's own page says what is wrong.
    if (keys := gallery_sort_keys(library, setting, folder, names)) is not None:
        try:
            return sorted(names, key=dict(zip(names, keys, strict=True)).__getitem__)
        except TypeError:
            pass
    place = library.options.setting_places.get(SETTING) or Position(conf_file(library.files, library.docs))
    message = f"'{setting}' cannot be worked out, so the gallery is in the order of the names"
    draft.diagnostics.append(Diagnostic.of(place, Cause.UNKNOWN_SETTING_VALUE, message, name=setting))
    return names


def _explicit_order(names: list[str], listed: list[str]) -> list[str]:
    """What is not listed stands in the place of ``*``, or else last."""
    others = listed.index("*") if "*" in listed else len(listed)
    return sorted(names, key=lambda name: listed.index(name) if name in listed else others)
