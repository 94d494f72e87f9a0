"""What stands below the header in a gallery's index: the cards, the sections and the downloads."""

from refwright.model.tree import Directive, Nodes, TocEntry, Toctree
from refwright.pages.draft import Draft
from refwright.pages.extensions.cards import cards_for
from refwright.pages.gallery.downloads import gallery_downloads
from refwright.pages.gallery.indexes import without_labels
from refwright.pages.gallery.layout import Folder, every_folder, find_galleries, gallery_settings
from refwright.pages.gallery.order import scripts_in_order, sections_in_order
from refwright.pages.notebooks.prose import rst_nodes
from refwright.source.files import Unreadable, join


def gallery_contents(draft: Draft, directive: Directive) -> Nodes:
    """The directive that :mod:`~refwright.pages.gallery.indexes` writes."""
    library = draft.library
    folder = next((folder for folder in every_folder(library) if folder.address == directive.argument), None)
    if folder is None:
        return ()
    settings = gallery_settings(library.options)
    nodes = _examples(draft, folder, directive.at, is_parent=True)
    sections = sections_in_order(draft, folder)
    for section in sections:
        has_own_page = settings.nested_sections and bool(section.header)
        nodes += _header(draft, section, has_own_page=has_own_page)
        nodes += _examples(draft, section, directive.at, is_parent=not has_own_page)
        if has_own_page:
            nodes += (Toctree((TocEntry(join(section.address, "index")),), hidden=True),)
    is_top = folder in find_galleries(library.files, library.docs, library.options)
    return nodes + gallery_downloads(draft, folder) if is_top and settings.download_all_examples else nodes


def _examples(draft: Draft, folder: Folder, at: int, *, is_parent: bool) -> Nodes:
    """The cards of a folder's scripts. With ``is_parent``, their pages lie below this one in the navigation."""
    toctree = Toctree(
        tuple(TocEntry(folder.page_of(script)) for script in scripts_in_order(draft, folder)), hidden=True
    )
    if not toctree.entries:
        return ()
    cards = cards_for(draft, toctree, at)
    return (cards, toctree) if is_parent else (cards,)


def _header(draft: Draft, section: Folder, *, has_own_page: bool) -> Nodes:
    try:
        text = draft.library.files.read_text(section.header) if section.header else None
    except Unreadable as error:
        draft.diagnostics.append(error.diagnostic)
        return ()
    if text is None:
        return ()
    outer = draft.cursor.text
    nodes = rst_nodes(draft, without_labels(text) if has_own_page else text)
    draft.cursor.text = outer
    return nodes
