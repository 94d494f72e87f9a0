"""A cell of code on its page: the code, its outputs, and what ``check`` is given of it."""

import re

from refwright.markup.notebooks.magics import cell_language, without_magics
from refwright.model.outputs import Outputs, Stream
from refwright.model.tree import Box, Code, Nodes
from refwright.model.written import Block
from refwright.pages.draft import Draft
from refwright.pages.nodes.outputs import output_nodes
from refwright.pages.notebooks.tools import Look, Showing
from refwright.source.text import Text


def trimmed_code(source: Text) -> Text:
    """Code without the blank lines before it and the space after it."""
    blank = re.match(r"(?:[ \t]*\n)*", source.value)
    assert blank
    return source.slice(blank.end(), max(len(source.value.rstrip()), blank.end()))


def record_for_check(draft: Draft, source: Text, *, may_fail: bool) -> None:
    """Gives the rules the Python of a cell. A hidden cell counts too, as later ones use its names."""
    if draft.library.is_survey and source.value and cell_language(source.value) == "python":
        draft.blocks.append(("", Block(without_magics(source), "python", may_fail=may_fail)))


def code_cell(draft: Draft, source: Text, language: str, outputs: Outputs, look: Look) -> Nodes:
    """Finished nodes for the code and its outputs."""
    if look.whole == "removed":
        return ()
    nodes: Nodes = ()
    if source.value and look.code != "removed":
        language = cell_language(source.value) if language == "python" else language
        code = Code(source.value, language, numbered_from=1 if look.has_line_numbers else 0)
        nodes += _folded((code,), look.code, look.prompt, "code")
    if look.outputs != "removed":
        kept = (
            output for output in outputs if not (isinstance(output, Stream) and output.name in look.removed_streams)
        )
        with draft.within(text=source):
            nodes += _folded(output_nodes(draft, tuple(kept), 0), look.outputs, look.prompt, "output")
    return _folded(nodes, look.whole, look.prompt, "cell")


def _folded(nodes: Nodes, showing: Showing, prompt: str, part: str) -> Nodes:
    if nodes and showing == "folded":
        return (Box("dropdown", nodes, (prompt.replace("{type}", part),)),)
    return nodes
