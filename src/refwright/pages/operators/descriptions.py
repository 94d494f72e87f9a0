"""Puts an operator's Markdown on a page, with its **Code** and **Result** blocks marked as an example."""

from msgspec.structs import replace

from refwright.model.nodes import of_kind, plain_text, with_code
from refwright.model.tree import Code, Nodes, Paragraph, Test
from refwright.pages.draft import Draft
from refwright.pages.python.docstrings import first_sentence
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_WORDS = r"""(?:[A-Za-z\d ,.;:()'"=/+?%-]|(?<=[A-Za-z\d])_(?=[A-Za-z\d])|`[^`\s](?:[^`\n]*[^`\s])?`(?!`))*+"""
_PLAIN = lazy_regex(rf"[A-Za-z(]{_WORDS}(?:(?<! )\n\n?[A-Za-z(]{_WORDS})*+(?<! )")
"""Paragraphs whose only markup is inline code. There are thousands, and the parser takes far longer over them."""
_NOT_SO_PLAIN = lazy_regex(r"//|[A-Z]{3}: |`(?:#!|:::)|:[\w-]+:")
"""An address, a call-out, code that names its language, or an icon."""
_OWNER = "operator"
"""Stands where the id of a symbol would, so that a link into a manual which was not read is no fault."""


def description_nodes(draft: Draft, text: Text | None) -> Nodes:
    """A whole description."""
    if text is None:
        return ()
    if _PLAIN.fullmatch(text.value) and not _NOT_SO_PLAIN.search(text.value):
        return tuple(Paragraph(with_code(paragraph)) for paragraph in text.value.split("\n\n"))
    document = draft.library.parse(text.value, "operator")
    with draft.within(
        text=text, symbol=_OWNER, scope=draft.count("scope"), markup="markdown", language="text", in_entry=True
    ):
        return draft.expand_document(replace(document, children=_with_examples(document.children)))


def opening_nodes(draft: Draft, text: Text | None) -> Nodes:
    """The first sentence."""
    with draft.within(is_excerpt=True):
        first = description_nodes(draft, text and text.slice(0, len(text.value.partition("\n\n")[0])))
    return next((first_sentence(paragraph.children) for paragraph in of_kind(Paragraph, first)), ())


def _with_examples(nodes: Nodes) -> Nodes:
    def label(index: int) -> str:
        node = nodes[index - 1] if 0 < index < len(nodes) and isinstance(nodes[index], Code) else None
        return plain_text(node.children).strip(" :").lower() if isinstance(node, Paragraph) else ""

    marked = list(nodes)
    for index, node in enumerate(nodes):
        if isinstance(node, Code) and node.language in ("", "py", "python") and label(index) == "code":
            has_result = label(index + 2) == "result"
            marked[index] = _trimmed(node, language="python", test=Test("code") if has_result else None)
        elif isinstance(node, Code) and label(index) == "result" and label(index - 2) == "code":
            marked[index] = _trimmed(node, language="text", test=Test("output", options="+NORMALIZE_WHITESPACE"))
    return tuple(marked)


def _trimmed(code: Code, *, language: str, test: Test | None) -> Code:
    text = code.text.lstrip("\n")
    starts = code.line_starts[len(code.text) - len(text) :]
    return replace(
        code, text=text, at=starts[0] if starts else code.at, line_starts=starts, language=language, test=test
    )
