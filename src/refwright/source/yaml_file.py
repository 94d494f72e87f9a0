"""A YAML file as nodes. Unlike its data these know their lines, and keep a title such as ``1.10`` as it is written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable
from refwright.source.text import Position

if TYPE_CHECKING:
    import yaml

_MOST_LEVELS = 20
_MOST_ENTRIES = 20_000


class YamlFile:
    """One file, which may be absent, and what is wrong with it."""

    def __init__(self, files: Files, name: str) -> None:
        import yaml  # Slow to import.

        self._name = name
        self._entries = 0
        self.faults: list[Diagnostic] = []
        self.root: yaml.Node | None = None
        try:
            if files.is_own_file(name):
                self.root = yaml.compose(files.read_text(name, "utf-8").value, yaml.SafeLoader)
        except Unreadable as error:
            self.faults.append(error.diagnostic)
        except (yaml.YAMLError, RecursionError) as error:
            where, message = explained(name, error)
            self.faults.append(Diagnostic.of(where, Cause.UNREADABLE_SOURCE, message))

    def position(self, node: yaml.Node) -> Position:
        """Where a node starts."""
        return Position(self._name, node.start_mark.line + 1, node.start_mark.column + 1)

    def report(self, node: yaml.Node, message: str) -> None:
        """Records a fault."""
        self.faults.append(Diagnostic.of(self.position(node), Cause.UNREADABLE_SOURCE, message))

    def items(self, node: yaml.Node | None) -> list[yaml.Node]:
        """The items of a list. Anything else that is not empty is a fault."""
        if node is None or node.tag.endswith(":null"):
            return []
        if node.id != "sequence":  # type: ignore[attr-defined]
            self.report(node, "a list of entries is expected here, each starting with '-'")
            return []
        return list(node.value)

    def has_room_for(self, entry: yaml.Node, depth: int) -> bool:
        """Counts an entry, and says whether to read it. Aliases can make a small file stand for a huge tree."""
        if self._entries > _MOST_ENTRIES:
            return False
        self._entries += 1
        if self._entries > _MOST_ENTRIES or depth >= _MOST_LEVELS:
            self.report(entry, f"cut short: it goes beyond {_MOST_ENTRIES:,} entries or {_MOST_LEVELS} levels")
            self._entries = _MOST_ENTRIES + 1
            return False
        return True


def explained(name: str, error: Exception) -> tuple[Position, str]:
    """Where a file fails to parse as YAML, and why."""
    mark = getattr(error, "problem_mark", None)
    where = Position(name, mark.line + 1, mark.column + 1) if mark else Position(name)
    return where, f"not valid YAML: {getattr(error, 'problem', error)}"


def table_of(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """The values of a mapping, by their keys. Empty for anything else."""
    if node is None or not node.tag.endswith(":map") or not isinstance(node.value, list):
        return {}
    return {text_of(key): value for key, value in node.value}


def text_of(node: yaml.Node | None) -> str:
    """A scalar as it is written. Empty for anything else."""
    return node.value if node is not None and isinstance(node.value, str) else ""


def is_true(node: yaml.Node | None) -> bool:
    """Whether a node is one of YAML's ways to write true."""
    return text_of(node).lower() in ("true", "yes", "on")
