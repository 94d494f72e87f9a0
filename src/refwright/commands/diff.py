"""``diff``, and the old side of ``check --since``: the project as a commit has it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from refwright.coverage.measure import measure
from refwright.diff.compare import compare
from refwright.diff.sides import Side
from refwright.model.changes import Comparison
from refwright.model.coverage import Tally
from refwright.pipeline.load import NothingToDocument, Project, Run, load_project
from refwright.pipeline.surveying import survey_project
from refwright.source.diagnostics import UsageError
from refwright.source.git import Commit, CommitFiles


@contextmanager
def project_at(run: Run, ref: str) -> Iterator[tuple[Project | None, str]]:
    """The project under today's settings, or None if there was nothing yet; and the commit's full name."""
    if run.inspect:
        raise UsageError("--inspect does not go with a comparison, as the old side is never run")
    commit = Commit(run.root, ref)
    try:
        try:
            project = load_project(replace(run, files=partial(CommitFiles, commit), is_past=True))
        except NothingToDocument:
            project = None
        except UsageError as error:
            raise UsageError(f"as of {ref}: {error}") from error
        yield project, commit.name
    finally:
        commit.close()


def compare_with(run: Run, ref: str) -> Comparison:
    """What has changed since a commit, uncommitted edits included."""
    with project_at(run, ref) as (before, commit):
        new, after = _side(load_project(run), run)
        old, tally = _side(before, run) if before else (None, Tally.of(()))
        changes = compare(old, new)
    for file in (unread := sorted(new.unread | (old.unread if old else set()))):
        run.notify(
            f"{file} is not compared, as it cannot be read whole {'now' if file in new.unread else f'as of {ref}'}"
        )
    run.cache.prune()
    return Comparison(ref, commit, changes, tally, after, unread)


def _side(project: Project, run: Run) -> tuple[Side, Tally]:
    covered = measure(survey := survey_project(project, run))
    return Side(survey, covered), Tally.of(covered)
