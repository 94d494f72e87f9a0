"""The directives and roles that ``[directives]`` and ``[roles]`` map to templates, which give reST."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from refwright.markup.directives.dispatch import DIRECTIVES, read_built_in, split_directive
from refwright.markup.lines import Lines, joined, split_lines
from refwright.markup.roles import interpret_built_in
from refwright.model.nodes import walk
from refwright.model.tree import Directive, Document, Nodes, Role
from refwright.pages.draft import Draft, TemplateUse
from refwright.pages.extensions.table import directive_of_extension, role_of_extension
from refwright.pages.template_source import TemplateFailed, TemplateSource
from refwright.source.causes import Cause
from refwright.source.text import Text

CONTENT = "template-content"
"""The directive that holds the place of Markdown content in a template's output."""
_MAX_DEPTH = 20
_MAX_NESTED = 2000
"""Within one use. A template that uses itself twice would otherwise never end."""


def mapped_directive(draft: Draft, directive: Directive) -> Nodes:
    """What the directive's template gives. Within that output, a built-in name has its built-in meaning again."""
    name, library = directive.name, draft.library
    markup = draft.markup_at(directive.at)
    if f"directive {name}" in draft.cursor.templates and (name in DIRECTIVES or directive_of_extension(draft, name)):
        reader = library.reader(markup)
        nodes = read_built_in(reader, name, directive.lines, directive.at)
        return draft.expand_document(Document(nodes, tuple(reader.faults)))
    parts = split_directive(name, directive.lines, directive.at)
    options = parts.options | {option: joined(lines) for option, lines in parts.option_blocks.items()}
    values = {"argument": parts.argument, "options": options, "content": joined(parts.body)}
    output = _render(draft, "directive", name, library.options.directive_templates, values, directive.at)
    if output is None:
        return ()
    document, content = library.parse(output.value, "rst"), None
    if markup == "markdown" and (marked := _with_content_marked(draft, output, parts.body, document)):
        reader = library.reader("markdown")
        blocks = reader.blocks(parts.body)
        (output, document), content = marked, (draft.cursor.text, Document(blocks, tuple(reader.faults)))
    with _reading(draft, f"directive {name}", output):
        outer, draft.cursor.template_content = draft.cursor.template_content, content
        nodes = draft.expand_document(document)
        draft.cursor.template_content = outer
    return nodes


def template_content(draft: Draft, directive: Directive) -> Nodes:
    """The Markdown content of the directive whose template is being expanded."""
    if draft.cursor.template_content is None:
        return ()
    text, document = draft.cursor.template_content
    with draft.within(text=text, markup="markdown", templates=draft.cursor.templates[:-1]):
        return draft.expand_document(document)


def mapped_role(draft: Draft, role: Role) -> Nodes | None:
    """What the role's template gives. None within that output, for a name that also has a meaning of its own."""
    name, library = role.name, draft.library
    reader = library.reader("rst")
    if f"role {name}" in draft.cursor.templates:
        is_built_in = not any(isinstance(node, Role) for node in interpret_built_in(reader, name, role.text, role.at))
        if is_built_in or name in library.options.extlinks or role_of_extension(draft, name):
            return None
    values = {"text": role.text.replace("\n", " ")}
    output = _render(draft, "role", name, library.options.role_templates, values, role.at)
    if output is None:
        return (role.text,)
    nodes = reader.inline(split_lines(output.value)) if output.value else ()
    with _reading(draft, f"role {name}", output):
        return draft.expand_document(Document(nodes, tuple(reader.faults)))


def _render(
    draft: Draft, kind: str, name: str, templates: Mapping[str, str], values: Mapping[str, Any], at: int
) -> Text | None:
    """A template's output, all of which is placed at its use. None after reporting why there is none."""
    # This brings in Jinja, which most builds do not need.
    from refwright.pages.templates import render_template

    cursor = draft.cursor
    if not cursor.templates:
        cursor.template_use = TemplateUse()
    use = cursor.template_use
    if use.is_stopped:
        return None
    use.count += 1
    if len(cursor.templates) >= _MAX_DEPTH or use.count > _MAX_NESTED:
        use.is_stopped = True
        message = f"the template of {kind} '{name}' uses itself, or templates go on too far"
        draft.report(at, Cause.BROKEN_TEMPLATE, message, name)
        return None
    sources = {known.lower(): TemplateSource(text) for known, text in templates.items()}
    try:
        output = render_template([name], values, load=sources.get, used_at=draft.position(at))
    except TemplateFailed as error:
        draft.report(at, Cause.BROKEN_TEMPLATE, f"{kind} '{name}': {error.diagnostic.message}", name)
        return None
    return Text.derived(output.value.expandtabs().rstrip(), draft.position(at))


@contextmanager
def _reading(draft: Draft, template: str, output: Text) -> Iterator[None]:
    """Reads on in a template's output. As after an include, its current module and the like carry over."""
    cursor = draft.cursor
    outer = cursor.text, cursor.markup, cursor.templates
    cursor.text, cursor.markup, cursor.templates = output, "rst", (*cursor.templates, template)
    try:
        yield
    finally:
        cursor.text, cursor.markup, cursor.templates = outer


def _with_content_marked(draft: Draft, output: Text, content: Lines, plain: Document) -> tuple[Text, Document] | None:
    """The output with :data:`CONTENT` in place of Markdown content, so that this is not read as reST.

    None unless the content stands in the output unchanged, as blocks of its own and not as code or a list of names.
    """
    if not content:
        return None
    lines = r"\n".join(rf" *{re.escape(line.text.strip())}" for line in content)
    marked, count = re.subn(rf"(?m)^(?=( *)){lines}$", rf"\1.. {CONTENT}::\n", output.value)
    if not count:
        return None
    document = draft.library.parse(marked, "rst")
    found = sum(isinstance(node, Directive) and node.name == CONTENT for node in walk(document.children))
    if found != count or len(document.faults) > len(plain.faults):
        return None
    return Text.derived(marked, output.position(0)), document
