"""The files that a project's docs configuration would write. They are held in memory, and never reach the disk."""

import posixpath
from collections import defaultdict

from msgspec import Struct, msgpack

from refwright.source.files import Files, digest
from refwright.source.recording import record
from refwright.source.text import Text


class Overlay(Struct, frozen=True):
    """What differs from the disk. Every name starts at the project's root."""

    copies: dict[str, str] = {}
    """For each copy, the real file."""
    texts: dict[str, Text] = {}
    """What is written. Each part is placed in the script or the file that it came from."""
    removed: tuple[str, ...] = ()
    """Files and folders. Whatever was written into one afterwards is there."""

    def over(self, files: Files) -> Files:
        """The files as they would be after these changes."""
        return _OverlaidFiles(files, self) if self.copies or self.texts or self.removed else files


class _OverlaidFiles(Files):
    """Every position in a text still names a real file, and :meth:`lines` quotes that file."""

    def __init__(self, beneath: Files, overlay: Overlay) -> None:
        vars(self).update(vars(beneath))
        self._beneath, self._overlay = beneath, overlay
        self._added: dict[str, set[str]] = defaultdict(set)
        for name in (*overlay.copies, *overlay.texts):
            while posixpath.basename(name) not in (".", ".."):
                folder = posixpath.dirname(name) or "."
                self._added[folder].add(posixpath.basename(name))
                name = folder

    def without_overlay(self) -> Files:
        return self._beneath

    def answer(self, kind: str, name: str, declared: str = "") -> str:
        record("file", kind, name, declared)
        overlay, real = self._overlay, self._beneath.answer(kind, name, declared)
        is_written = name in overlay.copies or name in overlay.texts
        if kind == "kind" and is_written:
            return "file"
        if kind == "kind" and name in self._added:
            return "folder"
        if kind == "content" and is_written:
            source = overlay.copies.get(name)
            return digest(
                msgpack.encode([real, source, source and self._beneath.digest(source), overlay.texts.get(name)])
            )
        if kind == "names" and (name in self._added or overlay.removed):
            kept = (child for child in real.split("/")[1:] if not self._is_removed(f"{name}/{child}"))
            return self._listed({*kept, *self._added.get(name, ())})
        return "removed by the configuration" if kind in ("kind", "content") and self._is_removed(name) else real

    def asked(self, kind: str) -> list[tuple[str, str]]:
        return self._beneath.asked(kind)

    def read_bytes(self, name: str) -> bytes:
        self.digest(name)
        if name in self._overlay.texts:
            return self._overlay.texts[name].value.encode()
        return self._beneath.read_bytes(self._overlay.copies.get(name, name))

    def read_text(self, name: str, encoding: str | None = None) -> Text:
        self.digest(name)
        return self._overlay.texts.get(name) or self._beneath.read_text(self._overlay.copies.get(name, name), encoding)

    def read_python(self, name: str) -> Text:
        self.digest(name)
        return self._overlay.texts.get(name) or self._beneath.read_python(self._overlay.copies.get(name, name))

    def encoding(self, name: str, usual: str | None = None) -> str:
        return self._beneath.encoding(name, usual)

    def lines(self, name: str, usual: str | None = None) -> list[str]:
        return self._beneath.lines(name, usual)

    def _is_removed(self, name: str) -> bool:
        return any(f"{name}/".startswith(f"{removed}/") for removed in self._overlay.removed)

    def _real(self, path: str) -> str:
        return self._beneath._real(path)
