"""Turns the blocks of a docstring or page into the steps that are run, by group."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

from msgspec.structs import replace

from refwright.extract.python.syntax import parse_quietly
from refwright.markup.lines import dedented, picked
from refwright.markup.sessions import is_session, read_session
from refwright.model.examples import Expected, Script, Step
from refwright.model.tree import PYTHON_NAMES, Test
from refwright.model.written import Block
from refwright.source.lazy_regex import lazy_regex

DEFAULT_GROUP = "default"

_SESSION_LANGUAGES = {*PYTHON_NAMES, "console", "doctest", "none", "text"}
_DIRECTIVE = lazy_regex(r"#\s*x?doc(?:test)?:\s*(.*)$", re.M | re.I)
_STRING = lazy_regex(r"""(#.*)|"[^"\n]*"|'[^'\n]*'""")
_FLAG = lazy_regex(r"([+-]?)\b([A-Z][A-Z_\d]+)(?:\(([^)]*)\))?")
_MAY_VARY = lazy_regex(r"# *may vary\s*$", re.M)
_ORDER = {"setup": 0, "cleanup": 2}


def has_session(block: Block) -> bool:
    """Whether a block is a session of Python."""
    is_other = block.test is not None and block.test.kind != "session"
    code = block.text.value
    if is_other or block.language not in _SESSION_LANGUAGES or not is_session(code):
        return False
    # In code that parses as a whole, a prompt can only be inside a string.
    return code.lstrip().startswith(">>>") or isinstance(parse_quietly(code), SyntaxError)


def scripts_of(blocks: Sequence[Block], *, shares_flags: bool = True) -> dict[str, Script]:
    """The steps of each group that has more than setup.

    Args:
        blocks: In the order in which they are written.
        shares_flags: Whether a flag on a line of its own goes on holding in later blocks, as in a docstring.
    """
    tested = [(block, block.test or Test("session")) for block in blocks if block.test or has_session(block)]
    names = dict.fromkeys(name for _, test in tested for name in test.groups or [DEFAULT_GROUP] if name != "*")
    members = {
        name: [index for index, (_, test) in enumerate(tested) if {name, "*"} & {*(test.groups or [DEFAULT_GROUP])}]
        for name in names or [DEFAULT_GROUP]
    }
    scripts = {}
    for name, indices in members.items():
        # A shared block often names more groups than there are, and would be run again for each.
        others = (theirs for other, theirs in members.items() if other in scripts or len(theirs) > len(indices))
        if not any(set(indices) <= set(theirs) for theirs in others):
            steps = _steps([tested[index] for index in indices], shares_flags)
            if any(step.is_shown for step in steps):
                scripts[name] = tuple(steps)
    return scripts


@dataclass
class _Flags:
    """The doctest flags that are in force at one place."""

    changes: tuple[str, ...] = ()
    skip: str = ""
    requires: tuple[str, ...] = ()

    def after(self, written: str) -> "_Flags":
        flags = copy(self)
        flags.change(written)
        return flags

    def change(self, written: str) -> None:
        for sign, name, argument in _FLAG.findall(written):
            words = tuple(filter(None, (word.strip(" '\"") for word in argument.split(","))))
            if name == "SKIP":
                reason = f"marked SKIP: {', '.join(words)}" if words else "marked SKIP"
                self.skip = "" if sign == "-" else reason
            elif name == "REQUIRES":
                kept = tuple(condition for condition in self.requires if condition not in words)
                self.requires = kept if sign == "-" else kept + words
            else:
                self.changes += (f"{sign or '+'}{name}",)


def _steps(tested: list[tuple[Block, Test]], shares_flags: bool) -> list[Step]:
    steps: list[Step] = []
    standing = _Flags()
    for block, test in sorted(tested, key=lambda pair: _ORDER.get(pair[1].kind, 1)):
        own = _Flags().after(test.options)
        if test.kind == "session":
            standing = standing if shares_flags else _Flags()
            steps += _statements(block, test, standing)
        elif test.kind != "output":
            steps.append(Step(block.text, test.kind, skip=own.skip, skip_if=test.skip_if, requires=own.requires))
        elif steps and (code := steps[-1]).role == "code":
            expected = Expected(block.text, own.changes, test.skip_if)
            steps[-1] = replace(code, expected=(*code.expected, expected), skip=code.skip or own.skip)
    return steps


def _statements(block: Block, test: Test, standing: _Flags) -> Iterator[Step]:
    """A step for each statement of a session. A line that is only a comment makes none, but changes ``standing``."""
    for lines, output in read_session(block.text.value):
        source = picked(block.text, dedented(lines))
        written = " ".join(_DIRECTIVE.findall(_STRING.sub(r"\1", source.value)))
        if not any(line.text.strip()[:1] not in ("", "#") for line in lines):
            standing.change(written)
            continue
        flags = standing.after(test.options).after(written)
        text = picked(block.text, output) if output else None
        may_vary = text and _MAY_VARY.search(f"{source.value}\n{text.value}")
        changes = (*flags.changes, "+IGNORE_WANT") if may_vary else flags.changes
        expected = (Expected(text, changes),) if text else ()
        yield Step(source, "statement", expected, skip=flags.skip, skip_if=test.skip_if, requires=flags.requires)
