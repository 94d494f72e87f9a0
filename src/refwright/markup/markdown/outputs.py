"""Pairs a fence of Python with the fence that shows its output, which makes it an example to be run."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from refwright.markup.sessions import is_session
from refwright.model.nodes import plain_text
from refwright.model.tree import GUESSED, Code, Node, Nodes, Paragraph, Test
from refwright.source.lazy_regex import lazy_regex

_PYTHON = {"py", "python", "python3"}
_PLAIN = {"", "console", "none", "plain", "plaintext", "text", "txt"}
_LABEL = lazy_regex(r"(the |this |which |it )?(out(put)?s?|results?|prints|输出|结果)( is)?[:：]?", re.I)


def marked_test(info: str) -> Test | None:
    """What the words after a fence's language ask for: ``test`` to be run, ``notest`` not to be."""
    words = re.sub(r'"[^"]*"', "", info).replace(".", " ").strip("{ }").split()[1:]
    if "notest" in words:
        return Test("code", options="+SKIP")
    return Test("code") if "test" in words else None


def with_outputs_paired(nodes: Sequence[Node]) -> Nodes:
    """The blocks, with the two of each pair marked."""
    paired = list(nodes)
    for index, code in enumerate(nodes):
        if not isinstance(code, Code) or code.language not in _PYTHON or is_session(code.text):
            continue
        following = nodes[index + 1 : index + 3]
        is_labelled = bool(following) and isinstance(following[0], Paragraph) and _is_label(following[0].children)
        output = next(iter(following[1:] if is_labelled else following), None)
        if not isinstance(output, Code) or output.test or is_session(output.text) or output.text.startswith("$ "):
            continue
        is_named = output.language in ("output", "stdout") or _is_label(output.caption)
        is_sure = is_named or is_labelled or code.test
        if is_named or (output.language in _PLAIN and (is_labelled or code.test or "print(" in code.text)):
            paired[index] = replace(code, test=code.test or Test("code"))
            paired[index + (2 if is_labelled else 1)] = replace(
                output, test=Test("output", options="" if is_sure else f"+{GUESSED}")
            )
    return tuple(paired)


def _is_label(nodes: Nodes) -> bool:
    return bool(_LABEL.fullmatch(plain_text(nodes)))
