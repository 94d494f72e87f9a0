"""Splits a ``>>>`` session into statements and their output.

It takes what doctest takes, and what xdoctest adds: a statement may go on after ``>>>`` or, inside
a bracket, after no prompt at all, and a printed array may hold blank lines.
"""

import re
from typing import NamedTuple

from refwright.markup.lines import Lines, indent_of, joined, split_lines
from refwright.model.tree import Line
from refwright.source.lazy_regex import lazy_regex

_PROMPT = lazy_regex(r" *(>>>|\.\.\.)(?: |$)")
_HAS_PROMPT = lazy_regex(r"^ *>>>(?: |$)", re.M)
_TOKEN = lazy_regex(
    r"""\#.*|\"\"\"(?s:\\.|[^\\])*?\"\"\"|'''(?s:\\.|[^\\])*?'''|\"\"\"|'''"""
    r"""|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|\(|\[|\{|\)|\]|\}"""
)
_DEPTH_CHANGES = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_GOES_ON = lazy_regex(r"\s+[^\s#]|(else|elif|except|finally)\b")
_OPENS_BLOCK = lazy_regex(r"(async|class|def|for|if|match|try|while|with)\b|@")
_MAY_GO_ON = lazy_regex(r"""[#"'\\{}]""")


class Statement(NamedTuple):
    """What is typed at one prompt, and the output that is shown for it."""

    source: list[Line]
    """Without the prompts."""
    output: list[Line]


def is_session(text: str) -> bool:
    """Whether a block has a prompt."""
    return ">>>" in text and bool(_HAS_PROMPT.search(text))


def read_session(text: str) -> list[Statement]:
    """The statements of a block. Prose between them is left out."""
    lines = split_lines(text)
    statements = []
    index = 0
    while index < len(lines):
        if _prompt(lines[index]) != ">>>":
            index += 1
            continue
        margin = indent_of(lines[index])
        source = _source(lines, index, margin)
        output = _output(lines, index + len(source), margin)
        statements.append(Statement(source, output))
        index += len(source) + len(output)
    return statements


class _Brackets:
    """Whether some code, which grows by lines, ends inside a bracket or a long string, or with a backslash."""

    def __init__(self, code: str) -> None:
        self._depth = 0
        self._quote = ""
        self.add(code)

    def add(self, line: str) -> None:
        code, self._quote = f"{self._quote}{line}\n", ""
        for token in _TOKEN.findall(code):
            if token in ('"""', "'''"):
                self._quote = token
                break
            self._depth += _DEPTH_CHANGES.get(token, 0)
        self.is_open = bool(self._quote) or self._depth > 0 or line.endswith("\\")


def _prompt(line: Line) -> str:
    return match[1] if (match := _PROMPT.match(line.text)) else ""


def _typed(line: Line, margin: int = 0) -> Line:
    start = match.end() if (match := _PROMPT.match(line.text)) else min(margin, indent_of(line))
    return Line(line.text[start:], line.at + start)


def _source(lines: Lines, start: int, margin: int) -> list[Line]:
    source = [_typed(lines[start])]
    if _is_whole(source[0].text) and (start + 1 == len(lines) or "..." not in lines[start + 1].text):
        return source
    brackets = _Brackets(source[0].text)
    is_block = bool(_OPENS_BLOCK.match(source[0].text.lstrip()))
    for index in range(start + 1, len(lines)):
        line = lines[index]
        prompt = _prompt(line)
        if prompt == "..." and indent_of(line) != margin and not brackets.is_open:
            break  # Output that is left out.
        if prompt != "..." and not (line.text and brackets.is_open):
            is_decorator = source[-1].text.startswith("@") or (
                source[0].text.startswith("@") and "def " not in joined(source) and "class " not in joined(source)
            )
            if not is_block or not (_block_goes_on(lines, index) or (prompt and is_decorator)):
                break
        source.append(_typed(line, margin))
        brackets.add(source[-1].text)
    return source


def _is_whole(code: str) -> bool:
    """Whether a line is plainly a whole statement, as most are."""
    if _MAY_GO_ON.search(code) or _OPENS_BLOCK.match(code.lstrip()):
        return False
    return _depth_change(code) == 0


def _depth_change(text: str) -> int:
    """How many more round and square brackets a text opens than it closes."""
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def _block_goes_on(lines: Lines, start: int) -> bool:
    """Whether the next line of code, after any blank ones and comments, belongs to the block above."""
    for index in range(start, len(lines)):
        if lines[index].text and not _prompt(lines[index]):
            return False
        if (code := _typed(lines[index]).text).strip() and not code.lstrip().startswith("#"):
            return bool(_GOES_ON.match(code))
    return False


def _output(lines: Lines, start: int, margin: int) -> list[Line]:
    output: list[Line] = []
    depth = 0
    for index in range(start, len(lines)):
        line = lines[index]
        if _prompt(line) == ">>>" or (not line.text and depth <= 0):
            break
        depth += _depth_change(line.text)
        cut = min(margin, indent_of(line))
        output.append(Line(line.text[cut:], line.at + cut))
    if depth > 0 and (blank := next((at for at, line in enumerate(output) if not line.text), None)) is not None:
        return output[:blank]  # The bracket never closes, so what follows the blank line is no part of it.
    return output
