"""Which galleries a project has, and the sections and scripts in each."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from refwright.model.notebook import table_in
from refwright.model.options import DocsOptions
from refwright.pages.extensions.extension import settings_of
from refwright.pages.library import Library
from refwright.source.files import Files, join
from refwright.source.patterns import has_match

SETTING = "sphinx_gallery_conf"


class GallerySettings(Struct, frozen=True):
    """The keys of ``sphinx_gallery_conf`` that decide what is shown, with their defaults."""

    examples_dirs: str | list[str] = "../examples"
    gallery_dirs: str | list[str] = "auto_examples"
    ignore_pattern: str = r"__init__\.py"
    example_extensions: tuple[str, ...] = (".py",)
    copyfile_regex: str = ""
    nested_sections: bool = True
    subsection_order: str | list[str] = ""
    within_subsection_order: str | list[str] = "NumberOfCodeLinesSortKey"
    minigallery_sort_order: str | list[str] = ""
    download_all_examples: bool = True
    line_numbers: bool = False
    remove_config_comments: bool = False
    default_thumb_file: str = ""
    first_notebook_cell: str = ""
    last_notebook_cell: str = ""
    backreferences_dir: str = ""
    doc_module: str | tuple[str, ...] = ()
    exclude_implicit_doc: tuple[str, ...] = ()


class Folder(NamedTuple):
    """A gallery, or one of its sections."""

    source: str
    """Where its scripts are, from the project's root."""
    address: str
    """Where its pages are, from the root of the docs."""
    header: str
    """The file that introduces it. Empty if it has none, as when it brings an ``index.rst`` of its own."""
    scripts: tuple[str, ...]
    """In the order of their names."""
    sections: tuple["Folder", ...] = ()

    def page_of(self, script: str) -> str:
        """The name of a script's page."""
        return join(self.address, posixpath.splitext(posixpath.basename(script))[0])


def gallery_settings(options: DocsOptions) -> GallerySettings:
    """The settings. One whose value has the wrong type keeps its default."""
    return settings_of(table_in(options.values, SETTING), GallerySettings)[0]


def as_list(value: str | list[str] | tuple[str, ...]) -> list[str]:
    """A setting that may be one string or several."""
    return [value] if isinstance(value, str) else list(value)


def find_galleries(files: Files, docs: str, options: DocsOptions) -> list[Folder]:
    """The galleries whose scripts are in the project, and whose pages are in the site."""
    if "sphinx_gallery.gen_gallery" not in options.extensions:
        return []
    settings = gallery_settings(options)
    galleries = []
    for written, address in zip(as_list(settings.examples_dirs), as_list(settings.gallery_dirs), strict=False):
        source, address = join(docs, written), join(address)
        if files.is_folder(source) and files.is_inside(source) and not address.startswith(("..", "/")):
            top = _folder(files, options, settings, source, address)
            inner = (
                _folder(files, options, settings, child, join(address, posixpath.basename(child)))
                for child in files.children(source)
                if files.is_folder(child) and files.is_inside(child)
            )
            sections = (section for section in inner if section.header or (not top.header and section.scripts))
            galleries.append(top._replace(sections=tuple(sections)))
    return galleries


def every_folder(library: Library) -> list[Folder]:
    """The galleries and their sections."""

    def find() -> list[Folder]:
        galleries = find_galleries(library.files, library.docs, library.options)
        return [folder for gallery in galleries for folder in (gallery, *gallery.sections)]

    return library.memo.get("galleries", find)


def every_example(library: Library) -> Iterator[tuple[str, str]]:
    """The name of each script's page, and the script."""
    return ((folder.page_of(script), script) for folder in every_folder(library) for script in folder.scripts)


def example_named(library: Library, page: str) -> str | None:
    """The script that a page is made from, if it is an example of a gallery."""
    return next((script for name, script in every_example(library) if name == page), None)


def is_copied(settings: GallerySettings, file: str) -> bool:
    """Whether ``copyfile_regex`` asks for a file that lies among the scripts."""
    return bool(settings.copyfile_regex) and has_match(f"^(?:{settings.copyfile_regex})", posixpath.basename(file))


def _folder(files: Files, options: DocsOptions, settings: GallerySettings, source: str, address: str) -> Folder:
    found = [file for file in files.children(source) if files.is_own_file(file)]
    suffixes = (".txt", *sorted(options.source_suffix))
    headers = (join(source, stem + suffix) for suffix in suffixes for stem in ("GALLERY_HEADER", "README", "readme"))
    has_own_index = join(source, "index.rst") in found and is_copied(settings, "index.rst")
    scripts = (
        file
        for file in found
        if file.endswith(".py") and not has_match(settings.ignore_pattern, posixpath.basename(file))
    )
    return Folder(
        source=source,
        address=address,
        header="" if has_own_index else next((file for file in headers if file in found), ""),
        scripts=tuple(scripts),
    )
