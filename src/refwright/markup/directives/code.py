"""Directives for code, output and formulas."""

import re

from msgspec.structs import replace

from refwright.markup.directives.parts import Parts, line_numbers, whole_number
from refwright.markup.lines import Lines, joined, starts_of
from refwright.markup.reader import Reader
from refwright.model.tree import Code, Directive, Node, Nodes, Paragraph, Target, Test, TestKind

_TEST_KINDS: dict[str, TestKind] = {
    "doctest": "session",
    "testcleanup": "cleanup",
    "testcode": "code",
    "testoutput": "output",
    "testsetup": "setup",
}


def literal_block(lines: Lines, language: str = "") -> Code:
    """Lines shown as they are."""
    return Code(joined(lines), language, lines[0].at if lines else 0, line_starts=starts_of(lines))


def listing(code: Code, options: dict[str, str], caption: Nodes = ()) -> Code:
    """A block with the options that ``code-block`` and ``literalinclude`` share."""
    is_numbered = bool(options.keys() & {"linenos", "lineno-start", "number-lines"})
    first = whole_number(options.get("lineno-start") or options.get("number-lines"), 1)
    marked = line_numbers(options.get("emphasize-lines", ""), code.text.count("\n") + 1)
    return replace(code, caption=caption, marked=tuple(marked), numbered_from=first if is_numbered else 0)


def code_block(reader: Reader, parts: Parts) -> Nodes:
    """``code-block`` and its aliases."""
    if not parts.body:
        reader.report(parts.at, f"'{parts.name}' has no code; is the block indented?")
        return ()
    language = parts.argument.partition(" ")[0].lower() if parts.name != "parsed-literal" else "text"
    caption = reader.inline(parts.option_lines("caption"))
    return (listing(literal_block(parts.body, language), parts.options, caption),)


def executed(reader: Reader, parts: Parts) -> Nodes:
    """``plot`` and its kin, whose body is Python that is run for its figure or output."""
    children: Nodes = ()
    if parts.name == "plot" and parts.arguments:
        children = reader.blocks(parts.body)  # The argument is a script, and the body its caption.
    elif parts.body:
        children = (literal_block(parts.body, "ipython" if parts.name == "ipython" else "python"),)
    return (Directive(parts.name, parts.argument, parts.options, children, at=parts.at),)


def example(reader: Reader, parts: Parts) -> Nodes:
    """The directives of ``sphinx.ext.doctest``."""
    if not parts.body:
        return ()
    kind = _TEST_KINDS[parts.name]
    options = parts.options
    groups = tuple(filter(None, map(str.strip, parts.argument.split(","))))
    is_hidden = "hide" in options or kind in ("setup", "cleanup")
    test = Test(kind, groups, options.get("options", ""), _skip_condition(options), is_hidden)
    is_output = kind == "output"
    code = literal_block(parts.body, "text" if is_output else "python")
    return (replace(code, is_output=is_output, test=test),)


def _skip_condition(options: dict[str, str]) -> str:
    """One Python expression for the options ``skipif`` and ``pyversion``."""
    conditions = []
    if "skipif" in options:
        conditions.append(f"({options['skipif']})" if "pyversion" in options else options["skipif"])
    for operator, version in re.findall(r"([<>=!]=|[<>]) *(\d+(?:\.\d+)*)", options.get("pyversion", "")):
        parts = tuple(map(int, version.split(".")))
        conditions.append(f"not __import__('sys').version_info[:{len(parts)}] {operator} {parts}")
    return " or ".join(conditions)


def math(reader: Reader, parts: Parts) -> Nodes:
    """``math``: one displayed formula for each run of lines."""
    latex = joined(parts.body)
    is_one = "nowrap" in parts.options or "no-wrap" in parts.options or re.match(r"\s*\\begin\{", latex)
    nodes: list[Node] = []
    if label := parts.options.get("label") or parts.options.get("name"):
        nodes.append(Target(f"equation-{label}", at=parts.at))
    formulas = [latex] if is_one else re.split(r"\n\n+", latex)
    if any(formula.count("\\begin{") != formula.count("\\end{") for formula in formulas):
        formulas = [latex]
    at = parts.body[0].at if parts.body else parts.at
    nodes += [Paragraph((reader.math(formula, at, display=True),), at) for formula in formulas if formula.strip()]
    return tuple(nodes)
