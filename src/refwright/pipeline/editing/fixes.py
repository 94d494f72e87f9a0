"""Makes the fixes of findings, each only if its finding goes and nothing else breaks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from refwright.model.findings import Finding
from refwright.model.symbols import Symbol
from refwright.pipeline.context import Context
from refwright.pipeline.editing.faults import Fault
from refwright.pipeline.editing.trials import for_trials, make_changes
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import survey_project
from refwright.rules.evidence.owners import Owners
from refwright.rules.run import run_rules
from refwright.source.diagnostics import Diagnostic, Rule
from refwright.source.edits import Change
from refwright.source.text import Position

_BREAKAGES = ("bad-markup", "bad-math", "broken-reference", "unreadable-source", "unsupported-directive")
"""No fix may bring one of these. It may uncover others, as when a renamed entry has a wrong default."""
_Place = tuple[str, int, Rule]


def make_fixes(context: Context, project: Project, findings: Sequence[Finding]) -> dict[Finding, str]:
    """Applies the fixes of some findings. Returns the findings whose fix was refused, each with the reason."""
    context, project = for_trials(context, project)
    changes = {finding: Change(finding.fix, finding.fix, finding.rule == "bad-markup") for finding in findings}
    verifier = _Verifier(context, project, {change: finding for finding, change in changes.items()})
    refused = {change: reason for finding, change in changes.items() if (reason := verifier.objection(finding))}
    wanted = [change for change in changes.values() if change not in refused]
    refused |= make_changes(context, project, wanted, verifier.faults).refused
    return {finding: refused[change] for finding, change in changes.items() if change in refused}


class _Verifier:
    def __init__(self, context: Context, project: Project, findings: Mapping[Change, Finding]) -> None:
        self._context = context
        self._project = project
        self._findings = findings
        self._rules = sorted({finding.rule for finding in findings.values()}.difference(_BREAKAGES))
        self._before = self._diagnostics(project)

    def objection(self, finding: Finding) -> str | None:
        """Why a fix is not even tried."""
        if finding.rule == "bad-markup":
            fault = self._fault_in_comment(finding)
            return f"the comment would become markup that is broken: {fault}" if fault else None
        owner = self._owners.at(finding.fix[0].position)
        for heir in self._heirs.get(owner.id, ()) if owner else ():
            # What an override accepts is in its own body, whatever its signature.
            if owner and (finding.rule == "unlisted-option" or _parameters(heir) != _parameters(owner)):
                return f"{heir.path} inherits the docstring, and the new text may be wrong for it"
        return None

    def faults(self, edited: Project, changes: Sequence[Change]) -> Iterator[Fault]:
        """One for each finding that stays, and for each breakage that is new."""
        by_file = defaultdict(list)
        for change in changes:
            by_file[change.file].append(change)

        def moved(position: Position, rule: Rule) -> _Place:
            edits = (edit for change in by_file[position.file] for edit in change.edits)
            added = sum(edit.new.count("\n") for edit in edits if edit.position.line < position.line)
            return position.file, position.line + added, rule

        fixed = defaultdict(list)
        for change in changes:
            fixed[moved(self._findings[change].position, self._findings[change].rule)].append(change)
        allowed = Counter(moved(fault.position, fault.rule) for fault in self._before)
        allowed.subtract({place: len(own) for place, own in fixed.items()})
        for fault in self._diagnostics(edited):
            place = (fault.position.file, fault.position.line, fault.rule)
            allowed[place] -= 1
            if allowed[place] >= 0:
                continue
            if place in fixed:
                yield Fault(f"the new text would still have a finding: {fault.message}", fixed[place])
            elif fault.rule in _BREAKAGES and not fault.fix:
                on_line = [change for other, own in fixed.items() if other[:2] == place[:2] for change in own]
                yield Fault(f"the new text would be broken: {fault.message}", on_line or by_file[place[0]])

    def _diagnostics(self, project: Project) -> list[Diagnostic]:
        """The breakages, and what the rules of the fixes find, whether or not that is selected or silenced."""
        survey = survey_project(project, self._context)
        found = [fault for fault in survey.diagnostics if fault.rule in _BREAKAGES]
        found += run_rules(survey, self._rules)
        return _distinct(found)

    def _fault_in_comment(self, finding: Finding) -> str | None:
        """What is wrong with the directive that a comment would become. It has been read as that directive already."""
        position = finding.position
        lines = self._project.files.lines(position.file, self._project.options.source_encoding)
        before = lines[position.line - 1][: position.column - 1]
        if not before.rstrip().endswith(".."):
            return None
        margin, last = before.rindex(".."), position.line
        while last < len(lines) and not lines[last][: margin + 1].strip():
            last += 1
        block = "".join(lines[position.line - 1 : last])
        if block[len(before) :].strip() == finding.fix[0].old.strip():
            return "it is empty"
        inside = (
            fault
            for fault in self._before
            if fault.position.file == position.file and position.line <= fault.position.line <= last
        )
        return next((fault.message for fault in inside if fault.rule in _BREAKAGES and not fault.fix), None)

    @cached_property
    def _owners(self) -> Owners:
        return Owners.among(self._project.api.symbols())

    @cached_property
    def _heirs(self) -> dict[str, list[Symbol]]:
        """For a method's id, the overrides that show its docstring for want of their own."""
        api, heirs = self._project.api, defaultdict(list)
        for symbol in api.symbols():
            # A class with a constructor of its own is described by its own docstring.
            if symbol.kind == "method" and not symbol.doc and symbol.name != "__init__":
                lender = api.view(symbol).described_by
                if lender and lender.doc:
                    heirs[lender.id].append(symbol)
        return heirs


def _distinct(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Text that several objects share has its faults once."""
    return list({(fault.position, fault.rule, fault.subject or fault.message): fault for fault in diagnostics}.values())


def _parameters(symbol: Symbol) -> list[tuple[str, str | None]]:
    parameters = symbol.signature.parameters if symbol.signature else ()
    return [(parameter.name, parameter.default) for parameter in parameters]
