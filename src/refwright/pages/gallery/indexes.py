"""The files that sphinx-gallery would write into the docs folder before any page is read."""

import posixpath
import re
from collections.abc import Iterator

from refwright.model.options import DocsOptions
from refwright.pages.gallery.layout import SETTING, Folder, as_list, find_galleries, gallery_settings, is_copied
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.overlay import Overlay
from refwright.source.text import Position, Text

CONTENTS = "sphinx-gallery-contents"
"""The directive that stands below each header. Its argument is the folder's address."""
_LABEL = lazy_regex(r"^\.\. +_.+:[ \t]*$", re.M)


def with_galleries(files: Files, docs: str, options: DocsOptions, overlay: Overlay) -> tuple[Overlay, list[Diagnostic]]:
    """The overlay of ``conf.py`` with the indexes and the copies of every gallery, and what is left out of them."""
    files = overlay.over(files)
    settings = gallery_settings(options)
    place = options.setting_places.get(SETTING) or Position(join(docs, "conf.py"))
    galleries = find_galleries(files, docs, options)
    copies, texts = dict(overlay.copies), dict(overlay.texts)
    faults = list(_unread_folders(docs, options, galleries, place))
    for gallery in galleries:
        for folder in (gallery, *gallery.sections):
            for file in filter(files.is_own_file, files.children(folder.source)):
                copy = join(docs, folder.address, posixpath.basename(file))
                is_wanted = file in folder.scripts or (is_copied(settings, file) and file != folder.header)
                if is_wanted and file in texts:
                    texts[copy] = texts[file]
                elif is_wanted and copy != file:
                    copies[copy] = copies.get(file, file)
                elif file.endswith(settings.example_extensions) and not file.endswith(".py") and file != folder.header:
                    message = f"the example {file} is not in Python, and gets no page"
                    faults.append(Diagnostic.of(Position(file), Cause.PAGE_IN_OTHER_FORMAT, message, name=file))
            index = join(docs, folder.address, "index.rst")
            if index not in copies and (folder is gallery or (folder.header and settings.nested_sections)):
                texts[index] = _index(files, folder, place, faults, is_section=folder is not gallery)
    return Overlay(copies, texts, overlay.removed), faults


def without_labels(header: Text) -> Text:
    """A section's header as its gallery's index repeats it. The labels belong to the section's own page."""
    return header.substituted((*label.span(), "") for label in _LABEL.finditer(header.value))


def _index(files: Files, folder: Folder, place: Position, faults: list[Diagnostic], *, is_section: bool) -> Text:
    title = posixpath.basename(folder.source)
    header = Text.derived(f"{title}\n{'=' * 2 * len(title)}", place)
    try:
        header = files.read_text(folder.header) if folder.header else header
    except Unreadable as error:
        faults.append(error.diagnostic)
    start = header.position(0)
    label = f".. _sphx_glr_{folder.address.replace('/', '_')}:\n\n" if is_section else ":orphan:\n\n"
    return Text.join(
        [Text.derived(label, start), header, Text.derived(f"\n\n.. {CONTENTS}:: {folder.address}\n", start)]
    )


def _unread_folders(docs: str, options: DocsOptions, galleries: list[Folder], place: Position) -> Iterator[Diagnostic]:
    settings = gallery_settings(options)
    written, addresses = as_list(settings.examples_dirs), as_list(settings.gallery_dirs)
    found = {gallery.source for gallery in galleries}
    for path in written:
        if join(docs, path) not in found:
            message = (
                f"the gallery in '{path}' is not built: it is no folder of the project, or has no place in the site"
            )
            hint = "check 'examples_dirs' and 'gallery_dirs'"
            yield Diagnostic.of(place, Cause.PAGE_FROM_EXTENSION, message, name=path, hint=hint)
    for address in addresses[len(written) :]:
        message = f"the gallery '{address}' is not built, as its entry in 'examples_dirs' is not known"
        yield Diagnostic.of(place, Cause.UNKNOWN_SETTING_VALUE, message, name=SETTING)
