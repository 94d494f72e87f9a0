"""Records what examples printed, each output only if it is read back so and suits every example that shows it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest

from refwright.examples.judge import flags_of
from refwright.examples.update import recording
from refwright.model.examples import Example, Failure
from refwright.pipeline.context import Context
from refwright.pipeline.editing.faults import Fault
from refwright.pipeline.editing.trials import for_trials, make_changes
from refwright.pipeline.project import Project
from refwright.source.edits import Change, Refused
from refwright.source.text import Position, Text

Collect = Callable[[Project, Context], Sequence[Example]]
"""Gives all of a project's examples, those that repeat another included."""


def record_failures(
    context: Context, project: Project, failures: Sequence[Failure], collect: Collect
) -> tuple[int, dict[Position, str]]:
    """Rewrites expected outputs. Returns how many, and the reason for each failure whose output is left."""
    context, project = for_trials(context, project)
    examples = collect(project, context)
    users = _users(examples)
    changes: dict[Change, Failure] = {}
    refused = {}
    for failure in failures:
        assert failure.expected
        names = list(users[failure.expected.text.position(0)].values())
        flags = flags_of(project.options.doctest_flags, failure.expected)
        try:
            if len(names) > 1:
                raise Refused(f"{names[0]} and {names[1]} share the output, and reach it through different code")
            changes[recording(project.files, failure, flags, project.options.source_encoding)] = failure
        except Refused as refusal:
            refused[failure.position] = str(refusal)

    def verify(edited: Project, tried: Sequence[Change]) -> Iterator[Fault]:
        return _faults(examples, collect(edited, context), tried)

    outcome = make_changes(context, project, changes, verify)
    refused |= {changes[change].position: reason for change, reason in outcome.refused.items()}
    return len(outcome.made), refused


def _users(examples: Sequence[Example]) -> Mapping[Position, dict[tuple[str, ...], str]]:
    """For the start of each expected output, the code that runs before it, with the name of an example that has it."""
    users: dict[Position, dict[tuple[str, ...], str]] = defaultdict(dict)
    for example in examples:
        for script in example.scripts:
            code: tuple[str, ...] = (example.module,)
            for step in script:
                code += (step.source.value,)
                for expected in step.expected:
                    users[expected.text.position(0)].setdefault(code, example.name)
    return users


def _faults(before: Sequence[Example], after: Sequence[Example], changes: Sequence[Change]) -> Iterator[Fault]:
    """One for each example that differs in anything but the outputs that were meant to change."""
    by_start = {change.meant[0].position: change for change in changes}
    old_texts, new_texts = _texts(before), _texts(after)
    for name in old_texts | new_texts:
        own = [by_start.get(text.position(0)) for text in old_texts[name]]
        for old, new, change in zip_longest(old_texts[name], new_texts[name], own):
            if old is None or new is None or new.value != (change.meant[0].new if change else old.value):
                yield Fault(f"the example {name} would not be read back as meant", list(filter(None, own)))
                break


def _texts(examples: Sequence[Example]) -> dict[str, list[Text]]:
    """The code and the expected outputs of each example, in order."""
    texts: dict[str, list[Text]] = defaultdict(list)
    for example in examples:
        for step in (step for script in example.scripts for step in script):
            texts[example.name] += [step.source, *(expected.text for expected in step.expected)]
    return texts
