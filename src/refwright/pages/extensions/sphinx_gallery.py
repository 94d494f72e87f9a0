"""The directives of sphinx-gallery. :mod:`refwright.pages.gallery` is imported only when a page uses one."""

from refwright.model.tree import Directive, Image, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.extensions.cards import fill_in_cards
from refwright.pages.extensions.extension import Extension


def contents(draft: Draft, directive: Directive) -> Nodes:
    """What stands below the header of a gallery's index."""
    from refwright.pages.gallery.contents import gallery_contents

    return gallery_contents(draft, directive)


def minigallery(draft: Draft, directive: Directive) -> Nodes:
    """``minigallery``."""
    from refwright.pages.gallery import minigallery

    return minigallery.minigallery(draft, directive)


def figure(draft: Draft, directive: Directive) -> Nodes:
    """``image-sg``, an image that may have sharper versions, of which the plain one is shown."""
    return draft.expand((Paragraph((Image(directive.argument, directive.options.get("alt", ""), directive.at),)),))


EXTENSION = Extension(
    names=("sphinx_gallery.gen_gallery", "sphinx_gallery.load_style"),
    effect="[Galleries](notebooks.md#galleries) of scripts",
    directives={"image-sg": figure, "minigallery": minigallery, "sphinx-gallery-contents": contents},
    settle=fill_in_cards,
)
