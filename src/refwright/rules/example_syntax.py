"""The rule ``example-syntax``."""

import re
from collections.abc import Iterator

from refwright.extract.python.syntax import parse_quietly
from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.scripts import Piece
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = '''
def scale(values, factor):
    """Multiplies each value.

    >>> scale([1, 2]%s factor=3)
    [3, 6]
    """
'''
ABOUT = About(
    name="example-syntax",
    severity="error",
    summary="An example is not valid Python.",
    reason="Readers paste examples. Sessions, blocks that are marked as Python and literal blocks that look like it "
    "are all parsed, in docstrings and in pages.",
    exceptions="Placeholders such as `...` and `<name>`, a body that is only a comment, shell lines, printed output "
    "and prose. The indentation of an excerpt. A statement that is shown to raise. Release notes, and the "
    "pseudo-code of proposals.",
    hint="correct the code, or mark the block as `text` if it is not meant as Python",
    example=Example(_EXAMPLE % "", _EXAMPLE % ","),
)
_PLACEHOLDER = lazy_regex(r"\.\.|…|<[\w .:/=-]+>|\{\{|\{%|\$\{?\w|\?\?|%\(\w+\)s|\w::\w|, \[[a-z_ ]+\]\)")
_GAP = lazy_regex(r"^ *[\[(]?\.\.\.[\])]? *$", re.M)
_STRING_OR_COMMENT = lazy_regex(r"""#.*|"[^"\n]*"|'[^'\n]*'""")
_CODE_LINE = lazy_regex(
    r" *((from [\w.]+ )?import \w|(async )?def \w+\(|class \w+[(:]|@\w|(for|while|with|if|elif) .*(:$|[(=.])|return\b"
    r"|[\w.]+(\[.*\])?(, *[\w.]+)* *[-+*]?= *[\w.]+\(|\w+(\.\w+)+\(|print\()"
)
_PROSE = lazy_regex(
    r"\b(?!(?:%s)\b)[A-Za-z]+,? (?!(?:%s)\b)[A-Za-z]+"
    % (
        (
            "and|as|assert|async|await|case|class|def|del|elif|else|except|for|from|global|if|import|in|is|lambda|match|"
            "nonlocal|not|or|raise|return|while|with|yield",
        )
        * 2
    )
)
_STATEMENT = lazy_regex(r""" *([\w.]+(\[.*\])?(, *[\w.]+)* [-+*]?= |from [\w.]+ import|print ["'])""")
"""Enough to be code in a block that is marked as Python."""


def check(case: Case) -> Iterator[Diagnostic]:
    """Reports each piece that does not parse, if the line at fault is surely meant as code."""
    for script in case.scripts:
        for piece in script.pieces:
            if isinstance(error := piece.tree, SyntaxError) and error.lineno and _is_mistake(piece, error):
                cause = re.sub(r" \(detected at line \d+\)| on line \d+|\. Perhaps.*|\. Maybe.*", "", error.msg)
                position = piece.text.position(piece.offset(error.lineno, (error.offset or 1) - 1))
                hint = ""
                if "forgot a comma" in error.msg:
                    hint = "a comma may be missing"
                elif _is_foreign_comment(piece.text.value.split("\n"), error.lineno):
                    hint = "a comment starts with #"
                owner = script.owner.id if script.owner else ""
                yield Diagnostic(position, "example-syntax", f"the example does not parse: {cause}", owner, hint=hint)


def _is_mistake(piece: Piece, error: SyntaxError) -> bool:
    lines = piece.text.value.split("\n")
    first = min(error.lineno or 1, len(lines))
    last = max(error.end_lineno or first, first)
    bare = [_STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else '""', line).rstrip() for line in lines]
    # The statement starts at the last line before which every bracket is closed.
    depths = [sum(map(line.count, "([{")) - sum(map(line.count, ")]}")) for line in bare]
    start = next(index for index in range(first - 1, -1, -1) if sum(depths[:index]) <= 0)
    around = "\n".join(bare[start : None if "never closed" in error.msg else last])
    if _is_foreign_comment(lines, first) and piece.block.language != "default":
        return True
    is_elided = "bare *" in error.msg and "..." in piece.text.value
    if piece.is_called_wrong(first, last) or _PLACEHOLDER.search(around) or is_elided:
        return False
    if bare[start].lstrip().startswith("@") and not any(
        re.match(r" *(def|class|async) ", line) for line in bare[start:]
    ):
        return False  # Only the decorator is shown.
    if re.match("unexpected indent|unindent does not", error.msg) and _is_excerpt(piece):
        return False
    if "expected an indented block" in error.msg:
        is_last = not any(bare[first:]) and bare[first - 1].endswith(":")
        if is_last or not bare[first - 1] or re.match(r" *(def|class|async|@)", bare[first - 1]):
            return False  # Only the head of a definition is shown.
    if not re.search(r"[(\[{=:\"'.,]|\b(import|print|return)\b", around):
        return False  # Words or a drawing.
    if error.msg.startswith("cannot assign to") and not piece.is_typed and piece.block.language == "default":
        return False  # An identity, as in `f(x) = g(x)`.
    if piece.is_typed and re.match(r" *(\[+ *[-\d]|-?\d[\d.]* *[^\x00-\x7f])", bare[start]):
        return False  # The rows of a printed array, or a printed measurement.
    if piece.block.language == "default" and _PROSE.search(bare[first - 1]) and bare[first - 1].endswith(":"):
        return False  # A condition in words.
    if piece.is_typed:
        return bool(_CODE_LINE.match(bare[start])) or not (
            _PROSE.search(bare[start]) or re.match(r"\w+ -|[$!%]", bare[start])
        )
    if _is_signature("\n".join(bare[start:]).strip()):
        return False
    if _is_slip_of_bracket(piece, error, bare[start]):
        return True
    if piece.block.language == "default":
        is_code: object = sum(bool(_CODE_LINE.match(line)) for line in bare) > 1 and _CODE_LINE.match(bare[start])
    else:
        is_code = _CODE_LINE.match(bare[start]) or (
            _STATEMENT.match(bare[start]) and not _PROSE.search(bare[start].partition("=")[2])
        )
    if piece.block.language == "default" and len(_PROSE.findall("\n".join(bare))) > 3:
        return False  # An algorithm in words.
    return bool(is_code) and not re.search(
        r"[-=]>|\|\||\w_\{|\w\^\w|\bthen \w|;$|\{$|[^\x00-\x7f]", _without_result_arrow(around), re.M
    )


def _is_signature(code: str) -> bool:
    """Whether some code is just the head of a definition, perhaps with a dotted name in place of ``def name``."""
    head = re.sub(r"\A(def |class )?[\w.]+(?=\()", "def name", code).removesuffix(":")
    return head.startswith("def name(") and not isinstance(parse_quietly(f"{head}: ..."), SyntaxError)


def _without_result_arrow(code: str) -> str:
    """An arrow is Python only in a ``def``. After a call, it says what that gives."""
    return code.replace(") ->", "") if re.search(r"\bdef ", code) else code


def _is_excerpt(piece: Piece) -> bool:
    """Whether a block is cut out of a class or a function: it starts indented, or marks what it leaves out."""
    code = piece.text.value.lstrip("\n")
    return not piece.is_typed and (code.startswith((" ", "\t")) or bool(_GAP.search(code)))


def _is_slip_of_bracket(piece: Piece, error: SyntaxError, line: str) -> bool:
    """Whether a bracket, a quote or a no-break space is astray in a statement beside sound code."""
    is_astray = re.match(r"unmatched|closing parenthesis|'.' was never closed|unterminated string|.*U\+00A0", error.msg)
    code = piece.text.value.split("\n")
    is_statement = re.match(r" *((assert|await|del|raise|yield) |\w[\w.]*[(\[]|[\w., ]+ [-+*]?= )", line)
    line = re.sub(r"""["'].*""", "", line)  # The rest of a string that is never closed.
    return bool(is_astray and is_statement and not _PROSE.search(line) and any(map(_CODE_LINE.match, code)))


def _is_foreign_comment(lines: list[str], number: int) -> bool:
    """Whether a line is a comment of C++ in what is otherwise Python."""
    is_python = any(map(_CODE_LINE.match, lines)) and not any(line.endswith((";", "{")) for line in lines)
    return is_python and "".join(lines[number - 1 : number]).lstrip().startswith("//")
