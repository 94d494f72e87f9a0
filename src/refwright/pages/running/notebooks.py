"""How a notebook or a gallery script is run, by the settings of myst-nb, nbsphinx, mkdocs-jupyter and sphinx-gallery.

Pass the result of either function to :func:`~refwright.pages.running.store.hand_in`.
"""

import math
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from msgspec.structs import replace

from refwright.model.runs import RunCell, Runnable
from refwright.pages.library import Library
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex

_DEFERS_FIGURES = lazy_regex(r"^[ \t]*#[ \t]*sphinx_gallery_defer_figures\b", re.M)


class _Rules(NamedTuple):
    """What one of the notebook tools is told about a notebook."""

    when: str
    """``always``, ``never``, or ``auto`` for only if it lacks saved outputs."""
    is_complete: bool
    """Whether its saved outputs are enough for ``auto``."""
    excluded: str
    allows_errors: bool
    seconds: Any


def notebook_runnable(
    library: Library, file: str, cells: Sequence[RunCell], metadata: Mapping[str, Any], saved: Sequence[bool] = ()
) -> Runnable:
    """The code of a notebook.

    Args:
        library: The project.
        file: The ``.ipynb`` or MyST file.
        cells: Every code cell that is to be run, including those that the page hides.
        metadata: The notebook's own, or the front matter of a MyST file.
        saved: For each cell, whether the file holds outputs for it.
    """
    options = library.options
    inside = posixpath.relpath(file, library.docs)
    if options.tool == "mkdocs":
        rules = _of_mkdocs_jupyter(_table(_table(options.values, "plugins"), "mkdocs-jupyter"), inside, saved)
    elif options.uses("nbsphinx"):
        rules = _of_nbsphinx(options.values, _table(metadata, "nbsphinx"), saved)
    else:
        rules = _of_myst_nb(options.values, metadata, file, saved)
    real = _real_file(file, cells)
    return Runnable(
        kind="notebook",
        name=real,
        file=real,
        folder=posixpath.dirname(real) or ".",
        cells=tuple(replace(cell, may_fail=cell.may_fail or rules.allows_errors) for cell in cells),
        seconds=_limit(rules.seconds),
        excluded=rules.excluded or _other_language(metadata),
        is_for_build=rules.when == "always" or (rules.when == "auto" and not rules.is_complete),
    )


def script_runnable(library: Library, file: str, cells: Sequence[RunCell]) -> Runnable:
    """The code of a gallery script. Each cell is a block of code, with its ``# sphinx_gallery_`` comments."""
    conf = _table(library.options.values, "sphinx_gallery_conf")
    may_fail = any(join(library.docs, path) == file for path in _strings(conf.get("expected_failing_examples")))
    shows_value = bool(conf.get("capture_repr", True))
    # sphinx-gallery searches a path that goes through the docs folder, as in /project/docs/../examples/plot_a.py.
    pattern = conf.get("filename_pattern", "/plot")
    paths = (f"/{file}", f"/{library.docs}/{posixpath.relpath(file, library.docs)}")
    is_chosen = not isinstance(pattern, str) or any(_is_found(pattern, path) for path in paths)
    return Runnable(
        kind="script",
        name=file,
        file=file,
        folder=posixpath.dirname(file) or ".",
        cells=tuple(
            replace(
                cell,
                may_fail=may_fail,
                shows_value=shows_value,
                figures="ignore" if _DEFERS_FIGURES.search(cell.source.value) else "close",
            )
            for cell in cells
        ),
        drawing={"animation.writer": "pillow"} if conf.get("matplotlib_animations") else {},
        excluded="" if is_chosen else "the gallery's filename_pattern does not match it",
        is_for_build=str(conf.get("plot_gallery", True)).lower() not in ("false", "0"),
    )


def _of_myst_nb(values: Mapping[str, Any], metadata: Mapping[str, Any], file: str, saved: Sequence[bool]) -> _Rules:
    own = _table(metadata, "mystnb")
    older = _table(metadata, "execution")

    def setting(name: str) -> Any:
        """The notebook's own value, or else that of ``conf.py``, under its present name or its former one."""
        places = (own.get(f"execution_{name}"), older.get(name), values.get(f"nb_execution_{name}"))
        return next((value for value in places if value is not None), values.get(f"execution_{name}"))

    mode = setting("mode")
    mode = values.get("jupyter_execute_notebooks", "auto") if mode is None else mode
    excluded = ""
    if own.get("execution_mode") in ("off", False):  # YAML reads a bare `off` as false.
        excluded = "its execution_mode is off"
    elif any(PurePosixPath("/", file).match(pattern) for pattern in _strings(setting("excludepatterns")) if pattern):
        excluded = "nb_execution_excludepatterns matches it"
    return _Rules(
        when={"off": "never", "False": "never", "auto": "auto"}.get(str(mode), "always"),
        is_complete=bool(saved) and all(saved),
        excluded=excluded,
        allows_errors=bool(setting("allow_errors")),
        seconds=setting("timeout"),
    )


def _of_nbsphinx(values: Mapping[str, Any], own: Mapping[str, Any], saved: Sequence[bool]) -> _Rules:
    return _Rules(
        when=str(own.get("execute", values.get("nbsphinx_execute", "auto"))),
        is_complete=any(saved),
        excluded="its metadata says never to execute it" if own.get("execute") == "never" else "",
        allows_errors=bool(own.get("allow_errors", values.get("nbsphinx_allow_errors"))),
        seconds=own.get("timeout", values.get("nbsphinx_timeout")),
    )


def _of_mkdocs_jupyter(plugin: Mapping[str, Any], inside: str, saved: Sequence[bool]) -> _Rules:
    """The plugin executes nothing unless it is told to. Here ``--run`` tells it, for a notebook without outputs."""
    patterns = _strings(plugin.get("execute_ignore"))
    is_ignored = any(fnmatchcase(inside, pattern) or fnmatchcase(inside, f"*/{pattern}") for pattern in patterns)
    return _Rules(
        when={"True": "always", "False": "never"}.get(str(plugin.get("execute")), "auto"),
        is_complete=any(saved),
        excluded="execute_ignore matches it" if is_ignored else "",
        allows_errors=bool(plugin.get("allow_errors", True)),
        seconds=None,
    )


def _real_file(file: str, cells: Sequence[RunCell]) -> str:
    """The original, if the configuration copies the notebook into the docs folder."""
    origins = {cell.source.position(0).file for cell in cells}
    return file if file in origins or len(origins) != 1 else origins.pop()


def _other_language(metadata: Mapping[str, Any]) -> str:
    language = _table(metadata, "kernelspec").get("language") or _table(metadata, "language_info").get("name")
    return f"its language is {language}" if language and "python" not in str(language).lower() else ""


def _limit(seconds: Any) -> float:
    """A time limit as the notebook tools write it, where a negative number means none."""
    if not isinstance(seconds, (int, float)):
        return 0
    return math.inf if seconds < 0 else seconds


def _is_found(pattern: str, path: str) -> bool:
    import regex  # Unlike `re` it has a time-out, and the pattern is the project's.

    try:
        return bool(regex.search(pattern, path, timeout=1))
    except (regex.error, TimeoutError):
        return False


def _table(values: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    found = values.get(name)
    return found if isinstance(found, dict) else {}


def _strings(value: Any) -> Iterator[str]:
    listed = value if isinstance(value, (list, tuple, set, frozenset)) else [value]
    return (item for item in listed if isinstance(item, str))
