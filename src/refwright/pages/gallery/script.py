"""Cuts a gallery's script into prose and code. A script that does not parse still has both."""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from refwright.extract.python.syntax import Source, parse_quietly
from refwright.markup.lines import dedented, picked, split_lines, tail, trimmed
from refwright.source.files import Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_DOCSTRING = lazy_regex(
    r"""(?:[ \t]*(?:\#.*)?\n)*+[rRuU]?('''|\"\"\"|'|")(?s:\\.|(?!\1)[^\\])*+\1.*\n?""",
)
_PROSE = lazy_regex(r"^(?:#{20,}|# ?%%).*\n?((?:#.*\n?)*)", re.M)
_SETTING = lazy_regex(r"^[ \t]*#[ \t]*sphinx_gallery_(\w+)(?:[ \t]*=[ \t]*(.+))?[ \t]*$\n?", re.M)
_IGNORED = lazy_regex(
    r"^[ \t]*#[ \t]*sphinx_gallery_start_ignore(?s:.*?)^[ \t]*#[ \t]*sphinx_gallery_end_ignore.*\n?", re.M
)
_NOQA = lazy_regex(r" +# noqa: ?E501 *$", re.M)


class Part(NamedTuple):
    """A stretch of reST or of Python."""

    is_code: bool
    text: Text


class Script(NamedTuple):
    """One example."""

    docstring: Text | None
    parts: tuple[Part, ...]
    """What follows the docstring."""
    settings: dict[str, Any]
    """From comments such as ``# sphinx_gallery_thumbnail_number = 2``, without that prefix."""

    @property
    def code(self) -> list[Text]:
        """The blocks of code."""
        return [part.text for part in self.parts if part.is_code]

    @property
    def prose(self) -> list[Text]:
        """The docstring and the blocks of text."""
        return [*filter(None, [self.docstring]), *(part.text for part in self.parts if not part.is_code)]

    @property
    def title(self) -> str:
        """The first line of the docstring that is neither a label nor a title's overline."""
        lines = self.docstring.value.split("\n") if self.docstring else []
        return next((line.strip() for line in lines if re.search(r"\w", line) and not line.startswith(".. ")), "")


def read_script(text: Text) -> Script:
    """The parts of a script."""
    head = _DOCSTRING.match(text.value)
    docstring = _docstring(text.slice(0, head.end())) if head else None
    rest = text.slice(head.end()) if head and docstring else text
    settings = {setting[1]: _literal(setting[2]) for setting in _SETTING.finditer(rest.value) if setting[2]}
    parts = (part for part in _parts(rest) if part.text.value.strip())
    return Script(docstring, tuple(parts), settings)


def shown_code(code: Text, *, removes_settings: bool) -> Text:
    """A block without what the script asks to have left out."""
    for pattern in (_IGNORED, _SETTING) if removes_settings else (_IGNORED,):
        code = _without(pattern, code)
    return code


def _without(pattern: re.Pattern[str], text: Text) -> Text:
    return text.substituted((*match.span(), "") for match in pattern.finditer(text.value))


def _docstring(head: Text) -> Text | None:
    try:
        source = Source(head)
    except Unreadable:
        return None
    found = source.docstring(source.tree.body[0])
    return found and _without(_NOQA, found)


def _parts(text: Text) -> Iterator[Part]:
    done = 0
    for block in _PROSE.finditer(text.value):
        yield Part(True, text.slice(done, block.start()))
        yield Part(False, _rst(text.slice(*block.span(1))))
        done = block.end()
    yield Part(True, text.slice(done))


def _rst(comments: Text) -> Text:
    text = _without(_NOQA, _without(re.compile("^#", re.M), _without(_SETTING, comments))).expand_tabs()
    lines = dedented(trimmed(split_lines(text.value)))
    # sphinx-gallery also strips the first line, so that a row of `#` can underline a title.
    return picked(text, [tail(lines[0], 0), *lines[1:]]) if lines else text.slice(0, 0)


def _literal(written: str) -> Any:
    match parse_quietly(written.strip()):
        case ast.Module([ast.Expr(value)]):
            try:
                return ast.literal_eval(value)
            except (ValueError, TypeError):
                return None
    return None
