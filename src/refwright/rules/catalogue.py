"""Every rule, and which of them apply where."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from refwright.model.findings import About
from refwright.rules import (
    bad_markup,
    bad_math,
    broken_reference,
    example_bad_call,
    example_bad_name,
    example_syntax,
    example_undefined_name,
    incomplete_docstring,
    misplaced_docstring,
    missing_docstring,
    missing_parameter,
    not_in_reference,
    open_ended_options,
    operator_arity,
    sibling_mismatch,
    signature_mismatch,
    stale_raises,
    unknown_parameter,
    unlisted_option,
    unreadable_source,
    unsupported_directive,
    untested_example,
    wrong_default,
    wrong_return,
    wrong_type,
)
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note
from refwright.source.diagnostics import Diagnostic
from refwright.source.patterns import matches_under


class Entry(NamedTuple):
    """A rule's description, and those of these functions that its module has."""

    about: About
    check: Callable[[Case], Iterable[Diagnostic]] | None
    """Judges one part of the project by itself."""
    gather: Callable[[Case], Iterable[Note]] | None
    """Notes what ``conclude`` needs to know of one part."""
    conclude: Callable[[Case, Sequence[Note]], Iterable[Diagnostic]] | None
    """Judges the whole project. Only with ``gather`` is this cached, and may then not use the survey's diagnostics."""


_MODULES = (
    *(unknown_parameter, missing_parameter, wrong_default, unlisted_option, signature_mismatch, broken_reference),
    *(not_in_reference, example_syntax, example_bad_call, example_bad_name, bad_markup, bad_math, operator_arity),
    unreadable_source,
    *(missing_docstring, untested_example, sibling_mismatch, open_ended_options, incomplete_docstring),
    unsupported_directive,
    *(wrong_type, wrong_return, stale_raises, misplaced_docstring, example_undefined_name),
)
RULES: dict[str, Entry] = {
    module.ABOUT.name: Entry(module.ABOUT, *(getattr(module, name, None) for name in Entry._fields[1:]))
    for module in _MODULES
}


class Selection:
    """The rules that are on. ``default``, ``recommended`` and ``all`` stand for several.

    Args:
        select: Those that are on everywhere. None means the default ones.
        ignore: Those of them that are not.
        by_path: For patterns, in order, the rules that are added and those that are then taken away.
    """

    def __init__(
        self, select: Sequence[str], ignore: Sequence[str], by_path: Mapping[str, tuple[Sequence[str], Sequence[str]]]
    ) -> None:
        self._everywhere = _expanded(select or ["default"]) - _expanded(ignore)
        self._by_path = {pattern: (_expanded(on), _expanded(off)) for pattern, (on, off) in by_path.items()}
        self.anywhere = self._everywhere.union(*(on for on, _ in self._by_path.values()))
        """The rules that have to be run."""

    def applies(self, rule: str, file: str) -> bool:
        """Whether a rule is on for a file."""
        is_on = rule in self._everywhere
        for pattern, (on, off) in self._by_path.items():
            if matches_under(pattern, file):
                is_on = (is_on or rule in on) and rule not in off
        return is_on


def _expanded(names: Sequence[str]) -> set[str]:
    return {name for name, rule in RULES.items() if not _selections(rule.about).isdisjoint(names)}


def _selections(about: About) -> set[str]:
    """The words that select a rule."""
    if about.is_default:
        return {about.name, "default", "recommended", "all"}
    return {about.name, "recommended", "all"} if about.is_recommended else {about.name, "all"}
