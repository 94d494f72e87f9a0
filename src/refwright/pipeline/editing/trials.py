"""Tries changes in memory, narrows a failure down to its cause, and writes the changes that pass."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from refwright.pipeline.context import Context
from refwright.pipeline.editing.docstrings import Docstrings
from refwright.pipeline.editing.faults import Fault, Verify
from refwright.pipeline.editing.hazards import Hazards
from refwright.pipeline.passes import load_project
from refwright.pipeline.project import Project
from refwright.source.edits import Change, EditableFile, Refused, Span, spellings
from refwright.source.saving import replace_file

_ENDS_STRING = "the new text would end its string or comment"


class Outcome(NamedTuple):
    """What became of some changes."""

    made: list[Change]
    refused: dict[Change, str]
    """The others, each with the reason."""


def for_trials(context: Context, project: Project) -> tuple[Context, Project]:
    """The context and the project to try changes with: quiet, and without ``--inspect``, which sees only the disk."""
    quiet = replace(context, notify=lambda _: None, inspect=None)
    return quiet, load_project(quiet) if context.inspect else project


def make_changes(context: Context, project: Project, changes: Iterable[Change], verify: Verify) -> Outcome:
    """Writes the changes that do just what they are meant to. Of two that overlap, the second is refused.

    Args:
        context: As :func:`for_trials` gives it.
        project: Likewise. The changes were worked out from this state of the files.
        changes: What to change.
        verify: Looks for more faults, once the docstrings are known to be right.
    """
    trials = _Trials(context, project, verify)
    for change in dict.fromkeys(changes):
        trials.add(change)
    return Outcome(trials.write(trials.passing()), trials.refused)


class _Trials:
    def __init__(self, context: Context, project: Project, verify: Verify) -> None:
        self._context = context
        self._project = project
        self._verify = verify
        self._docstrings = Docstrings(project)
        self._hazards = Hazards(project)
        self._files: dict[str, EditableFile] = {}
        self._spellings: dict[Change, list[list[Span]]] = {}
        """For each change that is still in the running, the spellings that are left. The first is being tried."""
        self._first_faults: dict[Change, str] = {}
        self.refused: dict[Change, str] = {}

    def add(self, change: Change) -> None:
        """Enters a change, unless it can be refused without a trial."""
        project = self._project
        try:
            if change.file not in self._files:
                self._files[change.file] = EditableFile(project.files, change.file, project.options.source_encoding)
            file = self._files[change.file]
            spans = file.spans(change.edits)
            taken = [span for other, left in self._spellings.items() if other.file == file.name for span in left[0]]
            if any(span.overlaps(other) for span in spans for other in taken):
                raise Refused("another edit changes the same text")
            holders = self._docstrings.holders(change)
            self._hazards.require_none(change, holders)
        except Refused as refusal:
            self.refused[change] = str(refusal)
            return
        self._spellings[change] = [file.spans(edits) for edits in spellings(change.edits)] if holders else [spans]

    def passing(self) -> list[Change]:
        """The changes that pass together. All are tried at once, and a group is halved only if no culprit is plain."""
        accepted: list[Change] = []
        groups = [list(self._spellings)]
        while groups:
            group = [change for change in groups.pop() if change not in self.refused]
            faults = self._faults([*accepted, *group]) if group else []
            culprits = _culprits(faults, group)
            if not faults:
                accepted += group
            elif culprits:
                for change, reason in culprits.items():
                    self._try_next_spelling(change, reason)
                groups.append(group)
            else:
                groups += [group[1::2], group[::2]]  # Parts neighbours, which are suspected together.
        return accepted

    def write(self, changes: Sequence[Change]) -> list[Change]:
        """Saves each file, and returns the changes that were made."""
        made = []
        for name, own in _by_file(changes).items():
            file = self._files[name]
            try:
                if replace_file(file.path, file.edited(self._spans(own)), expected=file.data):
                    made += own
                else:
                    self.refused |= dict.fromkeys(own, "the file changed meanwhile")
            except OSError as error:
                self.refused |= dict.fromkeys(own, f"the file cannot be written: {error.strerror}")
        return made

    def _faults(self, changes: Sequence[Change]) -> list[Fault]:
        """What is wrong after some changes. The cheaper tests come first, and the first that fails is enough."""
        faults, instead = [], {}
        for name, own in _by_file(changes).items():
            file = self._files[name]
            instead[name] = file.edited(self._spans(own))
            if not file.keeps_code(self._spans(own)):
                alone = [change for change in own if not file.keeps_code(self._spans([change]))]
                faults += [Fault(_ENDS_STRING, [change]) for change in alone] or [Fault(_ENDS_STRING, own)]
        if faults:
            return faults
        edited = load_project(self._context, instead)
        return list(self._docstrings.faults(edited, changes)) or list(self._verify(edited, changes))

    def _try_next_spelling(self, change: Change, reason: str) -> None:
        self._first_faults.setdefault(change, reason)
        del self._spellings[change][0]
        if not self._spellings[change]:
            self.refused[change] = self._first_faults[change]

    def _spans(self, changes: Iterable[Change]) -> list[Span]:
        return [span for change in changes for span in self._spellings[change][0]]


def _culprits(faults: Iterable[Fault], group: Sequence[Change]) -> dict[Change, str]:
    """The changes of a group that are the only suspect of some fault."""
    culprits: dict[Change, str] = {}
    for fault in faults:
        suspects = [change for change in group if change in fault.suspects] or group
        if len(suspects) == 1:
            culprits.setdefault(suspects[0], fault.reason)
    return culprits


def _by_file(changes: Iterable[Change]) -> dict[str, list[Change]]:
    by_file = defaultdict(list)
    for change in changes:
        by_file[change.file].append(change)
    return by_file
