"""Directives that bring in another file of the project."""

import ast
import re
import textwrap

from refwright.markup.directives.code import listing
from refwright.markup.directives.parts import Parts, line_numbers, whole_number
from refwright.markup.directives.tables import from_csv
from refwright.markup.lines import split_lines
from refwright.markup.read import markup_of_file, reader_for, tab_size
from refwright.model.tree import Code, Directive, Document, Line, Nodes
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.files import Unreadable
from refwright.source.python.parsing import parse_python
from refwright.source.text import Text

_MAX_INCLUDES = 2000
"""On one page. Files that each include the next one twice would otherwise never end."""
_MAX_NESTING = 30


def include(draft: Draft, directive: Directive) -> Nodes:
    """``include``. The text continues the page: its titles, targets and current module carry over."""
    if directive.argument.startswith("<"):
        return _standard_include(draft, directive)
    if directive.argument.endswith(".examples") and draft.library.options.uses("sphinx_gallery"):
        from refwright.pages.gallery.minigallery import backreferences  # Few projects have a gallery.

        return backreferences(draft, directive)
    if (text := _read(draft, directive, directive.argument)) is None:
        return ()
    options = directive.options
    lines = split_lines(text.value)[_index(options.get("start-line")) : _index(options.get("end-line"))]
    text = text.slice(lines[0].at, lines[-1].at + len(lines[-1].text)) if lines else text.slice(0, 0)
    for option in ("start-after", "end-before"):
        if marker := options.get(option):
            if (found := text.value.find(marker)) < 0:
                return _not_found(draft, directive, option)
            text = text.slice(found + len(marker)) if option == "start-after" else text.slice(0, found)
    if "literal" in options or "code" in options:
        return (listing(Code(text.value.strip("\n"), options.get("code") or "text"), options),)
    cursor = draft.cursor
    part = f"{text.position(0)}+{len(text.value)}"
    if part in cursor.nesting or len(cursor.nesting) > _MAX_NESTING or draft.count("include") > _MAX_INCLUDES:
        message = f"'{directive.argument}' includes itself, or includes go on too far"
        draft.report(directive.at, Cause.ENDLESS_INCLUDE, message, directive.argument)
        return ()
    is_markdown = directive.name != "include" or any(name in options.get("parser", "") for name in ("myst", "mark"))
    markup = "markdown" if is_markdown else markup_of_file(text.position(0).file)
    text = text.expand_tabs(tab_size(markup))
    outer = cursor.text, cursor.nesting, cursor.markup
    cursor.text, cursor.nesting, cursor.markup = text, (*cursor.nesting, part), markup
    nodes = draft.expand_document(draft.library.parse(text.value, markup))
    cursor.text, cursor.nesting, cursor.markup = outer
    return nodes


def _standard_include(draft: Draft, directive: Directive) -> Nodes:
    """One of docutils' own files, such as ``<isonum.txt>``, which define substitutions for characters."""
    from importlib import resources  # Slow to import, and seldom needed.

    folder = resources.files("docutils.parsers.rst") / "include"
    name = directive.argument.strip("<>")
    if not any(file.name == name for file in folder.iterdir()):
        message = f"docutils has no file {directive.argument}"
        draft.report(directive.at, Cause.UNREAD_STANDARD_INCLUDE, message, directive.argument)
        return ()
    text = Text.derived((folder / name).read_text(encoding="utf-8"), draft.position(directive.at))
    with draft.within(text=text):
        return draft.expand(draft.library.parse(text.value, "rst").children)


def literal_include(draft: Draft, directive: Directive) -> Nodes:
    """``literalinclude``."""
    if (text := _read(draft, directive, directive.argument)) is None:
        return ()
    options = directive.options
    if "diff" in options:
        if (old := _read(draft, directive, options["diff"])) is None:
            return ()
        from difflib import unified_diff  # Slow to import, and seldom needed.

        changes = unified_diff(
            old.value.splitlines(), text.value.splitlines(), options["diff"], directive.argument, lineterm=""
        )
        text, options = Text.derived("\n".join(changes), text.position(0)), {**options, "language": "diff"}
    lines = list(enumerate(text.value.rstrip("\n").split("\n"), start=1))
    if name := options.get("pyobject"):
        if not (span := _object_lines(text.value, name)):
            return _not_found(draft, directive, "pyobject")
        lines = lines[span[0] - 1 : span[1]]
    for option, shift in (("start-at", 0), ("start-after", 1), ("end-at", 1), ("end-before", 0)):
        if marker := options.get(option):
            first = 1 if option == "end-before" else 0  # Ending before the first line would leave nothing.
            found = next((index for index in range(first, len(lines)) if marker in lines[index][1]), None)
            if found is None:
                return _not_found(draft, directive, option)
            lines = lines[found + shift :] if option.startswith("start") else lines[: found + shift]
    if "lines" in options:
        lines = [lines[number - 1] for number in line_numbers(options["lines"], len(lines))]
        if not lines or not re.fullmatch(r"[\d\s,-]+", options["lines"]):
            return _not_found(draft, directive, "lines")
    code = "\n".join(line for _, line in lines)
    if width := whole_number(options.get("dedent")):
        code = "\n".join(line[width:] for _, line in lines)
    elif "dedent" in options:
        code = textwrap.dedent(code)
    code = "\n".join(filter(None, (options.get("prepend"), code.strip("\n"), options.get("append"))))
    if "lineno-match" in options and lines:
        options = {**options, "lineno-start": str(lines[0][0])}
    caption = _inline(draft, options["caption"] or directive.argument, directive.at) if "caption" in options else ()
    return (listing(Code(code, options.get("language", draft.cursor.language)), options, caption),)


def csv_file(draft: Draft, directive: Directive) -> Nodes:
    """``csv-table`` with a ``file`` option."""
    if (text := _read(draft, directive, directive.options["file"])) is None:
        return ()
    reader = reader_for("rst", draft.library.options.math_macros)
    title = [Line(directive.argument, 0)] if directive.argument else []
    nodes = from_csv(reader, Parts(directive.name, title, directive.options, split_lines(text.value), 0))
    with draft.within(text=text):
        return draft.expand_document(Document(nodes, tuple(reader.faults)))


def _read(draft: Draft, directive: Directive, path: str) -> Text | None:
    if not (file := draft.find_file(path, directive.at, Cause.MISSING_INCLUDE)):
        return None
    try:
        return draft.library.files.read_text(
            file, directive.options.get("encoding") or draft.library.options.source_encoding
        )
    except Unreadable as error:
        draft.diagnostics.append(error.diagnostic)
        return None


def _inline(draft: Draft, text: str, at: int) -> Nodes:
    return draft.expand(reader_for("rst", draft.library.options.math_macros).inline([Line(text, at)]))


def _index(option: str | None) -> int | None:
    if option is None:
        return None
    return -whole_number(option[1:]) if option.startswith("-") else whole_number(option)


def _not_found(draft: Draft, directive: Directive, option: str) -> Nodes:
    message = f"{option} '{directive.options[option]}' is not found in '{directive.argument}'"
    draft.report(directive.at, Cause.MISSING_INCLUDE_PART, message, directive.argument)
    return ()


def _object_lines(code: str, name: str) -> tuple[int, int] | None:
    try:
        body = parse_python(code).body
    except (SyntaxError, ValueError, RecursionError):
        return None
    span = None
    for part in name.split("."):
        definitions = (
            statement
            for statement in body
            if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        )
        if not (node := next((definition for definition in definitions if definition.name == part), None)):
            return None
        body = node.body
        span = min(opener.lineno for opener in (node, *node.decorator_list)), node.end_lineno or node.lineno
    return span
