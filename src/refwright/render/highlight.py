"""Syntax highlighting, with a handful of classes that the theme colours for light and dark."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from html import escape
from typing import Any

from refwright.markup.lines import to_line_end
from refwright.markup.shown_code import shown_text, typed_statements
from refwright.model.tree import PYTHON_NAMES, Code, Line
from refwright.render.cpp_tokens import CPP_NAMES, cpp_tokens
from refwright.render.python_tokens import python_tokens
from refwright.source.known_files import digest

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

CodeLink = tuple[int, int, str]
"""The start and the end of a name in the shown text, and the opening tag of its link."""


class Highlights:
    """Keeps a page's blocks that Pygments did for the next time, as loading one lexer is a twentieth of a rebuild."""

    def __init__(self, earlier: Mapping[str, str] | None = None) -> None:
        self._earlier = earlier or {}
        self.kept: dict[str, str] = {}

    def of(self, text: str, language: str, links: tuple[CodeLink, ...]) -> str:
        """The HTML for some code."""
        if links or language in (*PYTHON_NAMES, *CPP_NAMES, "", "include", "none", "text"):
            return _highlighted(text, language, links)
        key = digest(f"{language} {text}".encode(errors="replace"))
        self.kept[key] = self._earlier.get(key) or _highlighted(text, language, links)
        return self.kept[key]


def highlight(code: Code, links: tuple[CodeLink, ...], highlights: Highlights) -> str:
    """The inside of a ``<code>``. Prompts and output have classes of their own, so that copying can drop them."""
    lines = highlights.of(shown_text(code), code.language, links).split("\n")
    if code.marked or code.numbered_from:
        for index, line in enumerate(lines):
            number = f' data-number="{code.numbered_from + index}"' if code.numbered_from else ""
            classes = "line marked" if index + 1 in code.marked else "line"
            lines[index] = f'<span class="{classes}"{number}>{line}</span>'
    return "\n".join(lines)


@lru_cache(maxsize=256)
def _highlighted(text: str, language: str, links: tuple[CodeLink, ...]) -> str:
    pieces = []
    waiting = sorted(links, reverse=True)
    start = 0
    for style, run in _merged(_tokens(text, language)):
        end = start + len(run)
        html = ""
        while waiting and waiting[-1][1] <= end:
            first, last, tag = waiting.pop()
            if first >= start:
                html += f"{escape(text[start:first], quote=False)}{tag}{text[first:last]}</a>"
                run, start = run[last - start :], last
        pieces.append(_in_spans(style, html + escape(run, quote=False)) if html else _styled(style, run))
        start = end
    return "".join(pieces).removesuffix("\n")


@lru_cache(maxsize=4096)  # Most runs are prompts, keywords and punctuation, which come up again and again.
def _styled(style: str, run: str) -> str:
    return _in_spans(style, escape(run, quote=False))


def _in_spans(style: str, html: str) -> str:
    """No span crosses a line's end, so that lines can be wrapped one by one."""
    if not style:
        return html
    return "\n".join([f'<span class="{style}">{line}</span>' if line else "" for line in html.split("\n")])


def _tokens(text: str, language: str) -> Iterator[tuple[str, str]]:
    if language in PYTHON_NAMES and (statements := typed_statements(text)):
        return _session(text, statements)
    if language == "include":  # Loading Pygments' lexer for this one line would be most of a page's cost.
        return iter([("k", "#include"), ("s", text.removeprefix("#include"))])
    if language in _SHELLS and text.startswith("$ "):
        language = "console"
    return _lexed(text + "\n", "python" if language in PYTHON_NAMES else language)


def _session(text: str, statements: list[list[Line]]) -> Iterator[tuple[str, str]]:
    """A session of Python or IPython. All that is not typed counts as output."""
    end = 0
    for lines in statements:
        first_start = text.rfind("\n", 0, lines[0].at) + 1
        yield "out", text[end:first_start]
        prompts = (text[text.rfind("\n", 0, line.at) + 1 : line.at] for line in lines)
        typed = [to_line_end(text, line.at) for line in lines]
        yield "prompt", next(prompts)
        for style, token in python_tokens("\n".join(typed)):
            if "\n" not in token:
                yield style, token
                continue
            first, *others = token.split("\n")
            yield style, first
            for other in others:
                yield from (("", "\n"), ("prompt", next(prompts)), (style, other))
        end = lines[-1].at + len(typed[-1])
    yield "out", text[end:] + "\n"


def _lexed(text: str, language: str) -> Iterator[tuple[str, str]]:
    is_short = len(text) < _LONGEST_HIGHLIGHTED
    if language == "python" and is_short:
        return python_tokens(text)
    if language in CPP_NAMES and is_short:
        return cpp_tokens(text)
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
