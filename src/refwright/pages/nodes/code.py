"""Places code blocks on a page with their hidden setup, and records where their lines were written."""

import re
from functools import lru_cache

from msgspec.structs import replace

from refwright.markup.sessions import is_session, read_session
from refwright.model.tree import PYTHON_NAMES, Box, Code, Nodes, Test
from refwright.model.written import Block
from refwright.pages.draft import Draft
from refwright.source.lazy_regex import lazy_regex
from refwright.source.patterns import matches_under
from refwright.source.text import Text

_SETUP_TITLE = "Setup code for the examples"
_STRING_OR_COMMENT = lazy_regex(
    r"""(?P<string>\"\"\"(?s:\\.|[^\\])*?\"\"\"|'''(?s:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
    r"|^[ \t]*+#.*\n?|[ \t]*+#.*",
    re.M,
)


def place_code(draft: Draft, code: Code) -> Nodes:
    """The block in the page's language unless it names one."""
    cursor = draft.cursor
    written = code
    code = replace(code, language=code.language or cursor.language, caption=draft.expand(code.caption), line_starts=())
    patterns = draft.library.options.run_blocks
    is_plain = not code.test and code.language in PYTHON_NAMES - {"default"} and not is_session(code.text)
    if patterns and is_plain and any(matches_under(pattern, draft.position(code.at).file) for pattern in patterns):
        code = replace(code, test=Test("code"))
    if draft.library.is_survey and code.text and not cursor.is_excerpt:
        draft.blocks.append((cursor.symbol, Block(written_code(draft, written), code.language, code.test)))
    if code.test and code.test.is_hidden:
        if code.test.kind not in ("output", "cleanup") and not _is_remark(code):
            draft.hidden.append((cursor.symbol, code))
        return ()
    is_run = code.test.kind != "output" if code.test else code.language in PYTHON_NAMES and is_session(code.text)
    return (*_folded_setup(draft, code), code) if is_run else (code,)


def written_code(draft: Draft, code: Code) -> Text:
    """The text of a block that has not been placed yet, with the place of each line."""
    return _source(draft.cursor.text, code.text, code.line_starts) or Text.derived(code.text, draft.position(code.at))


def _is_remark(hidden: Code) -> bool:
    """Whether a hidden session starts with prose, as in a note to other authors on how a list was made."""
    return is_session(hidden.text) and not hidden.text.lstrip().startswith((">>>", "#"))


def _folded_setup(draft: Draft, code: Code) -> Nodes:
    """The hidden code that an example needs and that the page has not offered yet."""

    def groups(block: Code) -> set[str]:
        return set(block.test.groups if block.test and block.test.groups else ["default"])

    def is_needed(owner: str, block: Code) -> bool:
        return owner in ("", draft.cursor.symbol) and bool(groups(block) & {"*", *groups(code)})

    setup = draft.library.options.doctest_global_setup.strip() if draft.count("example") == 1 else ""
    needed = [Code(setup, "python")] if setup else []
    needed += [block for owner, block in draft.hidden if is_needed(owner, block)]
    draft.hidden = [(owner, block) for owner, block in draft.hidden if not is_needed(owner, block)]
    shown = (replace(block, text=_without_remarks(block.text)) for block in needed)
    blocks = tuple(block for block in shown if block.text)
    return (Box("dropdown", blocks, (_SETUP_TITLE,), "setup"),) if blocks else ()


@lru_cache(maxsize=16)
def _without_remarks(code: str) -> str:
    """Hidden code without its comments, and without the prose around a session. They were not meant for readers."""
    if is_session(code):
        code = "\n".join(line.text for statement in read_session(code) for line in statement.source)
    return _STRING_OR_COMMENT.sub(lambda found: found["string"] or "", code).strip("\n").rstrip()


def _source(text: Text, code: str, line_starts: tuple[int, ...]) -> Text | None:
    """A block's lines, cut out of the text that it was read from. None if the reader has changed any of them."""
    whole, lines = text.value, code.split("\n")
    if len(lines) != len(line_starts):
        return None
    ranges: list[tuple[int, int]] = []
    next_line = 0
    for line, recorded in zip(lines, line_starts, strict=True):
        start = next_line if ranges and not line else recorded  # A blank line has no character to mark its place.
        if start < next_line or not whole.startswith(line, start):
            return None
        stop = start + len(line)
        line_end = whole.find("\n", stop)
        line_end = len(whole) if line_end < 0 else line_end
        ranges += [(start, stop + 1)] if stop == line_end else [(start, stop), (line_end, line_end + 1)]
        next_line = line_end + 1
    return text.pick([*ranges[:-1], (ranges[-1][0], next_line - 1)])  # Without the last line's end.
