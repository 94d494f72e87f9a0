"""Turns the code blocks of doc comments into text that a compiler can read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.extract.cpp.tokens import TOKEN
from refwright.link.cpp.written import code_blocks
from refwright.link.draft import Library
from refwright.model.examples import Example, Step
from refwright.source.text import Position

MARK = "refwright-example-"
"""With a number, the name of the file that the compiler takes an example to be in."""
_ELISION = re.compile(r"(?m)(^|[(,{=;]) *\.\.\.+ *($|[),};]|//)")
_COMMENT_OR_STRING = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"')
_OUTSIDE = {"template", "namespace", "struct", "class", "enum", "union", "typedef", "using", "extern"}
_CONTROL = {"if", "else", "for", "while", "do", "switch", "try", "catch", "{"}
_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include\b.*")


class Unit(NamedTuple):
    """The blocks of one comment."""

    example: Example
    header: str
    namespace: str


def cpp_units(library: Library) -> list[Unit]:
    """One for each public symbol whose comment has code."""
    api, units = library.cpp, dict[Position, Unit]()
    for symbol in api.public:
        if blocks := code_blocks(library, symbol):
            steps = tuple(Step(each, "code", skip="it leaves code out" * _is_partial(each.value)) for each in blocks)
            example = Example(symbol.name, blocks[0].position(0), (steps,), module=symbol.position.file)
            units.setdefault(example.position, Unit(example, symbol.header, api.namespace_around(symbol.name)))
    return [units[place] for place in sorted(units)]


def translation_unit(preamble: str, units: Sequence[Unit]) -> str:
    """Definitions go into a namespace and statements into a function. Each block is nested in the one before it."""
    includes, bodies = [preamble], []
    for number, unit in enumerate(units):
        place = f'#line {{}} "{MARK}{number}"\n'.format
        includes += [f"{place(unit.example.position.line)}#include <{unit.header}>"] * bool(unit.header)
        outside, inside = [f"namespace {unit.namespace} {{"] * bool(unit.namespace), []
        steps = [each for each in unit.example.scripts[0] if not each.skip]
        for step in steps:
            code, first = step.source.value, step.source.position(0).line
            includes += [place(first + code.count("\n", 0, each.start())) + each[0] for each in _INCLUDE.finditer(code)]
            outside.append(f"namespace refwright_{number} {{")
            inside.append("{")
            code = _INCLUDE.sub("", code)
            for start, end, is_definition in _pieces(code):
                (outside if is_definition else inside).append(
                    place(first + code.count("\n", 0, start)) + code[start:end]
                )
        bodies += [*outside, "auto refwright_run() {", *inside, "}" * (2 * len(steps) + 1 + bool(unit.namespace))]
    return "\n".join([*includes, *bodies, ""])


def _is_partial(code: str) -> bool:
    code = _COMMENT_OR_STRING.sub("", re.sub(r"catch *\( *\.\.\.", "(", code))
    return bool(_ELISION.search(code)) or code.count("{") != code.count("}")


def _pieces(code: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each outermost statement, and whether it may not stand in a function."""
    start, depth, words = 0, 0, list[str]()
    tokens = [each for each in TOKEN.finditer(code) if each["code"]]
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        text = token["code"]
        words += [text] * (depth == 0)
        depth += (text in "([{") - (text in ")]}")
        is_function = "(" in words and "{" in words and "=" not in words and words[0] not in _CONTROL
        is_closed = text == "}" and (is_function or words[0] in (*_CONTROL, "namespace"))
        is_closed &= following is None or following["code"] not in (";", ",", "{")
        if following is None or (depth == 0 and (text == ";" or is_closed)):
            yield (
                start,
                token.end(),
                (words[0] in _OUTSIDE and "decltype" not in words) or (is_function and text == "}"),
            )
            start, words = token.end(), []
