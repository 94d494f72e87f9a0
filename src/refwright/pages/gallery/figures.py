"""The figures that ``--run`` has kept for a script, which its card and other pages show too."""

import posixpath
from collections.abc import Iterable

from refwright.model.outputs import Display, Outputs
from refwright.model.runs import RunCell, Runnable
from refwright.pages.draft import Draft
from refwright.pages.gallery.layout import every_example, example_named, gallery_settings
from refwright.pages.gallery.script import Script, read_script
from refwright.pages.library import Library
from refwright.pages.nodes.outputs import picture
from refwright.pages.notebooks.code_cells import trimmed_code
from refwright.pages.running.notebooks import script_runnable
from refwright.pages.running.store import look_up
from refwright.source.files import Unreadable, join
from refwright.source.lazy_regex import lazy_regex

_FIGURE_FILE = lazy_regex(
    r"(?:(?P<folder>.*)/)?(?P<copied>_)?images/(?:thumb/)?sphx_glr_(?P<name>.+)_(?P<number>\d{3}|thumb)\.[\w*]+"
)


def runnable_of(library: Library, file: str, script: Script) -> Runnable:
    """A script as ``--run`` executes it."""
    return script_runnable(library, file, [RunCell(trimmed_code(code)) for code in script.code])


def thumbnail_of(draft: Draft, script: Script, outputs: Iterable[Outputs]) -> str:
    """The image that stands for a script: the one that it names, else a figure, else the project's default."""
    library, number = draft.library, script.settings.get("thumbnail_number")
    if number is None and (named := _project_image(draft, script.settings.get("thumbnail_path"))):
        return named
    figure = _figure(draft, outputs, number if isinstance(number, int) else 1)
    return figure or _project_image(draft, gallery_settings(library.options).default_thumb_file)


def gallery_image(draft: Draft, path: str) -> str | None:
    """The image for a path at which sphinx-gallery would write a figure, or to which Sphinx would copy that.

    It is empty if the script has not drawn the figure, and None if the path is no script's.
    """
    library = draft.library
    start = "." if path.startswith("/") else posixpath.dirname(draft.name)
    match = _FIGURE_FILE.fullmatch(join(start, path.lstrip("/")))
    if not match:
        return None
    if match["copied"]:
        file = next((file for page, file in every_example(library) if posixpath.basename(page) == match["name"]), None)
    else:
        file = example_named(library, join(match["folder"] or ".", match["name"]))
    if not file:
        return None
    try:
        script = read_script(library.files.read_python(file))
    except Unreadable:
        return ""
    outputs = look_up(library, runnable_of(library, file, script))
    number = match["number"]
    return thumbnail_of(draft, script, outputs) if number == "thumb" else _figure(draft, outputs, int(number))


def _figure(draft: Draft, outputs: Iterable[Outputs], number: int) -> str:
    """Figures count from 1, or from the end if the number is negative."""
    figures = [output for cell in outputs for output in cell if isinstance(output, Display) and output.pictures]
    if not 0 < abs(number) <= len(figures):
        return ""
    image = picture(draft, figures[number - 1 if number > 0 else number])
    return image.url if image else ""


def _project_image(draft: Draft, path: object) -> str:
    if not isinstance(path, str) or not draft.library.files.is_own_file(file := join(draft.library.docs, path)):
        return ""
    draft.images.append(file)
    return file
