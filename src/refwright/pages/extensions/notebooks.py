"""The markup of nbsphinx and myst-nb. The notebooks themselves are a format of pages."""

from msgspec import Struct
from msgspec.structs import replace

from refwright.markup.roles import split_title
from refwright.model.tree import (
    Box,
    Directive,
    Heading,
    InlineCode,
    Line,
    Nodes,
    Paragraph,
    Ref,
    RefRole,
    Role,
    Toctree,
)
from refwright.pages.directives.toctree import toctree
from refwright.pages.draft import Draft
from refwright.pages.extensions.cards import cards_for, fill_in_cards
from refwright.pages.extensions.extension import Extension, read_settings
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.files import join


class NbsphinxSettings(Struct, frozen=True):
    """The settings that its directives read."""

    nbsphinx_thumbnails: dict[str, str] = {}


def notebook_gallery(draft: Draft, directive: Directive) -> Nodes:
    """``nbgallery``, which is a toctree shown as cards, and ``nblinkgallery``, which is only the cards."""
    *_, tree = toctree(draft, directive)
    assert isinstance(tree, Toctree)
    pictures = {}
    for pattern, path in read_settings(draft, NbsphinxSettings, directive.at).nbsphinx_thumbnails.items():
        with draft.within(is_excerpt=True):  # A picture only decorates, and its path is an address in the site.
            file = draft.find_file(join("/", path), directive.at, Cause.MISSING_IMAGE)
        if file:
            draft.images.append(file)
            pictures[pattern] = file
    caption = (Heading((tree.caption,)),) if tree.caption else ()
    shown = () if tree.hidden else (*caption, cards_for(draft, tree, directive.at, pictures))
    if directive.name == "nbgallery":
        return (*shown, replace(tree, hidden=True))
    # With no toctree, only references can tell of the pages that are missing.
    named = (entry for entry in tree.entries if not is_remote(entry.target) and "*" not in entry.target)
    links = (
        Ref(RefRole.DOC, f"/{entry.target}", ("",), origin=replace(draft.origin(), position=entry.position))
        for entry in named
    )
    return (*shown, Paragraph(tuple(links)))


def coloured_box(draft: Draft, directive: Directive) -> Nodes:
    """``nbinfo`` and ``nbwarning``, which are admonitions without a title."""
    text = draft.library.reader("rst").blocks([Line(directive.argument, directive.at), *directive.lines])
    return (Box("admonition", draft.expand(text), variant="note" if directive.name == "nbinfo" else "warning"),)


def notebook_download(draft: Draft, role: Role) -> Nodes:
    """``nb-download``. It offers the notebook as the project has it."""
    title, path = split_title(role.text)
    twin = path.removesuffix(".ipynb") + ".md"
    files = draft.library.files
    is_text = not files.is_file(join(draft.folder, path)) and files.is_file(join(draft.folder, twin))
    path = twin if is_text else path
    return draft.expand((Ref(RefRole.DOWNLOAD, path, (title or InlineCode(path),), role.at),))


NBSPHINX = Extension(
    names=("nbsphinx", "nbsphinx_link"),
    effect="[Notebooks](notebooks.md) as pages, and galleries of them",
    directives={
        **dict.fromkeys(("nbgallery", "nblinkgallery"), notebook_gallery),
        **dict.fromkeys(("nbinfo", "nbwarning"), coloured_box),
    },
    settings=NbsphinxSettings,
    is_always_understood=True,
    settle=fill_in_cards,
)
MYST_NB = Extension(
    names=("myst_nb",),
    effect="[Notebooks](notebooks.md) as pages, in Jupyter's format or in Markdown",
    roles={"nb-download": notebook_download},
)
