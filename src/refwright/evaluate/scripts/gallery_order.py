"""sphinx-gallery's ways to order a gallery, and the project's own, as far as they can be followed."""

from pathlib import PurePosixPath
from typing import Any

from refwright.evaluate.data import items_of
from refwright.evaluate.scripts.classes import ScriptClass, ScriptObject
from refwright.evaluate.scripts.disk import ROOT
from refwright.evaluate.scripts.interpreter import Interpreter
from refwright.evaluate.scripts.plain_data import PlainData

_KEY_CLASSES = ("ExampleTitleSortKey", "FileNameSortKey", "FileSizeSortKey", "NumberOfCodeLinesSortKey")
SORTING: dict[str, Any] = {
    **{f"sphinx_gallery.sorting.{name}": name for name in _KEY_CLASSES},
    "sphinx_gallery.sorting.ExplicitOrder": lambda paths: list(items_of(paths)),
    "sphinx_gallery.sorting.FunctionSortKey": lambda function, *_, **__: function,
}
"""Each name of that module, as the plain value that the settings also accept for it."""


def sort_keys(
    interpreter: Interpreter, gallery_conf: Any, setting: str, folder: str, names: list[str]
) -> list[Any] | None:
    """What a function or class of the project gives for each name. None if any is unknown.

    Args:
        interpreter: Has followed ``conf.py``.
        gallery_conf: The value of ``sphinx_gallery_conf``.
        setting: The key in it that holds the function or class, or its dotted name.
        folder: What a class is made with, from the project's root.
        names: The files or folders to be sorted.
    """
    world = interpreter.world
    gallery_conf = world.trusted(gallery_conf)
    key = world.trusted(gallery_conf.get(setting)) if isinstance(gallery_conf, dict) else None
    if isinstance(key, str):
        module, _, attribute = key.rpartition(".")
        key = interpreter.call_hook(lambda: world.imported(module, attribute), [])
    if isinstance(key, ScriptClass):
        key = interpreter.call_hook(key, [str(PurePosixPath(ROOT, folder))])
    if isinstance(key, ScriptObject):
        key = key.attribute("__call__")
    keys = [PlainData(interpreter.call_hook(key, [name]), world, interpreter.disk.docs) for name in names]
    return [data.value for data in keys] if all(data.is_complete for data in keys) else None
