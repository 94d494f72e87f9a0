"""Sphinx's own docstring style: ``:param x:``, ``:returns:`` and the like."""

import re

from msgspec.structs import replace

from refwright.markup.docstring.entries import description, read_type
from refwright.markup.lines import Lines, end_of, tail
from refwright.markup.reader import Reader
from refwright.model.tree import Field, Fields, FieldsKind, Line, Nodes
from refwright.source.lazy_regex import lazy_regex

_Section = tuple[FieldsKind, str]
_PARAMETERS: _Section = ("parameters", "Parameters")
_KEYWORDS: _Section = ("parameters", "Keyword arguments")
_ATTRIBUTES: _Section = ("attributes", "Attributes")
_RETURNS: _Section = ("returns", "Returns")
_YIELDS: _Section = ("returns", "Yields")

_DESCRIBES: dict[str, _Section] = {
    **dict.fromkeys(("param", "parameter", "arg", "argument"), _PARAMETERS),
    **dict.fromkeys(("key", "keyword", "kwarg", "kwparam"), _KEYWORDS),
    **dict.fromkeys(("var", "ivar", "cvar"), _ATTRIBUTES),
    **dict.fromkeys(("return", "returns"), _RETURNS),
    **dict.fromkeys(("yield", "yields"), _YIELDS),
    **dict.fromkeys(("raise", "raises", "except", "exception"), ("raises", "Raises")),
}
_TYPES: dict[str, _Section] = {
    "type": _PARAMETERS,
    "paramtype": _PARAMETERS,
    "kwtype": _KEYWORDS,
    "vartype": _ATTRIBUTES,
    "rtype": _RETURNS,
    "ytype": _YIELDS,
}
FIELD = lazy_regex(
    rf":({'|'.join([*_DESCRIBES, *_TYPES, 'meta'])})(?: ++((?:[^:]|:[\w:]+:`[^`]*`)*?))?(?<! ) *+:(?!`)", re.I
)
"""The start of a field that this module reads."""


class FieldList:
    """Gathers the fields of one docstring, which name one parameter in up to two places."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._sections: dict[_Section, dict[str, Field]] = {}
        self._previous: tuple[_Section, str] | None = None

    def add(self, match: re.Match[str], lines: Lines) -> None:
        """Takes one field, whose first line matched :data:`FIELD`."""
        reader = self._reader
        word, argument = match[1].lower(), (match[2] or "").replace("\\", "")
        body = [tail(lines[0], match.end()), *lines[1:]]
        if word == "meta":
            reader.meta.append(argument)
            return
        section = _DESCRIBES.get(word) or _TYPES[word]
        if section is _PARAMETERS and argument in self._sections.get(_KEYWORDS, ()):
            section = _KEYWORDS
        written_type, _, name = (argument, "", "") if section[0] in ("raises", "returns") else argument.rpartition(" ")
        fields = self._sections.setdefault(section, {})
        key = str(len(fields)) if section[0] == "raises" else name
        field = fields.get(key) or Field((name,) if name else (), at=lines[0].at + max(match.start(2), 0))
        if key not in fields or self._previous == (section, key):
            field = replace(field, end=end_of(lines))  # It takes in a `:type:` only if no other field lies between.
        self._previous = section, key
        if word in _TYPES:
            text = " ".join(line.text.strip() for line in body).strip()
            fields[key] = replace(field, type=read_type(reader, Line(text, body[0].at)))
        else:
            given = read_type(reader, Line(written_type, field.at))
            fields[key] = replace(field, children=field.children + description(reader, body), type=given or field.type)

    def sections(self) -> Nodes:
        """One node for each kind of field that was seen."""
        return tuple(Fields(kind, title, tuple(fields.values())) for (kind, title), fields in self._sections.items())
