"""A page once its directives are expanded, with all that other pages need to know about it."""

from functools import cache
from typing import Literal

import lz4.block
from msgspec import Struct, msgpack

from refwright.model.runs import Runnable
from refwright.model.tree import Nodes, Toctree
from refwright.model.written import Block, Docstring
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position

TABLE_ROW = 1
"""The rank of a member that is only a row in its class's docstring."""
INHERITED = 2
"""The rank of a member that is repeated under a subclass."""
ALIAS = 3
"""The rank of a second name for an object, such as ``:canonical:`` gives. Links find it, and no list shows it."""


class Published(Struct, frozen=True, array_like=True, gc=False):
    """An object that has an anchor on a page."""

    name: str
    role: str
    """As in an inventory: ``py:class``, ``std:term``."""
    anchor: str
    symbol: str = ""
    """Its id, if the object was found in the code."""
    summary: str = ""
    rank: int = 0
    """Which of several places a link prefers: the lowest. See :data:`TABLE_ROW` and :data:`INHERITED`."""


class Label(Struct, frozen=True, array_like=True, gc=False):
    """A place that any page can name."""

    name: str
    anchor: str
    title: str = ""
    kind: str = "label"
    """``label``, ``citation`` or ``equation``."""


class Section(Struct, frozen=True, tag=True, tag_field="node", gc=False):
    """A heading in the outline of a page."""

    level: int
    title: str
    anchor: str


class Listing(Struct, frozen=True, array_like=True, gc=False):
    """A directive or a row of a table that names one symbol."""

    symbol: str
    """Its id."""
    position: Position


class ModuleSummary(Struct, frozen=True, array_like=True, gc=False):
    """What the pages show that a table of sphinx-automodapi asks for."""

    has_inherited: bool
    special_methods: tuple[str, ...]
    """Those that are shown though their names start with an underscore."""
    is_indexed: bool


class Stub(Struct, frozen=True, array_like=True, gc=False):
    """A page that an ``autosummary`` asks to have generated."""

    page: str
    name: str
    position: Position
    template: str = ""
    recursive: bool = False
    module_summary: ModuleSummary | None = None


class Refresh(Struct, frozen=True, gc=False):
    """A page's request that the browser go on to another address."""

    content: str
    """As in HTML's ``<meta http-equiv="refresh">``: ``0; URL=other.html``."""
    position: Position


class Thumbnail(Struct, frozen=True, gc=False):
    """The picture on a card that leads to a page."""

    image: str
    """One of the page's images, or of the files that it made."""
    is_chosen: bool = True
    """False if it only happens to be the last picture, so that a setting comes first."""


class Meaning(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What an expression in an example stands for, as far as the example's own text says."""

    path: str
    """A dotted name, with ``()`` for a call: ``kiln.Oven.().heat``."""
    is_free: bool = False
    """Whether the example never binds the path's first name. Only then do the other fields matter."""
    stars: tuple[str, ...] = ()
    """The modules from which it has imported ``*``."""
    owner: str = ""
    """The id of the symbol whose entry has the example."""


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """A name in the code of a page."""

    meaning: Meaning
    kind: Literal["import", "setup", "use"]
    anchor: str
    """That of the entry or the section which has the code."""


class Page(Struct, frozen=True, omit_defaults=True, gc=False):
    """One page of the site."""

    name: str
    """Its address without ``.html``; Sphinx calls this the docname."""
    title: str
    body: memoryview
    """Its nodes, packed. They are cached, and most are never unpacked again, nor even copied out of the cache."""
    source: str = ""
    """The file that it was written in. Empty for a generated page."""
    is_generated: bool = False
    summary: str = ""
    outline: tuple[Section | Toctree, ...] = ()
    objects: tuple[Published, ...] = ()
    labels: tuple[Label, ...] = ()
    anchors: tuple[str, ...] = ()
    stubs: tuple[Stub, ...] = ()
    images: tuple[str, ...] = ()
    downloads: tuple[str, ...] = ()
    packed_runnables: bytes = b""
    shares_session: bool = False
    """Whether one of its runnables goes on in the namespace of other pages."""
    made_files: dict[str, bytes] = {}
    """The pictures and downloads that are no files of the project, by their address in the site."""
    diagnostics: tuple[Diagnostic, ...] = ()
    withheld: tuple[str, ...] = ()
    """The ids of the symbols that it excludes by name."""
    unindexed: tuple[str, ...] = ()
    """The ids of the symbols that it shows without an anchor, as under ``:no-index:``, or whole in a table's row."""
    refresh: Refresh | None = None
    thumbnail: Thumbnail | None = None
    cells: tuple[Position, ...] = ()
    """Where each cell starts, if it was read from Jupyter's JSON."""
    has_pending: bool = False
    """Whether it has nodes that depend on other pages: citations and numbered figures."""
    blocks: tuple[Block, ...] = ()
    """The code blocks of its own text. Only a survey records them."""
    listings: tuple[Listing, ...] = ()
    """Likewise, the places at which it names symbols."""
    packed_mentions: bytes = b""
    imports: tuple[tuple[str, str], ...] = ()
    """The names that its examples bind by importing, each with the full name of what is imported."""

    @property
    def children(self) -> Nodes:
        """Its nodes."""
        return _decoder().decode(lz4.block.decompress(self.body))

    @property
    def runnables(self) -> tuple[Runnable, ...]:
        """The code whose outputs it would show."""
        return msgpack.decode(self.packed_runnables, type=tuple[Runnable, ...]) if self.packed_runnables else ()

    @property
    def mentions(self) -> list[Mention]:
        """The names in its code. Like its nodes, they are seldom unpacked."""
        return msgpack.decode(self.packed_mentions, type=list[Mention]) if self.packed_mentions else []


class Reading(Struct, frozen=True):
    """The docstrings of one module."""

    page: Page
    """They stand on it one after the other, for their faults and references."""
    packed_docstrings: bytes = b""

    @property
    def docstrings(self) -> dict[str, Docstring]:
        """The parts of each, by the id of its symbol."""
        return msgpack.decode(self.packed_docstrings, type=dict[str, Docstring]) if self.packed_docstrings else {}


@cache
def _decoder() -> "msgpack.Decoder[Nodes]":
    return msgpack.Decoder(Nodes)


def pack(nodes: Nodes) -> memoryview:
    """The body for some nodes. Compressed, it takes a fraction of the memory."""
    return memoryview(lz4.block.compress(msgpack.encode(nodes)))
