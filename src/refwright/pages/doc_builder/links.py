"""doc-builder's links: to objects, to pages, and to a page's notebook."""

import posixpath
import re
import sys
from urllib.parse import quote, unquote, urljoin

from refwright.model.doc_builder import HOST, SIBLING_LIBRARIES
from refwright.model.nodes import plain_text
from refwright.model.symbols import Symbol
from refwright.model.tree import Directive, InlineCode, Link, Nodes, Paragraph, Ref, RefRole
from refwright.pages.doc_builder.objects import full_name
from refwright.pages.draft import Draft
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import join

_OTHER_LIBRARIES = {*SIBLING_LIBRARIES, *sys.stdlib_module_names, "flax", "jax", "numpy", "tensorflow", "torch"}
"""A package often names a module after the library that it adapts, and ``logging.Logger`` still means that library."""
_NOTEBOOKS = "https://colab.research.google.com/github/huggingface/notebooks/blob/main"


def object_link(draft: Draft, directive: Directive) -> Nodes:
    """``[`Class.method`]``, whose name starts in the package."""
    api = draft.library.api
    written, _, parameter = directive.argument.lstrip("~").partition("#")
    written = written.removesuffix("()")
    name = full_name(api, written)
    found = api.lookup(name)
    shown = plain_text(directive.children)
    if isinstance(found, Symbol):
        if found.kind in ("function", "method") and not parameter:
            shown = shown.removesuffix("()") + "()"
    elif not _starts_in_package(draft, written, name):
        name = written  # It may be another library's, or a neighbour of the docstring that it stands in.
    return draft.expand((Ref(RefRole.OBJECT, name, (InlineCode(shown),), directive.at),))


def _starts_in_package(draft: Draft, written: str, name: str) -> bool:
    """Whether the first part of a name is surely a class or a module of the package."""
    first = written.partition(".")[0]
    return first not in _OTHER_LIBRARIES and isinstance(
        draft.library.api.lookup(name.removesuffix(written) + first), Symbol
    )


def page_link(draft: Draft, directive: Directive) -> Nodes:
    """A link without a host. It starts at the address of the page that shows it, even if it stands in a docstring."""
    library, url, package = draft.library, directive.argument, _package(draft)

    def ordinary_link(address: str) -> Nodes:
        return draft.expand((Link(address, directive.children, directive.at),))

    written, _, fragment = url.partition("#")
    written = unquote(written.partition("?")[0]) or posixpath.basename(draft.name)
    own = re.match(rf"/docs/{re.escape(package)}/(?:main/)?(?:{library.options.language}/)?(.+)", written)
    path = own[1] if own else join(posixpath.dirname(draft.name), written)
    page = re.sub(r"\.(mdx?|html)$", "", path)
    if not _is_page(draft, page):
        if new := library.options.values.get("redirects", {}).get(page):
            if is_remote(new):
                return ordinary_link(new)
            address = Ref(RefRole.ADDRESS, new.lstrip("/"), directive.children or ("",), directive.at)
            return draft.expand((address,))
        if not url.startswith("/") and library.files.is_own_file(join(library.docs, path)):
            return ordinary_link(url)
        if url.startswith("/") or path.startswith("../"):
            # The rest of Hugging Face's site, where the docs of its other libraries lie beside this one's.
            return ordinary_link(urljoin(f"{HOST}/docs/{package}/{draft.name}", url))
    address = Ref(RefRole.ADDRESS, f"{page}#{unquote(fragment)}", directive.children or ("",), directive.at)
    return draft.expand((address,))


def _is_page(draft: Draft, name: str) -> bool:
    library = draft.library
    files = (join(library.docs, name + suffix) for suffix in library.options.source_suffix)
    return not name.startswith(("/", "../")) and any(map(library.files.is_own_file, files))


def colab_link(draft: Draft, directive: Directive) -> Nodes:
    """``[[open-in-colab]]``: a link to where doc-builder has put the page's notebook."""
    notebook = f"{posixpath.basename(draft.name)}.ipynb"
    note = Diagnostic.of(
        draft.position(directive.at),
        Cause.FILE_FROM_SCRIPT,
        f"notebook '{notebook}' is not made; the link leads to where doc-builder puts it",
        name=notebook,
        hint="keep making the notebook with doc-builder, or link to one of your own",
    )
    draft.diagnostics.append(note)
    path = f"{_package(draft)}_doc/{draft.library.options.language}/{notebook}"
    return (Paragraph((Link(f"{_NOTEBOOKS}/{quote(path)}", ("Open in Colab",)),)),)


def _package(draft: Draft) -> str:
    return next(iter(draft.library.api.packages), "")
