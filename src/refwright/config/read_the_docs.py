"""What a ``conf.py`` adds to the site only when Read the Docs builds it.

The site is that of a local build. But many projects run Doxygen or fetch other docs only under ``READTHEDOCS``, and
their pages link to the result. So such a file is followed a second time, with that variable set. Links to what it then
writes are no faults of the project, and the site's lack of it is a loss.
"""

import posixpath
from collections.abc import Callable, Iterator, Mapping

from msgspec.structs import replace

from refwright.config.conf_py import Configuration
from refwright.source.causes import Cause
from refwright.source.conf_file import conf_file
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, join
from refwright.source.text import Position

_VARIABLE = "READTHEDOCS"
_ANYWHERE = "."
_MOST_NAMED = 5


def with_hosted_additions(
    local: Configuration, files: Files, docs: str, follow: Callable[[Mapping[str, str]], Configuration]
) -> Configuration:
    """A configuration that also knows where Read the Docs' build has more.

    Args:
        local: What the file comes to without environment variables.
        files: The project's files.
        docs: The folder that holds the file.
        follow: Follows the file with some environment variables.
    """
    file = conf_file(files, docs)
    numbered = enumerate(files.lines(file), start=1)
    line = next((number for number, text in numbered if _VARIABLE in text.partition("#")[0]), None)
    if line is None:
        return local
    hosted = follow({_VARIABLE: "True"})
    added = sorted(set(_written(hosted, docs)) - set(_written(local, docs)))
    if not added:
        return local
    named = [f"'{path}'" for path in added if path != _ANYWHERE][:_MOST_NAMED]
    examples = f", such as {', '.join(named)}" if named else ""
    message = f"on Read the Docs this file may write more{examples}; the site is that of a local build"
    loss = Diagnostic.of(Position(file, line), Cause.UNFOLLOWED_STATEMENT, message, name=_VARIABLE)
    options = replace(local.options, generated_folders=(*local.options.generated_folders, *added), is_open=True)
    return replace(local, options=options, diagnostics=[*local.diagnostics, loss])


def _written(configuration: Configuration, docs: str) -> Iterator[str]:
    """The page names and addresses that a configuration writes, or may write."""
    options, overlay = configuration.options, configuration.overlay
    certain = [posixpath.relpath(name, docs) for name in (*overlay.copies, *overlay.texts)]
    yield from (posixpath.splitext(path)[0] for path in certain if path.endswith(options.source_suffix))
    extras = [f"{join(folder)}/" for folder in options.html_extra_path]
    for path in (*options.generated_folders, *certain):
        if extra := next(filter(path.startswith, extras), None):
            yield path.removeprefix(extra)  # What such a folder holds is published at the site's root.
        elif path in options.generated_folders and not path.startswith("../"):
            yield path
