"""Reads what GCC and Clang say, and tells an example's mistakes from what it only leaves to the reader."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from refwright.examples.cpp_units import MARK, Unit
from refwright.model.examples import Failure, Result
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_PLACE = rf"{MARK}(\d+):(\d+)"
_ERROR = lazy_regex(r"(?m)^\S.*?: (?:fatal )?error: (.*)")
_UNDECLARED = lazy_regex(
    r"'(\w+)' (?:was not declared|has not been declared|does not name a type|is not a class template)"
    r"|(?:undeclared identifier|unknown type name|no template named|undeclared template \w+) '(\w+)'(?! in)"
    r"|there are no arguments to '(\w+)'"
)
_NO_MEMBER = lazy_regex(r"is not a member of|no (?:member|type) named|' in namespace '|'\w+(?:::\w+)+' has not been")
_MEANT = lazy_regex(
    r"(?im)compil\w*[ -](?:time )?error|(?:not|n't|fails? to) compile|ill-formed|^\W*(?:error|wrong|bad)\b"
)
_LEFT_OUT = {
    r"(?:member of|in namespace) 'std\b|'std::\w+' has not been|(?:incomplete type|undefined template) 'std::"
    r"|'std::.*' has (?:initializer but )?incomplete type": "it needs a standard header",
    r"expected class.name|expected constructor, destructor, or type conversion|a type specifier is required"
    r"|requires a type specifier|ISO C\+\+ forbids declaration of": "it uses a base or macro that it leaves undeclared",
    r"virt-specifiers|outside (?:a )?class|non-member function|only appear on non-static member|invalid use of 'this'"
    r"|'this' is unavailable|can only be specified inside|only constructors take|'friend' used outside"
    r"|must be a non-?static member|before '(?:public|private|protected)'": "it is part of a class",
    r"not (?:with)?in (?:a )?(?:loop|switch)|without a previous 'if'|inconsistent deduction for auto return"
    r"|in return type deduced as|(?:returning|return type from) initializer list": "it is part of a function",
    r"redefinition of|redeclar|conflicting declaration|ambiguating new|differ only in their return"
    r"|reference to '\w+' is ambiguous": "it declares a name again",
}


class Error(NamedTuple):
    """What the compiler says of one line."""

    line: int
    message: str


def errors_by_example(output: str) -> dict[int, list[Error]]:
    """Each example's errors. For one in a header, GCC names the example before it and Clang after."""
    found: dict[int, list[Error]] = {}
    errors = list(_ERROR.finditer(output))
    for index, error in enumerate(errors):
        before = output[errors[index - 1].end() if index else 0 : error.start()]
        after = output[error.end() : errors[index + 1].start() if index + 1 < len(errors) else None]
        places = [
            *re.findall(_PLACE, error[0].partition(" ")[0]),
            *re.findall(rf"{_PLACE}:\d+: +(?:required from here|in 'constexpr' expansion)", before)[-1:],
            *re.findall(rf"{_PLACE}:\d+: note: in (?:instantiation|expansion)", after)[:1],
        ]
        for number, line in places[:1]:
            found.setdefault(int(number), []).append(Error(int(line), re.sub(r"refwright_\d+::", "", error[1])))
    return found


def first_derailed(output: str) -> int | None:
    """The first example after which the compiler had lost its place, so that later errors mean nothing."""
    return min(map(int, re.findall(rf"(?m)^{MARK}(\d+)-end:[\d:]+ error", output)), default=None)


def suspects(units: Sequence[Unit], output: str) -> list[Unit]:
    """For errors that name no example, those from the headers where the trail ends. That saves halving the batch."""
    files = re.findall(r"(?m)^(?:\./)?(\S+?):[\d:]+ +required from here", output)
    return [unit for unit in units if unit.example.module in files]


def errors_by_include(output: str) -> dict[int, str]:
    """The first error of each include of the prelude. The chain of includes is printed only when it changes."""
    found: dict[int, str] = {}
    for error in _ERROR.finditer(output):
        for number, _ in re.findall(_PLACE, output[: error.end()])[-1:]:
            found.setdefault(int(number), error[1])
    return found


def verdict(unit: Unit, errors: list[Error]) -> Result:
    """Judges an example by its errors. A name that it leaves undeclared is excused; a missing member never is."""
    first = errors[0]
    above = _line(unit, first.line - 1).strip()
    comment_above = above if above.startswith("//") else ""
    if _MEANT.search(_line(unit, first.line).partition("//")[2] + "\n" + comment_above):
        return Result(unit.example, "skipped", reason="its comment says that it does not compile")
    if keyword := _keyword_argument(unit, first):
        return failure(unit, Error(first.line, f"C++ has no keyword arguments such as '{keyword}=': {first.message}"))
    on_line = (_UNDECLARED.search(error.message) for error in errors if error.line == first.line)
    if name := next(filter(None, on_line), None):
        # The compilers carry on as if an unknown type were `int`.
        sure = (error for error in errors if not _excuse(error) and not re.search(r"\bint\b|<.*error", error.message))
        if missing := next((error for error in sure if _NO_MEMBER.search(error.message)), None):
            return failure(unit, missing)
        return Result(unit.example, "skipped", reason=f"it leaves '{name[name.lastindex or 0]}' undeclared")
    if excuse := _excuse(first):
        return Result(unit.example, "skipped", reason=f"{excuse}: {first.message}")
    return failure(unit, first)


def failure(unit: Unit, error: Error) -> Result:
    """An example as failed at a line of its comment."""
    steps = unit.steps
    step = next((block for block in reversed(steps) if block.source.position(0).line <= error.line), steps[0])
    start = step.source.position(0)
    line = min(max(error.line, start.line), start.line + step.source.value.count("\n"))
    found = Failure(step, Position(start.file, line, start.column), error.message)
    return Result(unit.example, "failed", reason=error.message, failures=(found,))


def _excuse(error: Error) -> str:
    return next((reason for pattern, reason in _LEFT_OUT.items() if re.search(pattern, error.message)), "")


def _keyword_argument(unit: Unit, error: Error) -> str:
    """The name in a call like ``f(1, name=2)`` on an error's line, if that can be what the error is about."""
    code = re.sub(r'//.*|/\*.*?\*/|"[^"]*"', "", _line(unit, error.line))
    call = re.search(r"\b(?!(?:for|if|while|switch)\b)\w+\((?:[^;]*, *)?(\w+)=(?!=)", code)
    return call[1] if call and re.search(rf"'{call[1]}'|overloaded function|assign", error.message) else ""


def _line(unit: Unit, number: int) -> str:
    numbered = (enumerate(step.source.value.split("\n"), step.source.position(0).line) for step in unit.steps)
    return next((line for lines in numbered for at, line in lines if at == number), "")
