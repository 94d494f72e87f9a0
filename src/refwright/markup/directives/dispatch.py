"""Which function reads which directive."""

import re
from collections.abc import Callable
from functools import lru_cache

from refwright.markup.directives import boxes, code, tables
from refwright.markup.directives.parts import Parts, Takes, split_parts
from refwright.markup.directives.unknown import probably_takes, unknown
from refwright.markup.lines import Lines, joined
from refwright.markup.reader import Reader
from refwright.model.tree import Directive, Nodes, Paragraph, Target
from refwright.source.causes import Cause

Handler = Callable[[Reader, Parts], Nodes]

PYTHON_OBJECTS = (
    *("attribute", "class", "classmethod", "data", "decorator", "decoratormethod", "exception", "function"),
    *("method", "property", "staticmethod", "type"),
)
OTHER_OBJECTS = ("cmdoption", "confval", "describe", "envvar", "object", "option")
AUTODOC = (
    *("autoattribute", "autoclass", "autodata", "autodecorator", "autoexception", "autofunction", "automethod"),
    *("automodule", "autoproperty"),
)
BREATHE = (
    *("doxygenclass", "doxygenconcept", "doxygendefine", "doxygenenum", "doxygenenumvalue", "doxygenfile"),
    *("doxygenfunction", "doxygengroup", "doxygenindex", "doxygeninterface", "doxygennamespace", "doxygenstruct"),
    *("doxygentypedef", "doxygenunion", "doxygenvariable", "autodoxygenfile", "autodoxygenindex", "doxygenpage"),
)


def read_directive(reader: Reader, name: str, lines: Lines, at: int) -> Nodes:
    """The nodes for one directive.

    Args:
        reader: Reads the markup inside it.
        name: As written.
        lines: What follows the ``::``, then the dedented block.
        at: Where the directive starts.
    """
    for known in (name.lower(), _plain_name(name)) if reader.mapped_directives else ():
        if known in reader.mapped_directives:
            return (Directive(known, lines=tuple(lines), at=at, kind="mapped"),)
    return read_built_in(reader, name, lines, at)


def read_built_in(reader: Reader, name: str, lines: Lines, at: int) -> Nodes:
    """Like :func:`read_directive`, whatever the project maps the name to."""
    parts = split_directive(name, lines, at)
    handler = _handler(parts.name, lines)[0]
    nodes = handler(reader, parts)
    label = parts.options.get("name") if handler is not unknown else None
    return (Target(" ".join(label.lower().split()), at=at), *nodes) if label else nodes


def split_directive(name: str, lines: Lines, at: int) -> Parts:
    """The argument, options and body of a directive, which need not be a known one."""
    name = _plain_name(name)
    return split_parts(name, lines, at, _handler(name, lines)[1])


@lru_cache(maxsize=256)
def _plain_name(name: str) -> str:
    plain = re.sub(r"^(py|std):", "", name.lower())
    if plain.startswith("autoapi") and (usual := plain.replace("api", "", 1)) in (*AUTODOC, "autosummary"):
        return usual  # sphinx-autoapi's directives differ only in that they import nothing.
    return plain


def _handler(name: str, lines: Lines) -> tuple[Handler, Takes]:
    if name in DIRECTIVES:
        return DIRECTIVES[name]
    is_foreign_object = re.match(r"(c|cpp|js|rst):", name)
    return (_described, Takes.LINES) if is_foreign_object else (unknown, probably_takes(lines))


def _described(reader: Reader, parts: Parts) -> Nodes:
    # One signature a line, unless a backslash or an open bracket continues it.
    signatures: list[str] = []
    for line in re.sub(r"\\\n\s*", "", joined(parts.arguments)).split("\n"):
        if signatures and signatures[-1].count("(") > signatures[-1].count(")"):
            signatures[-1] += " " + line.strip()
        else:
            signatures.append(line.strip())
    return (Directive(parts.name, "\n".join(signatures), parts.options, reader.description(parts.body), at=parts.at),)


def _wrapper(reader: Reader, parts: Parts) -> Nodes:
    return (Directive(parts.name, parts.argument, parts.options, reader.blocks(parts.body), at=parts.at),)


def _listing(reader: Reader, parts: Parts) -> Nodes:
    lines = tuple(line for line in parts.body if line.text)
    return (Directive(parts.name, parts.argument, parts.options, lines=lines, at=parts.at),)


def _nothing(reader: Reader, parts: Parts) -> Nodes:
    return ()


def _replace(reader: Reader, parts: Parts) -> Nodes:
    return (Paragraph(reader.inline(parts.body), parts.at),)


def _unicode(reader: Reader, parts: Parts) -> Nodes:
    def character(word: str) -> str:
        digits = re.fullmatch(r"(?:0x|x|\\x|U\+?|\\u|&#x)([0-9a-f]{1,6});?|([0-9]{1,7})", word, re.I)
        if not digits:
            return word
        number = int(digits[1], 16) if digits[1] else int(digits[2])
        return chr(number) if 0 < number < 0x110000 and not 0xD800 <= number < 0xE000 else word

    return (Paragraph(("".join(map(character, parts.argument.partition(" .. ")[0].split())),), parts.at),)


def _section_numbers(reader: Reader, parts: Parts) -> Nodes:
    reader.report(parts.at, "'sectnum' has no effect: sections are not numbered", Cause.UNKNOWN_DIRECTIVE, parts.name)
    return ()


_GROUPS: tuple[tuple[tuple[str, ...], Handler, Takes], ...] = (
    (tuple(boxes.ADMONITIONS), boxes.admonition, Takes.BODY),
    (("admonition", "sidebar", "topic"), boxes.admonition, Takes.LINE),
    (tuple(boxes.VERSION_NOTES), boxes.version_note, Takes.LINES),
    (("version-added", "version-changed", "version-deprecated", "version-removed"), boxes.version_note, Takes.LINES),
    (("collapse", "details", "dropdown", "toggle"), boxes.dropdown, Takes.LINE),
    (("code-tab", "group-tab", "tab", "tab-item", "tabbed"), boxes.tab, Takes.LINE),
    (("tab-set", "tab-set-code", "tabs"), boxes.tab_set, Takes.LINE),
    (("card", "grid-item-card"), boxes.card, Takes.LINE),
    (("button-link", "button-ref"), boxes.button, Takes.LINE),
    (("card-carousel", "grid"), boxes.grid, Takes.LINE),
    (("grid-item",), boxes.grid_item, Takes.BODY),
    (("compound", "container", "cssclass", "div", "hlist", "rst-class"), boxes.group, Takes.LINE),
    (("centered", "epigraph", "highlights", "pull-quote"), boxes.quote, Takes.BODY),
    (("rubric",), boxes.rubric, Takes.LINES),
    (("figure", "image"), boxes.image, Takes.LINES),
    (("figure-md",), boxes.markdown_figure, Takes.LINE),
    (("raw",), boxes.raw, Takes.LINE),
    (("code", "code-block", "prompt", "sourcecode"), code.code_block, Takes.LINE),
    (("parsed-literal",), code.code_block, Takes.BODY),
    (("doctest", "testcleanup", "testcode", "testoutput", "testsetup"), code.example, Takes.LINE),
    (("ipython", "jupyter-execute", "plot"), code.executed, Takes.LINE),
    (("math",), code.math, Takes.BODY),
    (("table",), tables.table, Takes.LINES),
    (("list-table",), tables.list_table, Takes.LINES),
    (("csv-table",), tables.csv_table, Takes.LINES),
    (("glossary",), tables.glossary, Takes.BODY),
    (("replace",), _replace, Takes.BODY),
    (("unicode",), _unicode, Takes.LINES),
    ((*PYTHON_OBJECTS, *OTHER_OBJECTS, *AUTODOC), _described, Takes.LINES),
    (
        ("currentmodule", "default-role", "highlight", "ifconfig", "module", "only", "program", "role"),
        _wrapper,
        Takes.LINE,
    ),
    (("include", "literalinclude", "mdinclude"), _listing, Takes.LINE),
    ((*BREATHE, "autooperator"), _listing, Takes.LINES),
    (("autosummary", "toctree"), _listing, Takes.BODY),
    (("codeauthor", "meta", "moduleauthor", "sectionauthor", "todolist"), _listing, Takes.LINES),
    (("sectnum",), _section_numbers, Takes.LINES),
    # The outline beside each page stands in for `contents`; the rest show nothing on the page in Sphinx either.
    (("contents", "default-domain", "index", "tabularcolumns", "title"), _nothing, Takes.LINES),
)
DIRECTIVES: dict[str, tuple[Handler, Takes]] = {
    name: (handler, takes) for names, handler, takes in _GROUPS for name in names
}
