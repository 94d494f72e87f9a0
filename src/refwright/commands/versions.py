"""``build --versions``: a site for each tag, read from git's objects, beside one for the working tree."""

import gc
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from refwright.diff.history import History
from refwright.model.versions import DEV, STABLE, SiteVersion, Standing
from refwright.pipeline.context import Context
from refwright.pipeline.doc_sets import sets_of_site
from refwright.pipeline.history import Chronicler
from refwright.pipeline.inventories import load_inventories
from refwright.pipeline.passes import Built, build_site, load_project
from refwright.pipeline.version_root import ROOT_FILES, Front, front_of, root_files
from refwright.runtime.cache import Cache, Documents
from refwright.runtime.output import OutputFolder
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic, UsageError
from refwright.source.git import Commit, CommitFiles
from refwright.source.git_refs import GitRef, Refs
from refwright.source.text import Position

if TYPE_CHECKING:
    from refwright.pipeline.running import Runs

Announce = Callable[[str, Built], None]
"""Is told of each tag or branch as soon as it is built."""


@dataclass
class _Release:
    """The newest final release that has been built so far."""

    ref: GitRef
    history: History
    front: Front
    commit: Commit
    """The next comparison may read more of it, so it has to be closed again after that."""


@dataclass
class _Builder:
    context: Context
    output: OutputFolder
    refs: Refs
    announce: Announce
    versions: dict[str, SiteVersion] = field(default_factory=dict)
    failures: list[Diagnostic] = field(default_factory=list)
    latest: _Release | None = None
    before_latest: _Release | None = None

    def build_ref(self, ref: GitRef, stable: GitRef | None) -> None:
        """Builds one tag or branch. Whatever goes wrong in it, but for writing, costs only this version."""
        version = SiteVersion(ref.name, ref.number, _standing(ref, stable))
        try:
            commit = Commit(self.context.root, ref.full_name, from_disk=list(_named_files(self.context)))
        except UsageError as error:  # A tag may be of something else than a commit.
            self._give_up(ref, error)
            return
        context = replace(
            self.context,
            files=partial(CommitFiles, commit),
            is_past=True,
            version=version,
            inspect=None,
            _told=set(),
            notify=lambda note: self.context.notify(f"{ref.name}: {note}"),
        )
        chronicler = self._chronicler(version, ref) if ref.version else None
        try:
            built = self._build(context, version, chronicler)
        except OSError:
            raise
        except Exception as error:
            self._give_up(ref, error)
        else:
            self.announce(ref.name, built)
            if ref.is_release and chronicler and chronicler.history:
                self.close()
                release = _Release(ref, chronicler.history, front_of(STABLE, built.parts), commit)
                self.before_latest, self.latest = self.latest, release
        finally:
            commit.close()
            self.context.cache.release_memory()
            gc.collect()  # A version's model has reference cycles. Those of fifty would fill the memory.

    def build_working_tree(self, runs: "Runs | None") -> Built:
        version = SiteVersion(DEV, standing="unreleased" if self.latest else "other")
        context = replace(self.context, version=version)
        return self._build(context, version, self._chronicler(version, None), runs)

    def close(self) -> None:
        for release in filter(None, (self.latest, self.before_latest)):
            release.commit.close()

    def _chronicler(self, version: SiteVersion, ref: GitRef | None) -> Chronicler:
        if not (latest := self.latest):
            return Chronicler(version, None)
        has_gap = self.refs.has_release_between(latest.ref, ref)
        return Chronicler(version, latest.history, latest.ref.number, has_gap=has_gap)

    def _build(
        self, context: Context, version: SiteVersion, chronicler: Chronicler | None, runs: "Runs | None" = None
    ) -> Built:
        output = self.output.below(version.folder)
        built = build_site(context, output, runs=runs, amend=chronicler.amend if chronicler else None)
        self.versions[version.folder] = version
        return built

    def _give_up(self, ref: GitRef, error: Exception) -> None:
        self.output.below(ref.name).keep_only(())
        self.versions.pop(ref.name, None)
        reason = str(error) if isinstance(error, UsageError) else f"refwright failed on it with {error!r}"
        message = f"the version {ref.name} is left out: {reason}"
        self.failures.append(Diagnostic.of(Position(ref.name), Cause.UNBUILT_VERSION, message, name=ref.name))


def build_versions(
    context: Context, output: OutputFolder, announce: Announce, *, fetch: bool, runs: "Runs | None"
) -> Built:
    """Builds every version. The result is the working tree's, with a problem for each version that was left out.

    Raises:
        UsageError: If a pattern fits nothing, or the working tree cannot be built.
    """
    refs = Refs(context.root)
    patterns = list(filter(None, context.settings.versions))
    chosen = list(_with_own_folders(context, refs.matching(patterns)))
    if doubt := refs.doubt(patterns):
        context.notify(doubt)
    project = load_project(context)  # A wrong setting should be reported before any release is built.
    for doc_set in sets_of_site(context, project) if fetch else ():
        # Each is downloaded once, and every version then finds it in the cache.
        load_inventories(doc_set.library(Documents(Cache(None))), context.settings, fetch=True, notify=context.notify)
    folders = [*(ref.name for ref in chosen), DEV, STABLE]
    output.keep_only(ROOT_FILES, folders=folders)
    builder = _Builder(context, output, refs, announce)
    newest = next((ref for ref in reversed(chosen) if ref.is_release), None)
    try:
        for ref in chosen:
            builder.build_ref(ref, newest)
        if builder.latest and builder.latest.ref != newest:
            # The newest release failed, so the one before it must no longer call itself old.
            fallback, builder.latest = builder.latest.ref, builder.before_latest
            builder.announce = lambda _name, _built: None
            builder.build_ref(fallback, fallback)
        built = builder.build_working_tree(runs)
    finally:
        builder.close()
    latest = builder.latest
    if latest:
        output.copy_folder(latest.ref.name, STABLE)
    else:
        output.below(STABLE).keep_only(())
    # The switcher has the working tree first, then the branches, and then the releases from the newest on.
    versions = list(reversed(builder.versions.values()))
    front = latest.front if latest else front_of(DEV, built.parts)
    made = root_files(versions, front, built.parts[0], context.settings.site_root)
    output.keep_only(made, folders=folders)
    output.announce(made)
    for address, data in made.items():
        output.write(address, data)
    return built._replace(diagnostics=[*builder.failures, *built.diagnostics])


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


def _named_files(context: Context) -> Iterator[Path]:
    """What the settings add to every version, and the stored outputs, which are found by the hash of their code."""
    settings = context.settings
    inventories = (inventory.file for inventory in settings.inventories.values())
    names = (settings.logo, settings.favicon, *settings.extra_css, *settings.extra_js, *inventories, settings.outputs)
    return (context.root / name for name in names if name and os.path.exists(context.root / name))
