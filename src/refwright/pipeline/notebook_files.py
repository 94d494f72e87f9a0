"""What notebooks and galleries change about which files are pages, and which are copied."""

import posixpath
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from refwright.model.pages import Page
from refwright.pages.library import Library
from refwright.source.patterns import matches_under


def is_taken_as_page(library: Library, file: str) -> bool:
    """Whether a file with the suffix of a page is one. mkdocs-jupyter has lists of its own."""
    options = library.options
    plugin = options.values["plugins"].get("mkdocs-jupyter") if options.tool == "mkdocs" else None
    if plugin is None or file.endswith(".md"):
        return True

    def is_listed(setting: str, default: list[str]) -> bool:
        patterns = plugin[setting] if isinstance(plugin.get(setting), list) else default
        return any(PurePosixPath("/", file).match(str(pattern)) for pattern in patterns if str(pattern).strip("./"))

    return is_listed("include", ["*"]) and not is_listed("ignore", [])


def gallery_examples(library: Library, exclude: tuple[str, ...]) -> dict[str, str]:
    """The script of each example's page. It takes the place of what an earlier run of Sphinx left in the docs."""
    if not library.options.uses("sphinx_gallery"):
        return {}
    from refwright.pages.gallery.layout import every_example

    return {
        name: script
        for name, script in every_example(library)
        if not any(matches_under(pattern, f"{name}.rst") for pattern in library.options.exclude_patterns)
        and not any(matches_under(pattern, script) for pattern in exclude)
    }


def published_notebooks(library: Library, pages: Mapping[str, Page]) -> Iterator[tuple[str, str]]:
    """The address and the file of each notebook that its tool puts beside the page."""
    options = library.options
    plugin = options.values["plugins"].get("mkdocs-jupyter", {}) if options.tool == "mkdocs" else {}
    for name, page in pages.items():
        if options.uses("nbsphinx") and page.cells:
            yield f"{name}.ipynb", page.source
        elif plugin.get("include_source") and page.source.endswith((".ipynb", ".py")):
            has_folder = options.directory_urls and posixpath.basename(name) != "index"
            folder = name if has_folder else posixpath.dirname(name)
            yield posixpath.join(folder, posixpath.basename(page.source)), page.source
