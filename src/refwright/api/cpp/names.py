"""Takes C++ names apart, as they are written."""

import re
from collections.abc import Iterator

from refwright.source.lazy_regex import lazy_regex

_ARGUMENTS = lazy_regex(r"<[^<>]*>")


def bare(name: str) -> str:
    """A name without any template arguments."""
    head, word, rest = name.partition("operator")
    while "<" in head and (shorter := _ARGUMENTS.sub("", head)) != head:
        head = shorter
    head = head.replace("template ", "").replace(" ", "")
    is_named = rest[1:2].isalpha()  # `operator new` and `operator bool` need their space; `operator ==` does not.
    return head + word + (rest if is_named else rest.replace(" ", ""))


def enclosing(scope: str) -> Iterator[str]:
    """A scope's name, and those of the scopes around it."""
    while scope:
        yield scope
        scope = scope.rpartition("::")[0]


def spellings(written: str, scope: str) -> list[str]:
    """The qualified names that a name may stand for in a scope, nearest first."""
    name = bare(written)
    if name.startswith("::"):
        return [name.removeprefix("::")]
    return [*(f"{outer}::{name}" for outer in enclosing(scope)), name]


def split_call(argument: str) -> tuple[str, str]:
    """The name, and the parameters with their brackets. Brackets inside a template's arguments are the name's."""
    for bracket in re.finditer(r"\(", argument):
        name = argument[: bracket.start()].strip()
        if not re.search(r"\boperator$", name) and ("operator" in name or "<" not in bare(name)):
            return name, argument[bracket.start() :]
    return argument, ""
