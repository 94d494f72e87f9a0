"""Mermaid and Graphviz. Drawing them takes a program or a large script, so each is shown as its source, with a note."""

import textwrap

from refwright.markup.lines import joined
from refwright.model.tree import Code, Directive, Nodes, Target
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension
from refwright.source.causes import Cause

FENCES = {"mermaid": "Mermaid", "graphviz": "Graphviz"}
"""The languages of the Markdown fences that other tools draw."""


def diagram(draft: Draft, directive: Directive) -> Nodes:
    """The argument of ``mermaid`` and ``graphviz`` is a file, and that of ``graph`` and ``digraph`` a name."""
    source = joined(directive.lines)
    if directive.name in ("graph", "digraph"):
        source = f"{directive.name} {directive.argument} {{\n{textwrap.indent(source, '    ')}\n}}"
    elif directive.argument and source:  # The source starts on the directive's own line.
        source = f"{directive.argument}\n{source}"
    elif directive.argument:
        if (text := draft.read_file(directive.argument, directive.at)) is None:
            return ()
        source = text.value.strip("\n")
    language = "mermaid" if directive.name == "mermaid" else "graphviz"
    note_undrawn(draft, language, directive.at)
    options = directive.options
    caption = options.get("caption") or options.get("title") or options.get("alt")
    label = draft.expand((Target(options["name"].lower(), at=directive.at),)) if options.get("name") else ()
    return (*label, Code(source, language, caption=(caption,) if caption else ()))


def note_undrawn(draft: Draft, language: str, at: int) -> None:
    """Reports a diagram in one of the languages of :data:`FENCES`."""
    name = FENCES[language]
    draft.report(at, Cause.UNDRAWN_DIAGRAM, f"a {name} diagram is shown as its source", name)


EXTENSION = Extension(
    names=("sphinx.ext.graphviz", "sphinxcontrib.mermaid"),
    effect="The diagram's source with a notice. Each diagram is a loss.",
    directives=dict.fromkeys(("digraph", "graph", "graphviz", "mermaid"), diagram),
    is_always_understood=True,
)
