"""``diff``, and the old side of ``check --since``: the project as a commit has it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from refwright.coverage.measure import measure
from refwright.diff.compare import compare
from refwright.diff.sides import Side
from refwright.model.changes import Comparison
from refwright.model.coverage import Tally
from refwright.pipeline.code import NothingToDocument
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.pipeline.project import Project
from refwright.pipeline.surveying import survey_project
from refwright.source.diagnostics import UsageError
from refwright.source.git import Commit, CommitFiles


@contextmanager
def project_at(context: Context, ref: str) -> Iterator[tuple[Project | None, str]]:
    """The project under today's settings, or None if there was nothing yet; and the commit's full name."""
    if context.inspect:
        raise UsageError("--inspect does not go with a comparison, as the old side is never run")
    commit = Commit(context.root, ref)
    root = context.root.resolve()
    if any((commit.top / path).is_relative_to(root) for path in commit.left_out):
        context.notify("this checkout is sparse, and the files that it leaves out are not compared")
    try:
        try:
            project = load_project(replace(context, files=partial(CommitFiles, commit), is_past=True))
        except NothingToDocument:
            project = None
        except UsageError as error:
            raise UsageError(f"as of {ref}: {error}") from error
        yield project, commit.name
    finally:
        commit.close()


def compare_with(context: Context, ref: str) -> Comparison:
    """What has changed since a commit, uncommitted edits included."""
    # Only the project's own changes are wanted, and today's libraries may not suit the old side.
    context.settings = replace(context.settings, dependencies=False)
    with project_at(context, ref) as (before, commit):
        new, after = _side(load_project(context), context)
        old, tally = _side(before, context) if before else (None, Tally.of(()))
        changes = compare(old, new)
    unread = sorted(new.unread | (old.unread if old else set()))
    for file in unread:
        when = "now" if file in new.unread else f"as of {ref}"
        context.notify(f"{file} is not compared, as it cannot be read whole {when}")
    return Comparison(ref=ref, commit=commit, changes=changes, before=tally, after=after, not_compared=unread)


def _side(project: Project, context: Context) -> tuple[Side, Tally]:
    survey = survey_project(project, context)
    covered = measure(survey)
    return Side(survey, covered), Tally.of(covered)
