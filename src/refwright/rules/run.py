"""Runs the selected rules, and turns their diagnostics into findings."""

import re
from collections.abc import Iterator

from refwright.link.survey import Survey
from refwright.model.cpp import CppSymbol
from refwright.model.findings import Finding
from refwright.rules.catalogue import RULES, Selection
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.owners import Owners, comment_owner
from refwright.rules.silence import is_comment_silenced, is_silenced, named_rules
from refwright.source.diagnostics import Diagnostic, suggestion

_WORD = re.compile(r"""(?::[\w:]+: ?)?`+[^`]*`+_*|"[^"]*"|'[^']*'|[-+]?[\w.*]*\w(?:[-+]\d+)?|\([^()]*\)""")


def run_rules(survey: Survey, selection: Selection) -> list[Finding]:
    """The findings that are neither deselected nor silenced, in the order of their places."""
    case = Case(survey)
    diagnostics = {each for name, rule in RULES.items() if name in selection.anywhere for each in rule.check(case)}
    api, files, owners = case.api, case.library.files, Owners(survey.offered)
    findings: dict[object, Finding] = {}
    in_headers: dict[str, list[CppSymbol]] = {}
    for one in case.library.cpp.symbols.values():
        for file in {one.doc.position(0).file, one.doc.position(len(one.doc.value) - 1).file} if one.doc else ():
            in_headers.setdefault(file, []).append(one)
    for each in sorted(diagnostics):
        if declared := comment_owner(in_headers.get(each.position.file, ()), each.position):
            if selection.applies(each.rule, each.position.file) and not is_comment_silenced(files, each.rule, declared):
                key = each.position, each.rule, each.subject or each.message
                findings.setdefault(key, _finding(case, each, declared.name))
            continue
        symbol = api.symbol(each.symbol) if each.symbol else owners.at(each.position)
        if symbol and symbol.name in ("__init__", "__new__") and is_silenced(files, each.rule, each.position, symbol):
            continue
        symbol = api.parent(symbol) if symbol and symbol.name in ("__init__", "__new__") else symbol
        constructor = symbol.members.get("__init__") if symbol and symbol.kind == "class" else None
        is_quiet = any(is_silenced(files, each.rule, each.position, one) for one in (symbol, constructor))
        if selection.applies(each.rule, each.position.file) and not is_quiet:
            finding = _finding(case, each, case.surface.name(symbol) if symbol else None)
            # Text that several objects share is one fault.
            findings.setdefault((each.position, each.rule, each.subject or each.message), finding)
    return list(findings.values())


def misnamed_rules(survey: Survey) -> Iterator[str]:
    """A notice for each silencing comment that names no rule, and so does nothing."""
    files = survey.library.files
    for file in sorted(files.contents):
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
        position,
        diagnostic.rule,
        about.severity,
        diagnostic.message,
        diagnostic.hint or about.hint,
        symbol,
        diagnostic.subject or " ".join(line.split()),
        line,
        len(word[0]) if word else 1,
        diagnostic.fix,
    )
