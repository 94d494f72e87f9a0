"""``only`` and ``ifconfig``: content that is shown under a condition."""

import re

from refwright.model.tree import (
    Directive,
    Nodes,
)
from refwright.pages.draft import Draft
from refwright.source.causes import Cause

_HTML_TAGS = {"html", "format_html", "builder_html"}


def only(draft: Draft, directive: Directive) -> Nodes:
    """Evaluates the tag expression for an HTML build. Brackets are rare enough to be ignored."""

    def holds(term: str) -> bool:
        *negations, tag = re.findall(r"\w+", term) or [""]
        return (tag in _HTML_TAGS) != bool(len(negations) % 2)

    is_shown = any(all(map(holds, part.split(" and "))) for part in directive.argument.split(" or "))
    return draft.expand(directive.children) if is_shown else ()


def if_config(draft: Draft, directive: Directive) -> Nodes:
    """Shows the content whatever the condition, and notes that."""
    message = "'ifconfig' is not evaluated, so its content is always shown"
    draft.report(directive.at, Cause.UNEVALUATED_CONDITION, message, directive.argument)
    return draft.expand(directive.children)
