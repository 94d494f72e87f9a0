"""Turns a script's variables into plain data that is the same on every machine."""

import posixpath
from pathlib import PurePosixPath
from typing import Any

from refwright.evaluate.scripts.disk import MACHINE
from refwright.evaluate.scripts.modules import ScriptWorld
from refwright.evaluate.scripts.partly_known import Rest
from refwright.evaluate.strings import HOLE, is_small
from refwright.evaluate.values import OPAQUE

_DEEPEST = 20
_LARGEST_NUMBER = 2**63


class PlainData:
    """The known part of one value.

    Args:
        value: What the evaluator has.
        world: Looks up what was imported.
        folder: Where a path in the project is made relative to.
    """

    def __init__(self, value: Any, world: ScriptWorld, folder: str) -> None:
        self._world, self._folder = world, folder
        self.is_complete = True
        self.rests: list[Rest] = []
        """What stands for its unknown parts, as far as those say where they came from."""
        self.value = self._plain(value, 0)
        """Strings, numbers, None, lists and dicts, without the items that are unknown. ``OPAQUE`` if none is known."""

    def _plain(self, value: Any, depth: int) -> Any:
        if isinstance(value, Rest):
            self.rests.append(value)
        value = self._world.trusted(value)
        if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < _LARGEST_NUMBER):
            return value
        if isinstance(value, (str, PurePosixPath)) and (text := self._text(str(value))) is not None:
            return text
        if isinstance(value, (list, tuple, dict)) and depth < _DEEPEST and (depth or is_small(value)):
            return self._container(value, depth + 1)
        self.is_complete = False
        return OPAQUE

    def _container(self, value: list[Any] | tuple[Any, ...] | dict[Any, Any], depth: int) -> Any:
        if isinstance(value, dict):
            pairs = [(self._plain(key, depth), self._plain(item, depth)) for key, item in value.items()]
            return {key: item for key, item in pairs if isinstance(key, (str, int)) and item is not OPAQUE}
        items = [self._plain(item, depth) for item in value]
        known = [item for item in items if item is not OPAQUE]
        # The items of an inner tuple mean something by their order.
        return OPAQUE if len(known) < len(items) and isinstance(value, tuple) and depth > 1 else known

    def _text(self, text: str) -> str | None:
        if text.startswith(f"/{MACHINE}") and "\n" not in text:
            text = posixpath.relpath(text, self._folder)
        if MACHINE in text or HOLE in text:
            return None
        return text.encode(errors="replace").decode()
