"""Runs the selected rules, and turns their diagnostics into findings."""

import re
from collections.abc import Collection, Iterable, Iterator

from refwright.model.findings import Finding
from refwright.model.symbols import Symbol
from refwright.rules.catalogue import RULES, Selection
from refwright.rules.evidence.case import Case, Overview
from refwright.rules.evidence.owners import SchemaOwners, comment_owners
from refwright.rules.evidence.scripts import blocks_of, names_taken
from refwright.rules.evidence.tables import Tables
from refwright.rules.silence import is_comment_silenced, is_schema_silenced, is_silenced, named_rules
from refwright.source.diagnostics import Diagnostic, suggestion
from refwright.source.environment import is_installed
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.searches import Searches
from refwright.survey.docs import Survey

_WORD = lazy_regex(r"""(?::[\w:]+: ?)?`+[^`]*`+_*|"[^"]*"|'[^']*'|[-+]?[\w.*]*\w(?:[-+]\d+)?|\([^()]*\)""")


def run_rules(survey: Survey, names: Iterable[str]) -> set[Diagnostic]:
    """All that some rules report, with the whole project as one part."""
    library = survey.library
    owned = blocks_of(survey, survey.offered, survey.index.pages.values())
    taken = names_taken(owned, library.api.packages)
    searches = Searches(library.files, (module.symbol.file for module in library.api.modules.values()))
    case = Case(Overview(survey, searches, Tables(survey, taken)))
    found: set[Diagnostic] = set()
    for rule in map(RULES.__getitem__, names):
        found.update(rule.check(case) if rule.check else ())
        notes = list(rule.gather(case)) if rule.gather else []
        found.update(rule.conclude(case, notes) if rule.conclude else ())
    return found


def selected_findings(
    case: Case, selection: Selection, diagnostics: Iterable[Diagnostic], commented: Collection[str]
) -> list[Finding]:
    """The findings that are neither deselected nor silenced, in the order of their places.

    Args:
        case: The whole project.
        selection: Which rules are on where.
        diagnostics: What they report.
        commented: The files that may have a silencing comment.
    """
    declarations = comment_owners(case.library.cpp.symbols.values())
    schemas = SchemaOwners(case.library.operators)
    findings: dict[object, Finding] = {}
    for diagnostic in sorted(diagnostics):
        if is_installed(diagnostic.position.file):
            continue
        if declared := declarations.get((diagnostic.position.file, diagnostic.position.line)):
            name: str | None = declared.name
            is_quiet = is_comment_silenced(case.library.files, diagnostic.rule, declared)
        elif operator := schemas.at(diagnostic):
            name, is_quiet = operator.name, is_schema_silenced(case.library.files, diagnostic, operator)
        else:
            name, is_quiet = _python_owner(case, diagnostic, commented)
        if selection.applies(diagnostic.rule, diagnostic.position.file) and not is_quiet:
            # Text that several objects share is one fault.
            findings.setdefault(
                (diagnostic.position, diagnostic.rule, diagnostic.subject or diagnostic.message),
                _finding(case, diagnostic, name),
            )
    return list(findings.values())


def _python_owner(case: Case, diagnostic: Diagnostic, commented: Collection[str]) -> tuple[str | None, bool]:
    """The name of the object at fault, and whether a comment silences it. A constructor counts as its class."""
    written = case.api.symbol(diagnostic.symbol) if diagnostic.symbol else case.owners.at(diagnostic.position)
    symbol = case.api.parent(written) if written and written.name in ("__init__", "__new__") else written
    constructor = symbol.members.get("__init__") if symbol and symbol.kind == "class" else None
    is_quiet = any(
        is_silenced(case.library.files, diagnostic.rule, diagnostic.position, owner)
        for owner in (written, symbol, constructor)
        if diagnostic.position.file in commented or (owner and owner.file in commented)
    )
    is_quiet = is_quiet or (symbol is not None and _is_for_own_tests(case, symbol))
    return case.surface.name(symbol) if symbol else None, is_quiet


def _is_for_own_tests(case: Case, symbol: Symbol) -> bool:
    """Only written pages can tell. A generated reference shows such a symbol like any other."""
    return case.survey.has_reference and case.survey.is_test_helper(symbol)


def misnamed_rules(files: Files, commented: Iterable[str]) -> Iterator[str]:
    """A notice for each silencing comment in some files that names no rule, and so does nothing."""
    for file in commented:
        for position, name in named_rules(files, file):
            if name not in RULES and suggestion(name, RULES):
                yield f"{position}: there is no rule '{name}'{suggestion(name, RULES)}"


def _finding(case: Case, diagnostic: Diagnostic, symbol: str | None) -> Finding:
    about, position = RULES[diagnostic.rule].about, diagnostic.position
    lines = case.library.files.lines(position.file, case.library.options.source_encoding)
    line = lines[position.line - 1] if position.line <= len(lines) else ""
    head = re.compile(r"(?:async +)?(?:def|class) +\w+").match(line, position.column - 1)
    word = head or _WORD.match(line, position.column - 1)
    return Finding(
        position=position,
        rule=diagnostic.rule,
        severity=about.severity,
        message=diagnostic.message,
        hint=diagnostic.hint or about.hint,
        symbol=symbol,
        subject=diagnostic.subject or " ".join(line.split()),
        line=line,
        width=len(word[0]) if word else 1,
        fix=diagnostic.fix,
    )
