"""sphinx-external-toc, which gives each page the toctrees that ``_toc.yml`` has for it."""

from msgspec import Struct
from msgspec.structs import replace

from refwright.model.tree import Directive, Nodes, Toctree
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension

_PLACED = "external toctrees"


class Settings(Struct):
    """They are read with ``_toc.yml``."""

    external_toc_path: str = "_toc.yml"
    external_toc_exclude_missing: bool = False


def _table_of_contents(draft: Draft, directive: Directive) -> Nodes:
    return tuple(replace(toctree, hidden=False) for toctree in _unplaced(draft))


def _with_toctrees(draft: Draft, nodes: Nodes) -> Nodes:
    return (*nodes, *_unplaced(draft))


def _unplaced(draft: Draft) -> tuple[Toctree, ...]:
    """The page's toctrees, the first time that they are asked for."""
    return draft.library.options.external_toctrees.get(draft.name, ()) if draft.count(_PLACED) == 1 else ()


EXTENSION = Extension(
    names=("sphinx_external_toc",),
    effect="Navigation from `_toc.yml`",
    directives={"tableofcontents": _table_of_contents},
    settings=Settings,
    finish=_with_toctrees,
)
