"""Which blocks are examples, and which of those can be run."""

import re
from collections.abc import Sequence

from refwright.extract.python.syntax import parse_quietly
from refwright.model.coverage import ExampleState
from refwright.model.tree import PYTHON_NAMES
from refwright.model.written import Block
from refwright.survey.steps import has_session, scripts_of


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
    """Whether a docstring has an example that can be run, only ones that are shown, or none."""
    if any(step.is_shown and not step.skip for script in scripts_of(blocks).values() for step in script):
        return "runnable"
    return "shown" if any(map(is_example, blocks)) else "none"
