"""Turns the code blocks of doc comments into text that a compiler can read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.extract.cpp.tokens import TOKEN
from refwright.model.examples import Example, Step
from refwright.pages.library import Library
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position
from refwright.survey.cpp_comments import code_blocks

MARK = "refwright-example-"
"""With a number, the name of the file that the compiler takes an example, or an include, to be in."""
_STANDARD = ("cassert", "cstdio", "iostream", "map", "memory", "sstream", "string", "vector")
_ELISION = lazy_regex(r"(?m)(^|[(,{=;]) *\.\.\.+ *($|[),};]|//)|^ *\.\.\.|…|[=(,] *<[A-Za-z][\w -]*>|[<,] *\.\.\. *>")
_COMMENT_OR_STRING = lazy_regex(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
_OUTSIDE = {"template", "namespace", "struct", "class", "enum", "union", "typedef", "using", "extern", "inline"}
_CONTROL = {"if", "else", "for", "while", "do", "switch", "try", "catch", "{"}
_INCLUDE = lazy_regex(r"""(?m)^[ \t]*#[ \t]*include[ \t]*([<"][^>"\n]+[>"]).*""")
_DIRECTIVE = lazy_regex(r"(?m)^[ \t]*#[ \t]*(\w+)[ \t]*(\w*)(?:.*\\\n)*.*")
_NEEDS_TOP = lazy_regex(r"\btemplate\s*<\s*>|\bnamespace\s+[\w:]+\s*\{|\b(?:struct|class)\s+\w+(?:::|<)")
_VARIABLE = lazy_regex(r".*[\w>&*] (\w+)")


class Unit(NamedTuple):
    """The blocks of one comment."""

    example: Example
    namespace: str
    includes: tuple[str, ...]
    """With their brackets or quotes: its symbol's header, those of the names that it uses, and its own."""

    @property
    def steps(self) -> list[Step]:
        """The blocks that are whole."""
        return [step for step in self.example.scripts[0] if not step.skip]

    @property
    def stands_alone(self) -> bool:
        """Whether it adds to a namespace or specialises a template, so that it cannot be wrapped in a namespace."""
        return any(_NEEDS_TOP.search(_bare(step.source.value)) for step in self.steps)


class _Piece(NamedTuple):
    start: int
    end: int
    is_definition: bool
    variable: str


def cpp_units(library: Library) -> list[Unit]:
    """A unit for each public symbol whose comment has code."""
    api, units = library.cpp, dict[Position, Unit]()
    for symbol in api.public:
        if blocks := code_blocks(library, symbol):
            steps = tuple(Step(block, "code", skip=_why_not_whole(block.value)) for block in blocks)
            example = Example(symbol.name, blocks[0].position(0), (steps,), module=symbol.position.file)
            namespace, code = api.namespace_around(symbol.name), "\n".join(block.value for block in blocks)
            used = [
                found for name in re.findall(r"\w+(?:::\w+)+", _bare(code)) for found in api.lookup(name, namespace)[:1]
            ]
            headers = [f"<{declared.header}>" for declared in (symbol, *used) if declared.header]
            includes = tuple(dict.fromkeys([*headers, *_INCLUDE.findall(code)]))
            units.setdefault(example.position, Unit(example, namespace, includes))
    return [units[place] for place in sorted(units)]


def common_includes(library: Library, units: Sequence[Unit]) -> list[str]:
    """What every example is compiled after. It is the whole library, so no verdict depends on what else was chosen."""
    headers = {symbol.header for symbol in library.cpp.public if symbol.header}
    ordered = [*sorted(headers, key=lambda name: (name.count("/"), name)), *_STANDARD]
    return list(
        dict.fromkeys(
            [*(f"<{header}>" for header in ordered), *(include for unit in units for include in unit.includes)]
        )
    )


def prelude(preamble: str, includes: Sequence[str]) -> str:
    """The text of the header that is compiled once."""
    lines = (f'#line 1 "{MARK}{number}"\n#include {include}' for number, include in enumerate(includes))
    return "\n".join(['#line 1 "cpp-preamble"', preamble, *lines, ""])


def translation_unit(units: Sequence[Unit]) -> str:
    """One source file for some examples. A probe after each fails unless the compiler is back at the top level."""
    lines = []
    for number, unit in enumerate(units):
        lines += _unit_lines(unit, number)
        lines += [f'#line 1 "{MARK}{number}-end"', f"namespace refwright_end_{number} {{}}"]
        lines += [f"using namespace ::refwright_end_{number};"]
    return "\n".join([*lines, ""])


def _unit_lines(unit: Unit, number: int) -> list[str]:
    """Definitions go into a namespace and statements into a function. Each block is nested in the one before it."""
    place = f'#line {{}} "{MARK}{number}"\n'.format
    is_wrapped = not unit.stands_alone
    opening = f"namespace {unit.namespace} {{" if is_wrapped else f"using namespace {unit.namespace};"
    outside = [place(unit.example.position.line)]
    if unit.namespace:
        outside.append(opening)
    inside, macros, depth = list[str](), list[str](), int(is_wrapped and bool(unit.namespace))
    for step in unit.steps:
        code, first = _INCLUDE.sub("", step.source.value), step.source.position(0).line
        if is_wrapped:
            outside.append(f"namespace refwright_{number} {{")
            depth += 1
        inside.append("{")
        depth += 1
        for directive in _DIRECTIVE.finditer(code):
            if directive[1] == "define":
                macros.append(directive[2])
                outside.append(place(first + code.count("\n", 0, directive.start())) + directive[0])
        code = _DIRECTIVE.sub(lambda match: "\n" * match[0].count("\n"), code)
        variables, pieces = set[str](), list(_pieces(code))
        for start, end, is_definition, variable in pieces:
            # A block that lists several ways to make one thing gives them all one name.
            if variable in variables:
                inside.append("{")
                depth += 1
            variables |= {variable} - {""}
            text = place(first + code.count("\n", 0, start)) + code[start:end]
            if end == pieces[-1].end:
                text += ";"
            (outside if is_definition else inside).append(text)
    body = [*outside, f"decltype(auto) refwright_run_{number}() {{", *inside, "}" * (depth + 1)]
    return [
        *(f'#pragma push_macro("{macro}")' for macro in macros),
        *body,
        *(f'#pragma pop_macro("{macro}")' for macro in macros),
    ]


def _bare(code: str) -> str:
    return _COMMENT_OR_STRING.sub(lambda match: "" if match[0][0] == "/" else '""', code)


def _why_not_whole(code: str) -> str:
    has_blank = re.search(r"[=(,]\s*/\*(?:(?!\*/).)*\*/\s*[;,)]", code)
    code = _bare(re.sub(r"catch *\( *\.\.\.", "(", code))
    if has_blank or _ELISION.search(code) or code.count("{") != code.count("}"):
        return "it leaves code out"
    if re.search(r"(?m)^[ \t]*#[ \t]*if", code):
        return "it has an #if"
    return "" if ";" in code or re.search(r"\)[\w\s]*\{", code) else "it has no statement"


def _pieces(code: str) -> Iterator[_Piece]:
    """Each outermost statement, whether it may not stand in a function, and the variable that it declares."""
    start, depth, words = 0, 0, list[str]()
    tokens = [match for match in TOKEN.finditer(code) if match["code"]]
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        text = token["code"]
        if depth == 0:
            words.append(text)
        depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
        is_assigned = "=" in words and "operator" not in words
        is_function = "(" in words and "{" in words and not is_assigned and words[0] not in (*_CONTROL, "[")
        is_closed = text == "}" and (is_function or words[0] in (*_CONTROL, "namespace"))
        is_closed &= following is None or following["code"] not in (";", ",", "{")
        if following is None or (depth == 0 and (text == ";" or is_closed)):
            is_definition = (words[0] in _OUTSIDE and "decltype" not in words) or (is_function and text == "}")
            named = _VARIABLE.fullmatch(re.split(r" [=({;\[]", " ".join(words))[0])
            is_variable = not is_definition and words[0] not in _CONTROL
            yield _Piece(start, token.end(), is_definition, named[1] if named and is_variable else "")
            start, words = token.end(), []
