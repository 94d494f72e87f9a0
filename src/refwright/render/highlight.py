"""Syntax highlighting, with a handful of classes that the theme colours for light and dark."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from typing import Any

from refwright.model.tree import PYTHON_NAMES, Code
from refwright.render.plain import shown_text
from refwright.render.python_tokens import python_tokens

_SHELLS = {"bash", "sh", "shell", "zsh"}
_LONGEST_HIGHLIGHTED = 50_000
_CLASSES = {
    "Comment": "c",
    "Comment.Preproc": "k",
    "Generic.Deleted": "del",
    "Generic.Inserted": "ins",
    "Generic.Output": "out",
    "Generic.Prompt": "prompt",
    "Keyword": "k",
    "Keyword.Constant": "n",
    "Literal.Number": "n",
    "Literal.String": "s",
    "Name.Attribute": "f",
    "Name.Builtin": "b",
    "Name.Class": "f",
    "Name.Function": "f",
    "Name.Tag": "k",
    "Operator.Word": "k",
}
_PROMPT = re.compile(r"(?:>>>|\.\.\.|In \[\d+\]:| +\.{3,}:)(?: |$)")
_INPUT = re.compile(r"((?:^(?:>>>|In \[\d+\]:)(?: .*)?\n(?:^(?:\.\.\.| +\.{3,}:)(?: .*)?\n)*)+)", re.M)


def highlight(code: Code) -> str:
    """The inside of a ``<code>``. Prompts and output have classes of their own, so that copying can drop them."""
    lines = _highlighted(shown_text(code), code.language).split("\n")
    if code.marked or code.numbered_from:
        for index, line in enumerate(lines):
            number = f' data-number="{code.numbered_from + index}"' if code.numbered_from else ""
            classes = "line marked" if index + 1 in code.marked else "line"
            lines[index] = f'<span class="{classes}"{number}>{line}</span>'
    return "\n".join(lines)


@lru_cache(maxsize=256)
def _highlighted(text: str, language: str) -> str:
    pieces = []
    for style, run in _merged(_tokens(text, language)):
        # No span crosses a line's end, so that lines can be wrapped one by one.
        lines = escape(run, quote=False).split("\n")
        pieces.append("\n".join(f'<span class="{style}">{line}</span>' if style and line else line for line in lines))
    return "".join(pieces).removesuffix("\n")


def _tokens(text: str, language: str) -> Iterator[tuple[str, str]]:
    if language in PYTHON_NAMES and _INPUT.search(text + "\n"):
        return _session(text)
    if language == "include":  # Loading Pygments' lexer for this one line would be most of a page's cost.
        return iter([("k", "#include"), ("s", text.removeprefix("#include"))])
    if language in _SHELLS and text.startswith("$ "):
        language = "console"
    return _lexed(text + "\n", "python" if language in PYTHON_NAMES else language)


def _session(text: str) -> Iterator[tuple[str, str]]:
    """A session of Python or IPython."""
    runs = _INPUT.split(text + "\n")
    for index, run in enumerate(runs):
        if index % 2 == 0:
            yield from _lexed(run, "python") if index == 0 else [("out", run)]
            continue
        lines = run.split("\n")[:-1]
        prompts = (match[0] for match in map(_PROMPT.match, lines) if match)
        yield "prompt", next(prompts)
        for style, token in python_tokens("".join(_PROMPT.sub("", line, count=1) + "\n" for line in lines)):
            first, *others = token.split("\n")
            yield style, first
            for other in others:
                yield from (("", "\n"), ("prompt", next(prompts, "")), (style, other))


def _lexed(text: str, language: str) -> Iterator[tuple[str, str]]:
    is_short = len(text) < _LONGEST_HIGHLIGHTED
    if language == "python" and is_short:
        return python_tokens(text)
    lexer = _lexer(language) if is_short and language not in ("", "none", "text") else None
    if lexer is None:
        return iter([("", text)])
    return ((_style(kind), token) for _, kind, token in lexer.get_tokens_unprocessed(text))


def _merged(tokens: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Joins neighbouring tokens of one style."""
    style, run = "", ""
    for kind, token in tokens:
        if kind != style and token:
            yield style, run
            style, run = kind, ""
        run += token
    yield style, run


@cache
def _style(kind: Any) -> str:
    return _CLASSES.get(".".join(kind)) or (_style(kind.parent) if kind.parent else "")


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import find_lexer_class_by_name, get_all_lexers  # Slow to import, and seldom needed.

    # Asking for an unknown name would make Pygments import every installed plug-in.
    is_built_in = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return find_lexer_class_by_name(language)() if is_built_in else None
