"""Which function expands which of doc-builder's directives."""

from collections.abc import Callable

from refwright.markup.doc_builder import names
from refwright.model.tree import Directive, Nodes
from refwright.pages.doc_builder import autodoc, includes, links
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic


def _interactive(draft: Draft, directive: Directive) -> Nodes:
    tag = directive.argument
    loss = Diagnostic.of(
        draft.position(directive.at),
        Cause.UNKNOWN_DIRECTIVE,
        f"component <{tag}> is not supported",
        name=tag,
        hint="write what it would show into the page",
    )
    draft.diagnostics.append(loss)
    return draft.expand(directive.children)


DOC_BUILDER_DIRECTIVES: dict[str, Callable[[Draft, Directive], Nodes]] = {
    names.AUTODOC: autodoc.autodoc,
    names.COLAB: links.colab_link,
    names.INCLUDE: includes.include,
    names.INTERACTIVE: _interactive,
    names.LITERAL_INCLUDE: includes.literal_include,
    names.OBJECT_LINK: links.object_link,
    names.PAGE_LINK: links.page_link,
}
