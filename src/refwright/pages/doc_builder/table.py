"""Which function expands which of doc-builder's directives."""

from collections.abc import Callable

from refwright.markup.doc_builder import names
from refwright.model.tree import Directive, Nodes
from refwright.pages.doc_builder import autodoc, includes, links
from refwright.pages.draft import Draft

DOC_BUILDER_DIRECTIVES: dict[str, Callable[[Draft, Directive], Nodes]] = {
    names.AUTODOC: autodoc.autodoc,
    names.COLAB: links.colab_link,
    names.INCLUDE: includes.include,
    names.LITERAL_INCLUDE: includes.literal_include,
    names.OBJECT_LINK: links.object_link,
    names.PAGE_LINK: links.page_link,
}
