"""Reads a project as its tags have it, and compares each version's API with that of the release before."""

import gc
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from refwright.diff.history import History, Step, step_between
from refwright.diff.sides import Side
from refwright.model.versions import DEV, SiteVersion
from refwright.pipeline.context import Context
from refwright.pipeline.passes import load_project
from refwright.pipeline.side_by_side import lanes_for, side_by_side
from refwright.resolve.index import Index
from refwright.runtime.cache import Cache, Documents
from refwright.source.git import Commit, CommitFiles
from refwright.source.git_refs import GitRef, Refs
from refwright.survey.docs import Survey, offered_symbols
from refwright.survey.docstrings import Docstrings

_WORKING_TREE = GitRef(DEV, "")


class _Compared(NamedTuple):
    ref: GitRef
    before: GitRef
    step: Step


class _Reading(NamedTuple):
    ref: GitRef
    side: Side
    commit: Commit | None


def open_commit(context: Context, ref: GitRef) -> Commit:
    """The tree of a tag or a branch, with today's copy of the files that the settings name."""
    return Commit(context.root, ref.full_name, from_disk=list(_named_files(context)))


def context_at(context: Context, commit: Commit, version: SiteVersion) -> Context:
    """A context that reads one version. Its notes start with the version's name."""
    return replace(
        context,
        files=partial(CommitFiles, commit),
        is_past=True,
        version=version,
        inspect=None,
        _told=set(),
        notify=lambda note: context.notify(f"{version.folder}: {note}"),
    )


def histories(context: Context, refs: Refs, chosen: Sequence[GitRef]) -> dict[str, History]:
    """By its folder, the history of each numbered tag and of the working tree, if a release comes before it."""
    if not any(ref.is_release for ref in chosen):
        return {}
    chain = [*(ref for ref in chosen if ref.version), _WORKING_TREE]
    size = math.ceil(len(chain) / lanes_for(context, len(chain)))
    stretches = [(chain[:start], chain[start : start + size]) for start in range(0, len(chain), size)]
    found: dict[str, History] = {}
    for compared in side_by_side(context, "Comparing releases", partial(_compare, refs), stretches):
        for ref, before, step in compared:
            found[ref.name] = History.after(found.get(before.name), step)
    return found


def _compare(refs: Refs, context: Context, stretch: tuple[list[GitRef], list[GitRef]]) -> list[_Compared]:
    """Compares a run of versions. The stretch also has those before the run, of which only the last release is read."""
    earlier, own = stretch
    compared = []
    quiet = replace(context, notify=lambda _: None, inspect=None, _told=set())  # The builds will tell the same.
    readings = (_read(quiet, ref) for ref in reversed(earlier) if ref.is_release)
    last = next(filter(None, readings), None)
    for new in filter(None, (_read(quiet, ref) for ref in own)):
        if last:
            has_gap = refs.has_release_between(last.ref, new.ref if new.ref.version else None)
            step = step_between(last.side, new.side, number=new.ref.number, since=last.ref.number, has_gap=has_gap)
            compared.append(_Compared(new.ref, last.ref, step))
        # Comparing reads more of both commits, and so starts git again for the older one.
        for commit in (reading.commit for reading in (last, new) if reading and reading.commit):
            commit.close()
        if new.ref.is_release:
            last = new
        context.cache.release_memory()
        gc.collect()
    return compared


def _read(context: Context, ref: GitRef) -> _Reading | None:
    """A version's API. None if it cannot be read, which building it will report."""
    try:
        if ref == _WORKING_TREE:
            return _Reading(ref, _side(context), None)
        with closing(open_commit(context, ref)) as commit:
            return _Reading(ref, _side(context_at(context, commit, SiteVersion(ref.name))), commit)
    except Exception:
        return None


def _side(context: Context) -> Side:
    project = load_project(context)
    library = project.library(Documents(Cache(None)))
    # Only the interfaces are compared, so no page and no docstring needs to be read.
    index = Index(library, (), {}, keeps_case=True)
    return Side(
        Survey(library, index, offered_symbols(library, index), Docstrings({}), lambda: project.diagnostics), ()
    )


def _named_files(context: Context) -> Iterator[Path]:
    """What the settings add to every version, and the stored outputs, which are found by the hash of their code."""
    settings = context.settings
    inventories = (inventory.file for inventory in settings.inventories.values())
    names = (settings.logo, settings.favicon, *settings.extra_css, *settings.extra_js, *inventories, settings.outputs)
    return (context.root / name for name in names if name and os.path.exists(context.root / name))
