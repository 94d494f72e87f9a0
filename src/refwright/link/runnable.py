"""Which blocks are examples, and which of those can be run."""

import re
from collections.abc import Sequence

from refwright.extract.python.syntax import parse_quietly
from refwright.markup.sessions import is_session, read_session
from refwright.model.coverage import ExampleState
from refwright.model.tree import PYTHON_NAMES
from refwright.model.written import Block

_SESSION_LANGUAGES = {*PYTHON_NAMES, "console", "doctest", "none", "text"}
_SKIP = re.compile(r"#\s*x?doctest:.*\+SKIP")


def has_session(block: Block) -> bool:
    """Whether a block is a session of Python."""
    is_other = block.test is not None and block.test.kind != "session"
    code = block.text.value
    if is_other or block.language not in _SESSION_LANGUAGES or not is_session(code):
        return False
    # In code that parses as a whole, a prompt can only be inside a string.
    return code.lstrip().startswith(">>>") or isinstance(parse_quietly(code), SyntaxError)


def is_example(block: Block) -> bool:
    """Whether a block shows the reader some Python."""
    if block.test:
        return block.test.kind in ("code", "session") and not block.test.is_hidden
    if has_session(block) or block.language != "default":
        return has_session(block) or block.language in PYTHON_NAMES
    code = block.text.value
    return bool(re.search(r"\w\(|^(import|from) ", code, re.M)) and (
        not isinstance(parse_quietly(code), SyntaxError) or bool(re.search(r"^[\w.]+ = [\w.]+\(|^import ", code, re.M))
    )


def example_state(blocks: Sequence[Block]) -> ExampleState:
    """The best that can be said of the examples of one docstring."""
    is_skipping = False
    for block in blocks:
        if block.test and "+SKIP" in block.test.options:
            continue
        if block.test and block.test.kind == "code":
            return "runnable"
        for source, _ in read_session(block.text.value) if has_session(block) else ():
            is_comment = all(line.text.lstrip().startswith("#") or not line.text for line in source)
            is_marked = any(_SKIP.search(line.text) for line in source)
            # On a line of its own, xdoctest's flag holds from there on.
            is_skipping = (is_skipping and not any("-SKIP" in line.text for line in source)) or (
                is_comment and is_marked
            )
            if not (is_comment or is_marked or is_skipping):
                return "runnable"
    return "shown" if any(map(is_example, blocks)) else "none"
