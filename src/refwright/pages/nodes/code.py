"""Places code blocks on a page with their hidden setup, and finds their lines in the text again."""

from msgspec.structs import replace

from refwright.markup.sessions import is_session
from refwright.model.tree import PYTHON_NAMES, Box, Code, Nodes, Test
from refwright.model.written import Block
from refwright.pages.draft import Draft
from refwright.source.patterns import matches_under
from refwright.source.text import Text


def place_code(draft: Draft, code: Code) -> Nodes:
    """The block in the page's language unless it names one."""
    cursor = draft.cursor
    code = replace(code, language=code.language or cursor.language, caption=draft.expand(code.caption))
    patterns = draft.library.options.run_blocks
    is_plain = not code.test and code.language in PYTHON_NAMES - {"default"} and not is_session(code.text)
    if patterns and is_plain and any(matches_under(each, draft.position(code.at).file) for each in patterns):
        code = replace(code, test=Test("code"))
    if draft.library.is_survey and code.text and not cursor.is_excerpt:
        draft.blocks.append((cursor.symbol, Block(_located(cursor.text, code), code.language, code.test)))
    if code.test and code.test.is_hidden:
        draft.hidden += [(cursor.symbol, code)] * (code.test.kind not in ("output", "cleanup"))
        return ()
    is_run = code.test.kind != "output" if code.test else code.language in PYTHON_NAMES and is_session(code.text)
    return (*_folded_setup(draft, code), code) if is_run else (code,)


def _folded_setup(draft: Draft, code: Code) -> Nodes:
    """The hidden code that an example needs and that the page has not offered yet."""

    def groups(each: Code) -> set[str]:
        return set(each.test.groups if each.test and each.test.groups else ["default"])

    def is_needed(owner: str, each: Code) -> bool:
        return owner in ("", draft.cursor.symbol) and bool(groups(each) & {"*", *groups(code)})

    setup = draft.library.options.doctest_global_setup.strip() if draft.count("example") == 1 else ""
    needed = [Code(setup, "python")] * bool(setup) + [each for owner, each in draft.hidden if is_needed(owner, each)]
    draft.hidden = [(owner, each) for owner, each in draft.hidden if not is_needed(owner, each)]
    return (Box("dropdown", tuple(needed), ("Setup",)),) if needed else ()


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
        stop = found + len(line)
        ranges += [(found, end + 1)] if stop == end else [(found, stop), (end, end + 1)]
        start = end + 1
    return text.pick([*ranges[:-1], (ranges[-1][0], end)])
