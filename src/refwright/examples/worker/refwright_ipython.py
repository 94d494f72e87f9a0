"""Runs cells in an IPython shell, so that magics and rich display work as in Jupyter. No kernel is involved."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from refwright.examples.worker.refwright_displays import Displays


def start_shell(folder: str, displays: Displays, *, is_rich: bool) -> Callable[[str, str], None] | None:
    """A function that runs a cell, given its code and a name for it. None if the environment has no IPython.

    Args:
        folder: One in which IPython may keep its profile.
        displays: Is given all that is displayed.
        is_rich: False to show values as plain text only.
    """
    try:
        shells = importlib.import_module("IPython.core.interactiveshell")
    except ImportError:
        return None
    config = importlib.import_module("traitlets.config").Config({"HistoryManager": {"enabled": False}})
    # IPython would add the packages of the active environment, which may be refwright's and not the project's.
    active = os.environ.pop("VIRTUAL_ENV", None)
    shell = shells.InteractiveShell.instance(config=config, ipython_dir=folder, user_module=sys.modules["__main__"])
    os.environ.update({"VIRTUAL_ENV": active} if active else {})
    _redirect(shell, displays)
    if not is_rich:
        shell.display_formatter.active_types = ["text/plain"]

    def run(source: str, name: str) -> None:
        shell.compile.get_code_name = lambda *_: name
        result = shell.run_cell(source, store_history=True)
        error = result.error_in_exec if result.error_before_exec is None else result.error_before_exec
        if error is not None:
            raise error

    return run


def _redirect(shell: Any, displays: Displays) -> None:
    """Sends what the shell would write to a terminal or a window to ``displays``."""

    def nothing(*_: Any, **__: Any) -> None:
        pass

    def publish(
        data: Any, metadata: Any = None, *_: Any, transient: Any = None, update: bool = False, **__: Any
    ) -> None:
        displays.publish(data, metadata, name=str((transient or {}).get("display_id", "")), is_update=update)

    shell.display_pub.publish = shell.displayhook.write_format_data = publish
    shell.display_pub.clear_output = displays.clear
    shell.displayhook.write_output_prompt = shell.showtraceback = shell.showsyntaxerror = shell.enable_gui = nothing
    shell.register_magic_function(nothing, "line", "matplotlib")
    shell.display_formatter.formatters["image/png"].for_type_by_name("matplotlib.figure", "Figure", displays.png)
