"""Evaluates the statements of some files that register something."""

import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from refwright.extract.cpp.macros import Macro, TooLarge, definition_of
from refwright.extract.registrations.definitions import Definition
from refwright.extract.registrations.machine import Machine
from refwright.extract.registrations.sources import CAPITALS, Sources, leads_to
from refwright.extract.registrations.values import Beyond, Builder, Call, Frame, Value
from refwright.model.operators import NativeOptions
from refwright.source.files import Files

MAX_STEPS_IN_FILE = 2_000_000


class Dialect:
    """Knows some macros and functions, and gathers what their calls register."""

    macros: ClassVar[re.Pattern[str]]
    """The names of the macros with which a registration starts. They are never expanded."""
    wrappers: ClassVar[str] = "(?!)"
    """A pattern for other macros that start a registration, but are expanded if their definition was read."""
    independent: ClassVar[str] = "(?!)"
    """A pattern for the macros whose statements do not depend on each other, and so can run in parallel."""
    defines: ClassVar[tuple[str, ...]] = ()
    """Definitions of its other macros, so that its headers need not be at hand."""
    built_in: ClassVar[tuple[Macro, ...]] = ()
    """More such macros, which may do what no ``#define`` can."""

    def __init__(self) -> None:
        self.builders: list[Builder] = []
        """The builders that it has made. They are marked as incomplete if their evaluation breaks off."""

    def call(self, call: Call) -> Value:
        """The result of a call that it knows, or else None."""
        raise NotImplementedError


class Evaluation:
    """Evaluates the registrations in a set of files, with some dialects."""

    def __init__(self, files: Files, options: NativeOptions, dialects: Sequence[Dialect]) -> None:
        self._dialects = dialects
        self._starts = re.compile(
            "|".join(f"{dialect.macros.pattern}|{dialect.wrappers}" for dialect in dialects)
        ).fullmatch
        self._independent = re.compile(rf"(?:{'|'.join(dialect.independent for dialect in dialects)})\s*\(")
        is_kept = re.compile("|".join(dialect.macros.pattern for dialect in dialects)).fullmatch
        given = list(map(definition_of, ("__cplusplus=202002L", *options.defines)))
        given += [line for dialect in dialects for line in dialect.defines]
        macros = [*filter(None, map(Macro.read, given)), *(macro for dialect in dialects for macro in dialect.built_in)]
        self.sources = Sources(files, options.include_dirs, macros, is_kept)
        self._machine = Machine(self.sources, self._known)
        self.names = self._machine.names

    def run(self, names: Iterable[str]) -> list[list[Definition]]:
        """Evaluates what some files register. The independent statements are not run, but returned by file."""
        batches = []
        # All are read first, as one may define what another uses.
        for unit in [self.sources.read(name) for name in names]:
            statements = self.names.definitions.of_unit(unit)
            later = dict.fromkeys(
                statement for statement in statements if self._independent.match(unit.skeleton, statement.start)
            )
            self.run_batch(
                statement
                for statement in statements
                if statement not in later and statement.kind != "class" and self._registers(statement)
            )
            batches += [list(later)] if later else []
        return batches

    def run_batch(self, statements: Iterable[Definition]) -> None:
        """Evaluates some statements of one file."""
        steps = 0
        for statement in statements:
            if steps > MAX_STEPS_IN_FILE:
                message = f"the rest of this file is not evaluated: it goes beyond {MAX_STEPS_IN_FILE:,} steps"
                self.sources.report(statement.unit, statement.start, message)
                break
            self._run(statement)
            steps += self._machine.steps

    def _known(self, call: Call) -> Value:
        return next((value for dialect in self._dialects if (value := dialect.call(call)) is not None), None)

    def _registers(self, statement: Definition) -> bool:
        """Whether a statement has a dialect's macro, or a macro that leads to one."""
        if not CAPITALS.search(code := statement.code):
            return False
        return leads_to(code, self.sources.macros_at(statement.unit, statement.start), self._starts)

    def _run(self, statement: Definition) -> None:
        counts = [len(dialect.builders) for dialect in self._dialects]
        self._machine.steps = 0
        if fault := _unpaired(statement.code):
            self.sources.report(statement.unit, statement.start, f"this registration cannot be parsed: {fault}")
            return
        try:
            tokens = self.names.tokens(statement)
            self._machine.run(tokens[-1:] if statement.kind == "function" else tokens, Frame(statement.unit))
        except (Beyond, TooLarge, RecursionError) as error:
            limit = str(error) if isinstance(error, Beyond) else "the limit on nesting"
            cause = str(error) if isinstance(error, TooLarge) else f"it goes beyond {limit}"
            self.sources.report(statement.unit, statement.start, f"this is not evaluated to its end: {cause}")
            for dialect, count in zip(self._dialects, counts, strict=True):
                for builder in dialect.builders[count:]:
                    builder.is_complete = False


def _unpaired(code: str) -> str:
    """What is wrong with the brackets of a statement. Empty if they pair up."""
    for noun, (opening, closing) in (("bracket", "()"), ("brace", "{}")):
        if code.count(opening) > code.count(closing):
            return f"a {noun} is never closed"
        if code.count(opening) < code.count(closing):
            return f"a {noun} is closed that was never opened"
    return ""
