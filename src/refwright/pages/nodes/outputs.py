"""Shows the outputs of a cell of code, whether a notebook stored them or ``--run`` did."""

import re
from collections.abc import Iterator
from itertools import groupby

from refwright.markup.math import BadMath, to_mathml
from refwright.markup.rawhtml import html_nodes
from refwright.model.outputs import PICTURE_SUFFIXES, Display, Failure, Output, Outputs, Stream
from refwright.model.tree import Box, Code, Image, Math, Node, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.notices import notices
from refwright.source.causes import Cause
from refwright.source.files import digest
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

LONGEST_UNFOLDED = 30
"""A text of more lines shows its first :data:`_LINES_ABOVE_FOLD`, and the rest on request."""
_LINES_ABOVE_FOLD = 15
_TERMINAL_CODE = lazy_regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_CONTROL = lazy_regex(r"[\x00-\x08\x0b-\x1f\x7f]")
_ACTIVE_TAG = lazy_regex(r"<(script|iframe|input|canvas|svg|video|audio|object|embed|form)(?![\w-])", re.I)
_UNSEEN = lazy_regex(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)", re.I | re.S)
_ONLY_A_TYPE = lazy_regex(r"<[\w.]+(?: object)?(?: at 0x[0-9a-fA-F]+)?>")
"""The text of a value that has nothing to say in text, such as ``<IPython.core.display.HTML object>``."""
_DELIMITED_FORMULA = lazy_regex(r"\$\$([^$]+)\$\$|\$([^$]+)\$|\\\[(.+)\\\]|(\\begin\{.+\})", re.S)


def output_nodes(draft: Draft, outputs: Outputs, at: int, *, alt: str = "") -> Nodes:
    """Finished nodes for the outputs of one cell, to stand right after its code.

    Args:
        draft: The page, which gets the pictures as files of its own.
        outputs: What the cell gave.
        at: The cell's offset in the cursor's text, where anything that is left out is reported.
        alt: Describes the pictures.
    """
    start = len(draft.diagnostics)
    shown = tuple(node for output in _with_streams_joined(outputs) for node in _nodes(draft, output, at, alt))
    shown += notices(draft, start, shown)
    return (Box("group", shown, variant="outputs"),) if shown else ()


def picture(draft: Draft, display: Display, alt: str = "") -> Image | None:
    """The finished node for a display's best picture, if it has any."""
    for kind, suffix in PICTURE_SUFFIXES.items():
        if data := display.pictures.get(kind):
            address = f"_images/{digest(data)}{suffix}"
            draft.made_files[address] = data
            return Image(address, alt, width=str(display.width or ""))
    return None


def _with_streams_joined(outputs: Outputs) -> Iterator[Output]:
    """A kernel cuts printed text into pieces wherever it happens to flush."""
    for name, run in groupby(outputs, key=lambda output: output.name if isinstance(output, Stream) else None):
        if name:
            yield Stream("".join(piece.text for piece in run if isinstance(piece, Stream)), name)
        else:
            yield from run


def _nodes(draft: Draft, output: Output, at: int, alt: str) -> Nodes:
    match output:
        case Stream(text, "stdout"):
            return _text(text)
        case Stream(text):
            return _marked(_text(text), "stderr")
        case Failure(name, message, traceback):
            return _marked(_text(traceback or f"{name}: {message}"), "traceback")
        case Display():
            return _best_form(draft, output, at, alt)


def _marked(nodes: Nodes, variant: str) -> Nodes:
    return (Box("group", nodes, variant=variant),) if nodes else ()


def terminal_lines(text: str) -> list[str]:
    """Text as a terminal would leave it, without its colours."""
    lines = [_last_written(line) for line in _TERMINAL_CODE.sub("", text).split("\n")]
    return "\n".join(lines).strip("\n").splitlines()


def _text(text: str) -> Nodes:
    lines = terminal_lines(text)
    if len(lines) <= LONGEST_UNFOLDED:
        return (_block(lines),) if lines else ()
    above, below = lines[:_LINES_ABOVE_FOLD], lines[_LINES_ABOVE_FOLD:]
    return (_block(above), Box("dropdown", (_block(below),), (f"{len(below):,} more lines",)))


def _last_written(line: str) -> str:
    """A progress bar goes back to the start of its line, and writes it again."""
    states = (_CONTROL.sub("", state).rstrip() for state in reversed(line.split("\r")))
    return next(filter(None, states), "")


def _block(lines: list[str]) -> Code:
    return Code("\n".join(lines), "text", is_output=True)


def _best_form(draft: Draft, display: Display, at: int, alt: str) -> Nodes:
    texts = display.texts
    html, plain = texts.get("text/html", ""), texts.get("text/plain", "")
    active = "" if draft.library.options.trusts_html else _active_part(html)
    if html.strip() and not active:
        return _html(draft, html, at)
    if image := picture(draft, display, alt or "Output of the code above"):
        return (Paragraph((image,)),)
    if markdown := texts.get("text/markdown"):
        return _markdown(draft, markdown, at)
    if formula := _formula(draft, texts.get("text/latex", "")):
        return (formula,)
    is_telling = bool(plain.strip()) and not _ONLY_A_TYPE.fullmatch(plain.strip())
    unshown = active or next((kind for kind in texts if _needs_script(kind)), "")
    if not unshown:
        return _text(plain if is_telling else texts.get("text/latex") or texts.get("application/json") or plain)
    draft.report(at, Cause.REMOVED_HTML, f"an output needs a script or a player ({unshown}), and is not shown", unshown)
    if is_telling:
        return _text(plain)
    return _html(draft, html, at) if re.sub(r"<[^>]*>", "", _UNSEEN.sub("", html)).strip() else ()


def _needs_script(kind: str) -> bool:
    return kind.startswith("application/") and kind != "application/json"


def _active_part(html: str) -> str:
    """The first tag that the sanitiser would remove, and without which the HTML would not say the same."""
    tags = [tag.lower() for tag in _ACTIVE_TAG.findall(html)]
    is_table_with_buttons = "<table" in _UNSEEN.sub("", html) and "input" not in tags  # As Colab shows a data frame.
    return "" if is_table_with_buttons else next(iter(tags), "")


def _html(draft: Draft, html: str, at: int) -> Nodes:
    # A program wrote it, so its links are nobody's fault, and its ids are no anchors of the page.
    with draft.within(text=Text.derived(html, draft.position(at)), is_excerpt=True):
        return (Box("group", draft.expand(html_nodes(html, 0)), variant="rich"),)


def _markdown(draft: Draft, markdown: str, at: int) -> Nodes:
    text = Text.derived(markdown, draft.position(at))
    with draft.within(text=text, markup="markdown", is_excerpt=True, in_entry=True, language="text"):
        return (Box("group", draft.expand_document(draft.library.parse(markdown, "markdown")), variant="rich"),)


def _formula(draft: Draft, latex: str) -> Node | None:
    """None for LaTeX that is not one formula, such as a table."""
    if not (match := _DELIMITED_FORMULA.fullmatch(latex.strip())):
        return None
    source = next(filter(None, match.groups()))
    try:
        return Paragraph((Math(source, to_mathml(source, draft.library.options.math_macros, display=True), True),))
    except BadMath:
        return None
