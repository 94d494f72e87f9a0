"""MyST's ``{{ expression }}``, whose values come from ``myst_substitutions`` and from the page's front matter."""

from typing import Any

from refwright.markup.markdown.front_matter import read_settings
from refwright.model.tree import Directive, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.pages.template_source import TemplateFailed, TemplateSource
from refwright.source.causes import Cause
from refwright.source.text import Text

_MOST_NESTING = 20
_MOST_USES = 5000
"""On one page. Values that each use the next one twice would otherwise never end."""


def front_matter(draft: Draft, directive: Directive) -> Nodes:
    """Keeps the page's own values for the substitutions below."""
    draft.define("front matter", "", (directive.argument,))
    return ()


def substitution(draft: Draft, directive: Directive) -> Nodes:
    """The expression's value, read as Markdown. Within a line, it gives no paragraph of its own."""
    expression, cursor = directive.argument, draft.cursor
    written = f"{{{{ {expression} }}}}"
    is_endless = written in cursor.nesting or len(cursor.nesting) > _MOST_NESTING
    if is_endless or draft.count("substitution") > _MOST_USES:
        message = f"substitution '{expression}' is defined by itself, or substitutions go on too far"
        draft.report(directive.at, Cause.ENDLESS_DEFINITION, message, expression)
        return ()
    is_inline = "inline" in directive.options
    if (value := _value(draft, directive)) is None:
        return (written,) if is_inline else (Paragraph((written,)),)
    text = Text.derived(value, draft.position(directive.at)).expand_tabs(4)
    with draft.within(text=text, nesting=(*cursor.nesting, written)):
        nodes = draft.expand_document(draft.library.parse(text.value, "markdown"))
    if is_inline and len(nodes) == 1 and isinstance(nodes[0], Paragraph):
        return nodes[0].children
    return nodes


def _value(draft: Draft, directive: Directive) -> str | None:
    """What the expression gives, or None after reporting why that is not known."""
    from refwright.pages.templates import render_template  # Jinja is slow to import.

    expression = directive.argument
    # Without this test, Jinja would give nothing for a name that has no value.
    template = TemplateSource(
        f"{{% set value = {expression} %}}{{% if value is defined %}}={{{{ value }}}}{{% endif %}}"
    )
    try:
        rendered = render_template([""], _values(draft), load=lambda _: template, used_at=draft.position(directive.at))
    except TemplateFailed as failure:
        draft.report(directive.at, Cause.UNRENDERED_PAGE, failure.diagnostic.message, draft.name)
        return None
    if not rendered.value:
        # An extension may set it, so this is no sure fault.
        draft.report(directive.at, Cause.UNRENDERED_PAGE, f"substitution '{expression}' has no known value", draft.name)
        return None
    return rendered.value.removeprefix("=")


def _values(draft: Draft) -> dict[str, Any]:
    options = draft.library.options
    config = {**options.values, "project": options.project, "version": options.version, "release": options.release}
    tables = [options.values.get("myst_substitutions")]
    for (written,) in draft.locals.get(("front matter", ""), {}).values():
        page = read_settings(str(written))
        tables += [owner.get("substitutions") for owner in (page, page.get("myst")) if isinstance(owner, dict)]
    values = {str(name): value for table in tables if isinstance(table, dict) for name, value in table.items()}
    return {**values, "env": {"config": config, "docname": draft.name}}
