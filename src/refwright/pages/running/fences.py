"""markdown-exec: a fence with ``exec="true"`` is run, and what it prints takes its place."""

import re

from msgspec.structs import replace

from refwright.markup.lines import split_lines
from refwright.markup.markdown.fences import is_on
from refwright.markup.rawhtml import html_nodes
from refwright.model.outputs import Display, Outputs, Stream
from refwright.model.runs import RunCell
from refwright.model.tree import Box, Code, Line, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.nodes.code import place_code, written_code
from refwright.pages.nodes.outputs import output_nodes, picture, terminal_lines
from refwright.pages.running.sessions import Part, cut_lines, join_session, session_name, without_prompts
from refwright.pages.running.store import CellResult
from refwright.source.causes import Cause
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_PYTHON = ("py", "python", "pycon")
_SHELLS = {"bash": "bash", "sh": "sh", "console": "sh"}
_HIDDEN_LINE = "markdown-exec: hide"
_SVG = lazy_regex(r"\s*(<\?xml[^>]*>\s*)?(<!DOCTYPE[^>]*>\s*)?<svg\b.*</svg>\s*", re.S)


def executed_fence(draft: Draft, code: Code) -> Nodes:
    """The result, with the source where the fence asks for it. Until it is run, the source stands in for it."""
    options, language, at = code.exec_options, code.language, code.at
    source = written_code(draft, code)
    placed = place_code(draft, replace(code, exec_options={}))
    listing = tuple(_without_hidden_lines(node) if isinstance(node, Code) else node for node in placed)
    if language in ("md", "markdown"):
        return _arranged(draft, listing, _markdown(draft, source), options)
    if language not in _PYTHON and language not in _SHELLS:
        draft.report(at, Cause.UNSUPPORTED_OPTION, f"a '{language}' fence is never run, and is shown as code", "exec")
        return listing

    def show(results: list[CellResult]) -> Nodes:
        if not results[0].is_done:
            return listing
        return _arranged(draft, listing, _result(draft, _printed(results[0].outputs or ()), options, at), options)

    cell = RunCell(
        _statements(source, language),
        may_fail=options.get("returncode", "0") != "0",
        shows_value=False,
        figures="ignore",
        shell=_SHELLS.get(language, ""),
    )
    shared = "" if cell.shell else options.get("session", "")
    session = f"shared {shared}" if shared else session_name(draft, "fence", restarts=True)[0]
    part = Part(
        "fence", [cell], "markdown-exec fence", at, folder=join(options.get("workdir") or "."), shared_as=shared
    )
    return join_session(draft, session, part, show)


def _statements(source: Text, language: str) -> Text:
    if language == "pycon":
        return without_prompts(source)
    if language == "console":
        typed = (line for line in split_lines(source.value) if line.text.startswith(("$ ", "% ")))
        return cut_lines(source, [Line(line.text[2:], line.at + 2) for line in typed])
    return source


def _without_hidden_lines(code: Code) -> Code:
    return replace(code, text="\n".join(line for line in code.text.split("\n") if _HIDDEN_LINE not in line).strip("\n"))


def _printed(outputs: Outputs) -> str:
    """What Python's own ``print`` gave, which comes as a display; or else all that a shell wrote."""
    own = [
        output.texts["text/plain"] for output in outputs if isinstance(output, Display) and "text/plain" in output.texts
    ]
    return own[-1] if own else "".join(output.text for output in outputs if isinstance(output, Stream))


def _result(draft: Draft, printed: str, options: dict[str, str], at: int) -> Nodes:
    if not printed.strip():
        return ()
    if "result" in options or options.get("source") == "console":
        return output_nodes(draft, (Stream(printed),), at)
    if not is_on(options.get("html", "")):
        return _markdown(draft, Text.derived("\n".join(terminal_lines(printed)), draft.position(at)))
    # The sanitiser would remove an inline drawing, which is harmless as a picture of its own.
    drawing = Display(pictures={"image/svg+xml": printed.strip().encode()})
    if (
        _SVG.fullmatch(printed)
        and "xmlns" in printed
        and (image := picture(draft, drawing, "Figure drawn by the code"))
    ):
        return (Box("figure", (Paragraph((image,)),)),)
    with draft.within(text=Text.derived(printed, draft.position(at))):
        return draft.expand(html_nodes(printed, 0))


def _markdown(draft: Draft, text: Text) -> Nodes:
    with draft.within(text=text):
        return draft.expand_document(draft.library.parse(text.value, "markdown"))


def _arranged(draft: Draft, source: Nodes, result: Nodes, options: dict[str, str]) -> Nodes:
    where = options.get("source", "")
    if where in ("tabbed-left", "tabbed-right"):
        draft.has_groups = True
        titles = [title.strip() for title in options.get("tabs", "Source|Result").split("|")]
        tabs = (Box("tab", source, (titles[0],)), Box("tab", result, (titles[-1],)))
        return tabs if where == "tabbed-left" else tabs[::-1]
    if where == "below":
        return (*result, *source)
    return (*source, *result) if where else result
