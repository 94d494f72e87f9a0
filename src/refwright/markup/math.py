"""LaTeX to MathML, so that a page needs neither a script nor a font from elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from refwright.markup.lines import first_words
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

MAX_COMMANDS = 2000
"""Each may nest, and a few times as many levels overflow the converter's stack, which ends the process."""
# Commands that MathJax and KaTeX know and math-core does not. Most only adjust the spacing.
_STAND_INS = {
    "mathrlap": "{#1}",
    "mathllap": "{#1}",
    "mathclap": "{#1}",
    "rlap": "{#1}",
    "llap": "{#1}",
    "smash": "{#1}",
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "textnormal": r"\text{#1}",
    "hfill": r"\quad",
    "bold": r"\mathbf{#1}",
    "cal": "",
    **{logo: rf"\text{{{logo}}}" for logo in ("TeX", "LaTeX", "KaTeX")},
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    **dict.fromkeys(("dotsb", "dotsi", "dotsm"), r"\cdots"),
}
_RULE = lazy_regex(r"\\rule\s*(\[[^\]]*\])?\{[^{}]*\}\{[^{}]*\}")
_WITHOUT_EFFECT = lazy_regex(
    r"\\label\s*\{[^{}]*\}|(?<!\\)\\(?:tiny|(?:script|footnote|normal)size|small|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z])"
)
"""Labels and sizes, which the converter takes only in some places."""
_ROWS_IN_SCRIPT = lazy_regex(r"_\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_BRACED_DELIMITER = lazy_regex(r"(\\[bB]igg?[lmr]?)\s*\{\s*([()\[\]|/.]|\\[{}|]|\\[a-zA-Z]+)\s*\}")
_OPERATOR_WITH_SCRIPT = lazy_regex(r"(\\operatorname\*?\s*\{[A-Za-z]+)([_^](?:\w|\{[^{}]*\}))\}")
_ROW_GAP = lazy_regex(r"(\\\\)\[-?[\d.]+ *[a-z]{2}\]")
_UNNUMBERED = lazy_regex(r"\\(begin|end)\{(align|equation|gather|multline|alignat|eqnarray)\*?\}")
_ENVIRONMENT = lazy_regex(r"\\begin\{(\w+\*?)\}.*?\\end\{\1\}", re.S)
_TEXT = lazy_regex(r"(\\(?:text[a-z]{0,2}|mbox)\s*\{)([^{}]*)\}")
_TEXT_WITH_MATH = lazy_regex(r"(\\(?:text[a-z]{0,2}|mbox)\s*\{)((?:\\\$|\$[^$]*+\$|[^{}])*+)\}")
"""Like ``_TEXT``, but a formula inside it may have braces."""
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_TOKEN = lazy_regex(r"\\[A-Za-z]+|\\\S|\{\w+\*?\}|\S")
_TAG = lazy_regex(r"\\tag(\*?)\s*\{([^{}]*)\}")
_LOOSE_STAR = lazy_regex(r"(\\(?!operatorname|tag)[A-Za-z]+)\*")
_BARE_COMMAND = lazy_regex(
    r"(?<![\\A-Za-z])(?:\\\\)?(text(?:rm|bf|it|tt)?|math(?:rm|bf|bb|cal|it)|boldsymbol|operatorname|[dt]?frac|sqrt|overline|hat"
    r"|tilde|begin|end)\{"
)


class BadMath(Exception):
    """A formula does not convert."""

    def __init__(self, reason: str, cause: Cause, name: str = "") -> None:
        super().__init__(f"formula shown as source: {reason}")
        self.cause = cause
        self.name = name


def to_mathml(latex: str, macros: Mapping[str, str], *, display: bool) -> str:
    """A ``<math>`` element.

    Raises:
        BadMath: If the formula does not convert.
    """
    if latex.count("{") + latex.count("\\") > MAX_COMMANDS:
        reason = f"it has more than {MAX_COMMANDS:,} commands and groups"
        raise BadMath(reason, Cause.FORMULA_LIMIT, first_words(latex))
    source = _ROW_GAP.sub(r"\1", _RULE.sub("{}", latex))
    source = _OPERATOR_WITH_SCRIPT.sub(r"\1}\2", _BRACED_DELIMITER.sub(r"\1\2 ", _WITHOUT_EFFECT.sub(" ", source)))
    source = _ROWS_IN_SCRIPT.sub(_stacked, source) if "\\\\ " in source else source
    source = _LOOSE_STAR.sub(r"\1 *", re.sub(r"(?<!\\)((?:\\\\)*)\\(\n|$)", r"\1\\ ", source))
    source = _UNNUMBERED.sub(lambda match: rf"\{match[1]}{{{match[2].replace('eqnarray', 'align')}*}}", source)
    source = re.sub(r"\\(begin|end)\{split\}", r"\\\1{aligned}", source)
    source = re.sub(r"\\(begin|end)\{([pbBvV]?)smallmatrix\}", r"\\\1{\2matrix}", source)
    source = re.sub(r"\\(left|right)\s*([<>])", lambda match: f"\\{match[1]}{_ANGLES[match[2]]} ", source)
    source = _TEXT_WITH_MATH.sub(_text, _TAG.sub(_tag, source))
    outside = _ENVIRONMENT.sub("", source)
    if re.search(r"(?<!\\)&", outside) or (display and "\\\\" in outside):
        # Sphinx puts every displayed formula in an alignment, so authors write `&` and `\\` without one.
        source = rf"\begin{{aligned}}{source}\end{{aligned}}"
    try:
        return _converter(tuple(macros.items())).convert_with_local_state(source, displaystyle=display)
    except LatexError as error:
        if re.search("[\a\b]", latex):
            raise BadMath("it has a control character", Cause.CONTROL_CHARACTER_IN_FORMULA) from error
        if pair := _unbalanced(latex):
            raise BadMath(f"its {pair} do not pair up", Cause.UNBALANCED_FORMULA) from error
        raise _unconverted(source, error) from error


def formula_slips(latex: str) -> Iterator[tuple[Cause, str]]:
    """What is wrong with a formula although it converts."""
    if "$" in _TEXT_WITH_MATH.sub("", latex).replace("\\$", ""):
        yield Cause.FORMULA_SLIP, "this is a formula already, so its '$' is an error or is shown as it is"
    if _leaves_parenthesis_open(latex):
        yield Cause.OPEN_PARENTHESIS, "a parenthesis in this formula is never closed"
    if "{" not in latex:
        return
    if bare := _BARE_COMMAND.search(latex):
        fault = "has two backslashes" if bare[0].startswith("\\") else "lacks its backslash"
        yield Cause.FORMULA_SLIP, f"'{bare[1]}' {fault}, so the formula shows its letters"
    if any(re.search(r"(?<!\\)_", text[2]) and "$" not in text[2] for text in _TEXT.finditer(latex)):
        yield Cause.REFUSED_BY_KATEX, "KaTeX cannot set a bare '_' inside \\text; write '\\_'"


def _leaves_parenthesis_open(latex: str) -> bool:
    """Whether the arguments of a function, as in ``p(y | x``, lack their end. An interval may end in ``]``."""
    if "(" not in latex or "\\right." in latex or latex.rstrip().endswith(("(", ",")):
        return False
    opened, closed = sum(map(latex.count, "([")), sum(map(latex.count, ")]"))
    return opened > closed and latex.count("(") > latex.count(")") and bool(re.search(r"[\w}]\(", latex))


def _unconverted(source: str, error: LatexError) -> BadMath:
    """The converter's error has no fields. Its text starts with the offset at which it stopped."""
    offset = re.match(r"(\d+): ", str(error))
    reason = str(error)[offset.end() :] if offset else str(error)
    token = _TOKEN.match(source, int(offset[1])) if offset else None
    return BadMath(reason.rstrip("."), Cause.UNCONVERTED_FORMULA, token[0] if token else first_words(source))


def _stacked(script: re.Match[str]) -> str:
    """MathJax breaks the line in a subscript too, as under a sum."""
    has_rows = "\\\\ " in script[1] and "\\substack" not in script[1] and "\\begin" not in script[1]
    return rf"_{{\substack{{{script[1]}}}}}" if has_rows else script[0]


def _tag(match: re.Match[str]) -> str:
    """An equation's own number as text beside it. The converter takes ``\\tag`` only where it numbers equations."""
    return rf"\qquad\text{{{match[2] if match[1] else f'({match[2]})'}}}"


def _text(match: re.Match[str]) -> str:
    """A ``\\text`` with its special characters escaped, and any ``$...$`` in it moved outside."""
    pieces = re.split(r"(?<!\\)\$", match[2])
    pieces[::2] = [match[1] + re.sub(r"(?<!\\)([_#%&])", r"\\\1", piece) + "}" for piece in pieces[::2]]
    return "".join(pieces)


def _unbalanced(latex: str) -> str:
    bare = re.sub(r"\\[\\{}]", " ", latex)
    counts = Counter(re.findall(r"[{}]|\\(?:begin|end|left|right)(?![a-zA-Z])", bare))
    pairs = (("\\begin", "\\end"), ("\\left", "\\right"), ("{", "}"))
    return next(
        (f"'{opening}' and '{closing}'" for opening, closing in pairs if counts[opening] != counts[closing]), ""
    )


@lru_cache(maxsize=4)
def _converter(macros: tuple[tuple[str, str], ...]) -> LatexToMathML:
    usable = dict(_STAND_INS)
    for name, body in macros:
        try:
            LatexToMathML(macros={**usable, name: body}, allow_unreliable_rendering=True)
        except LatexError:
            continue  # The formulas that use it are reported instead.
        usable[name] = body
    return LatexToMathML(macros=usable, allow_unreliable_rendering=True, fancy_error=False)
