"""``build --versions``: a site for each tag, read from git's objects, beside one for the working tree."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from refwright.diff.history import History
from refwright.model.versions import DEV, STABLE, SiteVersion, Standing, VersionTally
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import sets_of_site
from refwright.pipeline.history import with_history
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.passes import Built, build_site, load_project
from refwright.pipeline.releases import context_at, histories, open_commit
from refwright.pipeline.side_by_side import side_by_side
from refwright.pipeline.version_root import ROOT_FILES, Front, front_of, root_files
from refwright.runtime.cache import Cache, Documents
from refwright.runtime.output import OutputFolder
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.git_refs import GitRef, Refs
from refwright.source.losses import losses_among
from refwright.source.text import Position

if TYPE_CHECKING:
    from refwright.pipeline.running import Runs


class _Outcome(NamedTuple):
    """What came of building a tag or a branch. It is sent home by a worker, so it holds no model."""

    version: SiteVersion
    files: list[str]
    tally: VersionTally | None = None
    front: Front | None = None
    """Only the stable version has one."""
    failure: str = ""


@dataclass(frozen=True)
class _Builder:
    output: OutputFolder
    histories: Mapping[str, History]

    def build(self, context: Context, version: SiteVersion, output: OutputFolder, runs: "Runs | None" = None) -> Built:
        history = self.histories.get(version.folder)
        amend = partial(with_history, history, version.number) if history else None
        return build_site(replace(context, version=version), output, runs=runs, amend=amend)

    def build_ref(self, stable: GitRef | None, context: Context, ref: GitRef) -> _Outcome:
        """Whatever goes wrong, but for writing, costs only this version."""
        version = SiteVersion(ref.name, ref.number, _standing(ref, stable))
        output = self.output.below(ref.name).shared()
        try:
            with closing(open_commit(context, ref)) as commit:
                built = self.build(context_at(context, commit, version), version, output)
                front = front_of(STABLE, built.parts) if ref == stable else None
        except OSError:
            raise
        except Exception as error:
            output.keep_only(())
            reason = str(error) if isinstance(error, UsageError) else f"refwright failed on it with {error!r}"
            return _Outcome(version, [], failure=reason)
        problems = sum(fault.is_problem for fault in built.diagnostics)
        tally = VersionTally(ref.name, built.pages, built.objects, problems, len(losses_among(built.diagnostics)))
        return _Outcome(version, output.announced(), tally, front)

    def build_working_tree(
        self, context: Context, runs: "Runs | None", *, has_stable: bool
    ) -> tuple[SiteVersion, Built]:
        version = SiteVersion(DEV, standing="unreleased" if has_stable else "other")
        return version, self.build(context, version, self.output.below(DEV), runs)


def build_versions(
    context: Context,
    output: OutputFolder,
    announce: Callable[[VersionTally], None],
    *,
    fetch: bool,
    runs: "Runs | None",
) -> Built:
    """Builds every version. The result is the working tree's, with a problem for each version that was left out.

    Raises:
        UsageError: If a pattern fits nothing, or the working tree cannot be built.
    """
    refs = Refs(context.root)
    chosen = _chosen(context, refs)
    _prepare(context, fetch=fetch)
    builder = _Builder(output, histories(context, refs, chosen))
    folders = [*(ref.name for ref in chosen), DEV, STABLE]
    output.keep_only(ROOT_FILES, folders=folders)
    releases = [ref for ref in reversed(chosen) if ref.is_release]
    # The working tree comes first, as most of the texts that it parses are in the releases too.
    dev, built = builder.build_working_tree(context, runs, has_stable=bool(releases))

    outcomes: dict[str, _Outcome] = {}
    work = partial(builder.build_ref, next(iter(releases), None))
    for outcome in side_by_side(context, "Building versions", work, chosen[::-1]):
        outcomes[outcome.version.folder] = outcome
        output.below(outcome.version.folder).adopt(outcome.files)
        if outcome.tally:
            announce(outcome.tally)

    stable = next((ref for ref in releases if not outcomes[ref.name].failure), None)
    if stable and stable != releases[0]:  # The newest release failed, so this one must no longer call itself old.
        outcomes[stable.name] = builder.build_ref(stable, context, stable)
    elif releases and not stable:
        dev, built = builder.build_working_tree(context, runs, has_stable=False)
    if stable:
        output.copy_folder(stable.name, STABLE)
    else:
        output.below(STABLE).keep_only(())

    front = (stable and outcomes[stable.name].front) or front_of(DEV, built.parts)
    versions = [dev, *(outcome.version for outcome in outcomes.values() if not outcome.failure)]
    made = root_files(versions, front, built.parts[0], context.settings.site_root)
    output.keep_only(made, folders=folders)
    output.announce(made)
    for address, data in made.items():
        output.write(address, data)
    return built._replace(diagnostics=[*_failures(outcomes), *built.diagnostics])


def _chosen(context: Context, refs: Refs) -> list[GitRef]:
    patterns = list(filter(None, context.settings.versions))
    chosen = list(_with_own_folders(context, refs.matching(patterns)))
    if doubt := refs.doubt(patterns):
        context.notify(doubt)
    return chosen


def _prepare(context: Context, *, fetch: bool) -> None:
    """Reports a wrong setting before anything is written, and downloads each inventory once for all versions."""
    project = load_project(context)
    for doc_set in sets_of_site(context, project) if fetch else ():
        load_inventories(doc_set.library(Documents(Cache(None))), context.settings, fetch=True, notify=context.notify)


def _failures(outcomes: Mapping[str, _Outcome]) -> Iterator[Diagnostic]:
    for name, outcome in outcomes.items():
        if outcome.failure:
            message = f"the version {name} is left out: {outcome.failure}"
            yield Diagnostic.of(Position(name), Cause.UNBUILT_VERSION, message, name=name)


def _standing(ref: GitRef, stable: GitRef | None) -> Standing:
    if ref == stable:
        return "stable"
    if stable is None or stable.version is None or ref.version is None:
        return "other"
    return "unreleased" if ref.version > stable.version else "old"


def _with_own_folders(context: Context, refs: list[GitRef]) -> Iterator[GitRef]:
    """Leaves out those whose folder would be another's, or inside it, on a disk that ignores case."""
    taken = {name.casefold(): "the site's own" for name in (DEV, STABLE, *ROOT_FILES)}
    for ref in refs:
        own = f"{ref.name.casefold()}/"
        clash = next((name for name in taken if own.startswith(f"{name}/") or f"{name}/".startswith(own)), None)
        if clash:
            context.notify(f"{ref.name} is not built, as the address {clash} is {taken[clash]}")
        else:
            taken[ref.name.casefold()] = f"that of {ref.name}"
            yield ref
