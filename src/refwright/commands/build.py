"""``build``: writes the site into the output folder."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from refwright.model.versions import VersionTally
from refwright.pipeline.context import Context
from refwright.pipeline.passes import Built, build_site
from refwright.runtime.interpreter import find_python
from refwright.runtime.output import OutputFolder
from refwright.source.diagnostics import UsageError

if TYPE_CHECKING:
    from refwright.pipeline.running import Runs


def start_runs(context: Context) -> "Runs":
    """What ``--run`` adds to a build."""
    from refwright.pipeline.running import Runs

    return Runs(find_python(context.root, context.python))


def build_into(
    context: Context,
    folder: Path,
    *,
    fetch: bool = False,
    runs: "Runs | None" = None,
    announce: Callable[[VersionTally], None] | None = None,
    is_as_left: bool = False,
) -> Built:
    """Builds the site. What would make it fail at the end is checked first.

    Args:
        context: The project's root and settings, the cache and the workers.
        folder: Where to write.
        fetch: Whether to download other projects' inventories.
        runs: Executes the pages' code, if it is given.
        announce: If it is given, the ``versions`` setting holds, and this is told of each tag or branch that is built.
        is_as_left: Whether the folder is this process's own, and its last build there succeeded.
    """
    output = OutputFolder(folder, is_as_left=is_as_left)
    if context.cache.folder and context.cache.folder.resolve().is_relative_to(folder.resolve()):
        raise UsageError("the cache cannot be inside the output folder; choose another with --cache-dir")
    if context.settings.full_text_search:
        from refwright.runtime.pagefind import require_pagefind

        require_pagefind()
    if announce and any(context.settings.versions):
        from refwright.commands.versions import build_versions

        return build_versions(context, output, announce, fetch=fetch, runs=runs)
    if runs:  # The code that it runs may change files.
        return build_site(context, output, fetch=fetch, runs=runs)
    return context.sparing_untouched_files(lambda: build_site(context, output, fetch=fetch))
