"""Places code blocks on a page, and finds their lines in the text again."""

from msgspec.structs import replace

from refwright.link.draft import Draft
from refwright.model.tree import Code, Nodes
from refwright.model.written import Block
from refwright.source.text import Text


def place_code(draft: Draft, code: Code) -> Nodes:
    """The block in the page's language unless it names one."""
    cursor = draft.cursor
    code = replace(code, language=code.language or cursor.language, caption=draft.expand(code.caption))
    if draft.library.is_survey and code.text and not cursor.is_excerpt:
        draft.blocks.append((cursor.symbol, Block(_located(cursor.text, code), code.language, code.test)))
    return () if code.test and code.test.is_hidden else (code,)


def _located(text: Text, code: Code) -> Text:
    """A block's lines are pieces of consecutive lines of the text."""
    whole = text.value
    ranges = []
    start = whole.rfind("\n", 0, code.at) + 1
    column = code.at - start
    for line in code.text.split("\n"):
        end = whole.find("\n", start)
        end = len(whole) if end < 0 else end
        found = start + column if whole.startswith(line, start + column, end) else whole.rfind(line, start, end)
        if found < 0:
            return Text.derived(code.text, text.position(code.at))
        ranges += [(found, found + len(line)), (end, end + 1)]
        start = end + 1
    return text.pick(ranges[:-1])
