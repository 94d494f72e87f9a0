"""Syntax highlighting, with a handful of classes that the theme colours for light and dark."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, get_all_lexers
from pygments.token import Token

from refwright.model.tree import Code
from refwright.render.plain import PYTHON_NAMES, shown_text

_SHELLS = {"bash", "sh", "shell", "zsh"}
_LONGEST_HIGHLIGHTED = 200_000
_CLASSES = {
    Token.Comment: "c",
    Token.Comment.Preproc: "k",
    Token.Generic.Deleted: "del",
    Token.Generic.Error: "out",
    Token.Generic.Inserted: "ins",
    Token.Generic.Output: "out",
    Token.Generic.Prompt: "prompt",
    Token.Generic.Traceback: "out",
    Token.Keyword: "k",
    Token.Keyword.Constant: "n",
    Token.Name.Attribute: "f",
    Token.Name.Builtin: "b",
    Token.Name.Class: "f",
    Token.Name.Decorator: "b",
    Token.Name.Exception: "b",
    Token.Name.Function: "f",
    Token.Name.Tag: "k",
    Token.Number: "n",
    Token.Operator.Word: "k",
    Token.String: "s",
}


def highlight(code: Code) -> str:
    """The inside of a ``<code>``. Prompts and output have classes of their own, so that copying can drop them."""
    lines = _highlighted(shown_text(code), code.language).split("\n")
    if code.marked or code.numbered_from:
        for index, line in enumerate(lines):
            number = f' data-number="{code.numbered_from + index}"' if code.numbered_from else ""
            lines[index] = f'<span class="line{" marked" * (index + 1 in code.marked)}"{number}>{line}</span>'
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
    if language in PYTHON_NAMES and re.search(r"^>>>( |$)", text, re.M):
        return _session(text)
    if language in _SHELLS and text.startswith("$ "):
        language = "console"
    return _lexed(text + "\n", "python" if language in PYTHON_NAMES else language)


def _session(text: str) -> Iterator[tuple[str, str]]:
    """A ``>>>`` session. Pygments' own lexer for it would colour parts of a traceback as code."""
    runs = re.split(r"((?:^>>>(?: .*)?\n(?:^\.\.\.(?: .*)?\n)*)+)", text + "\n", flags=re.M)
    for index, run in enumerate(runs):
        if index % 2 == 0:
            yield from _lexed(run, "python") if index == 0 else [("out", run)]
            continue
        lines = run.split("\n")[:-1]
        prompts = (line[:4] for line in lines)
        yield "prompt", next(prompts)
        for style, token in _lexed("".join(line[4:] + "\n" for line in lines), "python"):
            first, *others = token.split("\n")
            yield style, first
            for other in others:
                yield from (("", "\n"), ("prompt", next(prompts, "")), (style, other))


def _lexed(text: str, language: str) -> Iterator[tuple[str, str]]:
    lexer = _lexer(language) if len(text) < _LONGEST_HIGHLIGHTED else None
    if lexer is None:
        return iter([("", text)])
    return ((_style(kind), token) for _, kind, token in lexer.get_tokens_unprocessed(text))


def _merged(tokens: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    style, run = "", ""
    for kind, token in tokens:
        if kind != style and token:
            yield style, run
            style, run = kind, ""
        run += token
    yield style, run


@cache
def _style(kind: Any) -> str:
    return _CLASSES.get(kind) or (_style(kind.parent) if kind.parent else "")


@cache
def _lexer(language: str) -> Lexer | None:
    # Asking for an unknown name would make Pygments import every installed plug-in.
    is_built_in = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return find_lexer_class_by_name(language)() if is_built_in else None
