"""Matplotlib's ``plot`` directive, with a body or a script."""

import posixpath
import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from refwright.markup.sessions import is_session
from refwright.model.nodes import of_kind
from refwright.model.outputs import Display
from refwright.model.runs import RunCell
from refwright.model.tree import Box, Code, Directive, Image, Node, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension, read_settings
from refwright.pages.nodes.code import written_code
from refwright.pages.nodes.outputs import picture
from refwright.pages.running.sessions import Part, configured_code, join_session, session_name, without_prompts
from refwright.pages.running.store import CellResult
from refwright.source.causes import Cause
from refwright.source.files import Unreadable, join
from refwright.source.text import Text

_USUAL_DPI = 80
_CLOSE_FIGURES = "__import__('matplotlib.pyplot').pyplot.close('all')"


class PlotSettings(Struct, frozen=True):
    """With Matplotlib's defaults."""

    plot_include_source: bool = False
    plot_pre_code: str = "import numpy as np\nfrom matplotlib import pyplot as plt"
    plot_basedir: str = ""
    plot_working_directory: str = ""
    plot_formats: Any = ()
    plot_rcparams: dict[str, Any] = {}


def plot(draft: Draft, directive: Directive) -> Nodes:
    """The figures, with the code if that is asked for. Until it is run, the code stands in for them."""
    settings, options = read_settings(draft, PlotSettings, directive.at), directive.options
    caption: Nodes = (Paragraph((options["caption"],)),) if options.get("caption") else ()
    code_caption = (options["code-caption"],) if options.get("code-caption") else ()
    if directive.argument:
        caption = caption or draft.expand(directive.children)
        if not (source := _script(draft, directive, settings)):
            return caption
        listing: Nodes = (Code(source.value.strip("\n"), "python", caption=code_caption),)
    elif body := of_kind(Code, directive.children):
        source = written_code(draft, body[0])
        listing = draft.expand((replace(body[0], caption=code_caption),))
    else:
        return caption
    wanted = options.get("include-source")
    includes_source = settings.plot_include_source if wanted is None else wanted.lower() not in ("no", "0", "false")

    def show(results: list[CellResult]) -> Nodes:
        displays = [output for result in results for output in result.outputs or () if isinstance(output, Display)]
        figures = tuple(filter(None, (_figure(draft, display, options) for display in displays)))
        is_drawn = all(result.is_done for result in results) or "nofigs" in options
        return (*(listing if includes_source or not is_drawn else ()), *_captioned(figures, caption))

    context = options.get("context")
    if context is None:
        session, is_new = session_name(draft, "plot", restarts=True)
    else:
        session, is_new = session_name(draft, "plot-context", restarts=context == "reset")
    part = Part(
        kind="plot",
        cells=_cells(draft, directive, settings, source, is_new=is_new),
        label="plot",
        at=directive.at,
        is_seen="nofigs" not in options,
        script=source.position(0).file if directive.argument else "",
        folder=_folder(draft, settings, source.position(0).file if directive.argument else ""),
        drawing={"savefig.dpi": _dpi(settings.plot_formats), **settings.plot_rcparams},
    )
    return join_session(draft, session, part, show)


def _script(draft: Draft, directive: Directive, settings: PlotSettings) -> Text | None:
    """The script that the argument names, or None after reporting why there is none."""
    files, path = draft.library.files, directive.argument.split()[0]
    usual = join(draft.library.docs, settings.plot_basedir, path.lstrip("/"))
    file = usual if files.is_own_file(usual) else draft.find_file(path, directive.at, Cause.MISSING_INCLUDE)
    try:
        return files.read_python(file) if file else None
    except Unreadable as error:
        draft.diagnostics.append(error.diagnostic)
        return None


def _cells(draft: Draft, directive: Directive, settings: PlotSettings, source: Text, *, is_new: bool) -> list[RunCell]:
    options, place = directive.options, draft.position(directive.at)
    before = [configured_code(draft, "plot_pre_code", settings.plot_pre_code, directive.at)] if is_new else []
    if options.get("context") == "close-figs":
        before.append(Text.derived(_CLOSE_FIGURES, place))
    steps = [*before, without_prompts(source) if _has_prompts(source.value, options.get("format", "")) else source]
    if function := directive.argument.split()[1:2]:
        steps.append(Text.derived(f"{function[0]}()", place))
    cells = [RunCell(step, shows_value=False, figures="ignore") for step in steps]
    if "nofigs" not in options:
        cells[-1] = replace(cells[-1], figures="keep" if "context" in options else "close")
    return cells


def _has_prompts(code: str, declared: str) -> bool:
    """A script may well have a docstring with an example, so prompts count only in what is not Python."""
    if declared or not is_session(code):
        return declared == "doctest"
    try:
        compile(code, "plot", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return True
    return False


def _folder(draft: Draft, settings: PlotSettings, script: str) -> str:
    """Where the code runs. Empty for the usual place."""
    if settings.plot_working_directory:
        return draft.library.files.name_of(join(draft.library.docs, settings.plot_working_directory))
    return join(posixpath.dirname(script) or ".") if script else ""


def _dpi(formats: Any) -> int:
    """That of the ``png`` in ``plot_formats``, which is a list of names and pairs, or one string."""
    found = re.search(r"(?<![\w.])png['\"]?\s*[:,]\s*(\d{1,4})\b", str(formats))
    return int(found[1]) if found else _USUAL_DPI


def _figure(draft: Draft, display: Display, options: dict[str, str]) -> Image | None:
    image = picture(draft, display, options.get("alt") or "Figure drawn by the code")
    if image is None:
        return None
    width, scale = options.get("width", ""), options.get("scale", "").rstrip("% ")
    if not width and scale.isdecimal() and (png := display.pictures.get("image/png")):
        width = str(int.from_bytes(png[16:20]) * int(scale) // 100)  # Where a PNG's header has its width.
    return replace(image, width=width, height=options.get("height", ""))


def _captioned(figures: tuple[Image, ...], caption: Nodes) -> Nodes:
    if not figures:
        return caption
    pictures: list[Node] = [Paragraph((figure,)) for figure in figures]
    if caption and isinstance(first := caption[0], Paragraph):
        return (Box("figure", tuple(pictures), first.children), *caption[1:])
    return (Box("figure", (*pictures, *caption)),)


EXTENSION = Extension(
    names=("matplotlib.sphinxext.plot_directive",),
    effect="`plot`, whose figures [`--run`](running.md) draws",
    settings=PlotSettings,
)
