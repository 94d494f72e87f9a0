"""Watches a project's files."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from refwright.pipeline.context import Context

_QUIET_MILLISECONDS = 10
"""How long the files must be still before anything is done. Editors save in several steps."""
_IDLE_MILLISECONDS = 200


def watch_changes(context: Context) -> Iterator[bool]:
    """Yields after each burst of changes, and now and then when there were none."""
    root, settings = context.root.resolve(), context.settings
    named = [
        (root / path).resolve()
        for path in (
            *settings.package,
            *settings.doc_folders.values(),
            *settings.headers,
            *settings.operators,
            *settings.extra_pages.values(),
            settings.config,
        )
    ]
    ignored = [(root / path).resolve() for path in (settings.cache_dir, settings.output)]
    usual = watchfiles.DefaultFilter()

    def is_relevant(change: watchfiles.Change, path: str) -> bool:
        inside = Path(path).relative_to(root) if Path(path).is_relative_to(root) else Path(Path(path).name)
        return (
            usual(change, str(inside))
            and not any(map(Path(path).is_relative_to, ignored))
            and not path.endswith(".log")
        )

    watched = [root, *(path for path in named if not path.is_relative_to(root))]
    for found in watchfiles.watch(
        *watched,
        watch_filter=is_relevant,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_IDLE_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        yield bool(found)
