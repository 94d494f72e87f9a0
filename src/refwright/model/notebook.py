"""A notebook as it is read from any kind of file: Jupyter's JSON, MyST, or a script."""

from typing import Any, Literal

from msgspec import Struct

from refwright.model.outputs import Display, Outputs
from refwright.source.text import Text

CellKind = Literal["markdown", "code", "raw"]


class NotebookCell(Struct, frozen=True):
    """One cell."""

    kind: CellKind
    source: Text
    metadata: dict[str, Any] = {}
    outputs: Outputs = ()
    """Those that the file has saved."""
    attachments: dict[str, Display] = {}
    """The pictures that its Markdown names as ``attachment:name``."""

    @property
    def tags(self) -> set[str]:
        """The tags in its metadata."""
        listed = self.metadata.get("tags")
        return {tag for tag in listed if isinstance(tag, str)} if isinstance(listed, list) else set()


class Notebook(Struct, frozen=True):
    """All cells, in order."""

    cells: tuple[NotebookCell, ...]
    metadata: dict[str, Any] = {}

    @property
    def language(self) -> str:
        """What its code is written in. Python unless the metadata says otherwise."""
        named = table_in(self.metadata, "kernelspec").get("language") or table_in(self.metadata, "language_info").get(
            "name"
        )
        return named.lower() if isinstance(named, str) and named and "python" not in named.lower() else "python"


def table_in(values: dict[str, Any], name: str) -> dict[str, Any]:
    """A table within metadata or settings. Empty if there is none, or something else has the name."""
    found = values.get(name)
    return found if isinstance(found, dict) else {}
