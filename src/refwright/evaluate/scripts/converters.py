"""Stand-ins for the functions with which a ``conf.py`` turns Markdown, most often a README, into reST.

Nothing is converted. The Markdown is kept in a file of the overlay, and the reST is a directive that includes it.
"""

from typing import Any

from refwright.evaluate.scripts.disk import Disk
from refwright.evaluate.values import OPAQUE

_MARKDOWN_FORMATS = ("md", "markdown", "gfm", "commonmark")


class Converters:
    """Those of nbsphinx, nbconvert, m2r and pypandoc, by their dotted names in :attr:`functions`."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._count = 0
        self.functions: dict[str, Any] = {
            "nbsphinx.markdown2rst": self._text,
            "nbconvert.filters.markdown2rst": self._text,
            "pypandoc.convert_file": self._pandoc_file,
            "pypandoc.convert_text": self._pandoc_text,
            **{f"{module}.convert": self._text for module in ("m2r", "m2r2", "sphinx_mdinclude")},
            **{f"{module}.parse_from_file": self._file for module in ("m2r", "m2r2")},
        }

    def _text(self, markdown: Any, **_: Any) -> Any:
        self._count += 1
        name = f"converted-{self._count}.inc"
        if not isinstance(markdown, str) or not self._disk.create(f"{self._disk.docs}/{name}", markdown):
            return OPAQUE
        return f".. mdinclude:: /{name}\n"

    def _file(self, path: Any, **_: Any) -> Any:
        return self._text(self._disk.read(self._disk.absolute(path)))

    def _pandoc_text(self, source: Any, to: Any, format: Any, **options: Any) -> Any:
        is_plain = to == "rst" and format in _MARKDOWN_FORMATS and not options.keys() & {"outputfile", "filters"}
        return self._text(source) if is_plain else OPAQUE

    def _pandoc_file(self, source_file: Any, to: Any, format: Any = None, **options: Any) -> Any:
        path = self._disk.absolute(source_file)
        return self._pandoc_text(self._disk.read(path), to, format or path.rpartition(".")[2], **options)
