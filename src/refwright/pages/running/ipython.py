"""IPython's ``ipython`` directive: statements that are run in one shell for the page, and shown as a session."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from refwright.markup.lines import Lines, joined, split_lines, trimmed
from refwright.model.nodes import of_kind
from refwright.model.outputs import Display, Failure, Output, Stream
from refwright.model.runs import RunCell
from refwright.model.tree import Box, Code, Directive, Line, Node, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension, read_settings
from refwright.pages.nodes.code import written_code
from refwright.pages.nodes.outputs import picture, terminal_lines
from refwright.pages.running.sessions import Part, configured_code, cut_lines, join_session, session_name
from refwright.pages.running.store import CellResult
from refwright.source.lazy_regex import lazy_regex
from refwright.source.python.parsing import parse_python

_PROMPT = lazy_regex(r"In \[\d*\]:(?: |$)")
_OUTPUT_PROMPT = lazy_regex(r"^Out\[\d*\]:")
_CONTINUATION = lazy_regex(r" *\.{3,}:(?: |$)")
_DECORATOR = lazy_regex(r"@(suppress|verbatim|doctest|savefig|okexcept|okwarning)\b")
_GOES_ON = lazy_regex(r"\s|(else|elif|except|finally)\b")
_MAGIC = lazy_regex(r"([\w, ]+=\s*)?[%!?]|[\w.]+\?+$")
_USUAL_IMPORTS = """
try:
    import numpy as np
    import matplotlib.pyplot as plt
except ImportError:
    pass
"""


class IPythonSettings(Struct, frozen=True):
    """With IPython's defaults."""

    ipython_execlines: tuple[str, ...] = (_USUAL_IMPORTS,)


class _Input(NamedTuple):
    """What is typed at one prompt."""

    lines: list[Line]
    flags: set[str]
    """The directive's options, and the pseudo-decorators above it, such as ``suppress``."""
    written_output: list[Line]
    comments: list[Line]
    """Those above it."""


def ipython(draft: Draft, directive: Directive) -> Nodes:
    """The session with its outputs and saved figures. Until it is run, the body as it is written."""
    if not (body := of_kind(Code, directive.children)):
        return ()
    text, as_written = written_code(draft, body[0]), draft.expand(directive.children)
    inputs = _inputs(split_lines(text.value), set(directive.options))
    run = [typed for typed in inputs if "verbatim" not in typed.flags and typed.lines]
    session, is_new = session_name(draft, "ipython", restarts=False)
    cells = []
    if is_new:
        lines = read_settings(draft, IPythonSettings, directive.at).ipython_execlines
        setup = configured_code(draft, "ipython_execlines", "\n".join(lines), directive.at)
        cells.append(RunCell(setup, shows_value=False, figures="ignore"))
    cells += (
        RunCell(
            cut_lines(text, typed.lines),
            may_fail="okexcept" in typed.flags,
            figures="keep" if "savefig" in typed.flags else "ignore",
        )
        for typed in run
    )
    if not run:
        return () if "suppress" in directive.options else as_written

    def show(results: list[CellResult]) -> Nodes:
        if all(result.is_done for result in results):
            return tuple(_transcript(draft, inputs, iter(results[len(cells) - len(run) :])))
        return () if "suppress" in directive.options else as_written

    is_seen = any("suppress" not in typed.flags or "savefig" in typed.flags for typed in run)
    part = Part("ipython", cells, "ipython", directive.at, is_seen=is_seen, folder=draft.library.docs)
    return join_session(draft, session, part, show)


def _inputs(lines: Lines, options: set[str]) -> list[_Input]:
    """The body is either plain Python, or a session with ``In [1]:`` prompts."""
    has_prompts = any(_PROMPT.match(line.text) for line in lines)
    inputs: list[_Input] = []
    coming = _Input([], set(options), [], [])
    index = 0
    while index < len(lines):
        line, end = lines[index], index + 1
        if decorator := _DECORATOR.match(line.text):
            coming.flags.add(decorator[1])
        elif line.text.startswith("#"):
            coming.comments.append(line)
        elif has_prompts and not _PROMPT.match(line.text):
            (inputs[-1].written_output if inputs else coming.comments).append(line)
        elif line.text:
            end = _end_of_prompt(lines, index) if has_prompts else _end_of_statement(lines, index)
            coming.lines.extend(
                trimmed([_typed(line) for line in lines[index:end]] if has_prompts else lines[index:end])
            )
            inputs.append(coming)
            coming = _Input([], set(options), [], [])
        index = end
    return [*inputs, coming] if coming.comments else inputs


def _typed(line: Line) -> Line:
    prompt = _PROMPT.match(line.text) or _CONTINUATION.match(line.text)
    return Line(line.text[prompt.end() :], line.at + prompt.end()) if prompt else line


def _end_of_prompt(lines: Lines, start: int) -> int:
    later = range(start + 1, len(lines))
    return next((index for index in later if not _CONTINUATION.match(lines[index].text)), len(lines))


def _end_of_statement(lines: Lines, start: int) -> int:
    """The first line at the margin before which the code is whole."""
    if lines[start].text.startswith("%%"):
        return len(lines)
    for index in range(start + 1, len(lines)):
        text = lines[index].text
        if text and not _GOES_ON.match(text) and _is_whole(joined(lines[start:index])):
            return index
    return len(lines)


def _is_whole(code: str) -> bool:
    try:
        parse_python(code)
    except (SyntaxError, ValueError, RecursionError):
        return bool(_MAGIC.match(code))
    return True


def _transcript(draft: Draft, inputs: list[_Input], results: Iterator[CellResult]) -> Iterator[Node]:
    """One block of prompts and outputs, and then the figures."""
    blocks: list[str] = []
    figures: list[Node] = []
    for typed in inputs:
        is_run = "verbatim" not in typed.flags and typed.lines
        outputs = (next(results).outputs or ()) if is_run else ()
        if "savefig" in typed.flags:
            displays = (output for output in outputs if isinstance(output, Display))
            images = (picture(draft, display, "Figure drawn by the code") for display in displays)
            figures += (Box("figure", (Paragraph((image,)),)) for image in images if image)
        if "suppress" in typed.flags:
            continue
        lines = [comment.text for comment in typed.comments]
        if typed.lines:
            number = draft.count("ipython prompt")
            dots = f"   {'.' * (len(str(number)) + 2)}: "
            lines += [f"In [{number}]: {typed.lines[0].text}", *(dots + line.text for line in typed.lines[1:])]
            lines += (line for output in outputs for line in _output_lines(output, number, typed.flags))
            written = () if is_run else trimmed(typed.written_output)
            lines += (_OUTPUT_PROMPT.sub(f"Out[{number}]:", line.text) for line in written)
        blocks.append("\n".join(lines))
    if blocks:
        yield Code("\n\n".join(blocks), "ipython")
    yield from figures


def _output_lines(output: Output, number: int, flags: set[str]) -> list[str]:
    match output:
        case Stream(text, name):
            return [] if name == "stderr" and "okwarning" in flags else terminal_lines(text)
        case Failure(name, message):
            return f"{name}: {message}".split("\n")
        case Display(texts):
            lines = terminal_lines(texts.get("text/plain", ""))
            if len(lines) > 1:
                return [f"Out[{number}]:", *lines]
            return [f"Out[{number}]: {line}" for line in lines]


EXTENSION = Extension(
    names=("IPython.sphinxext.ipython_directive",),
    effect="`ipython`, whose outputs [`--run`](running.md) makes",
    settings=IPythonSettings,
)
