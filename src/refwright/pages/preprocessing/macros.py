"""Jinja in a page, as the macros and markdownextradata plugins render it. Macros written in Python are not run."""

import re
from typing import Any

from refwright.markup.markdown.front_matter import read_front_matter
from refwright.pages.draft import Draft
from refwright.pages.preprocessing.splicing import config_folder, report
from refwright.pages.template_source import TemplateFailed, TemplateSource
from refwright.source.causes import Cause
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_EXPRESSION = lazy_regex(r"\{\{(?:[^{}]|\{[^{}]*+\})++\}\}")
_STATEMENT = lazy_regex(r"\{%|\{# ")


def with_macros(draft: Draft, text: Text) -> Text:
    """The rendered page. What cannot be rendered stays as it is written, and is reported."""
    config = draft.library.options.values
    settings = config["plugins"].get("macros", {})
    meta = read_front_matter(text.value)
    if not meta.get("render_macros", settings.get("render_by_default", True)) or meta.get("ignore_macros"):
        return text
    extra = config["extra"] if isinstance(config.get("extra"), dict) else {}
    values = {**config, "config": config, **extra, **meta, "page": {"meta": meta, "title": meta.get("title", "")}}
    include_dir = settings.get("include_dir")
    folder = join(config_folder(draft), include_dir) if isinstance(include_dir, str) else draft.library.docs
    if _STATEMENT.search(text.value) and (whole := _rendered(draft, text, values, folder)) is not None:
        return Text.derived(whole, text.position(0))
    # One by one, so that the rest of the page keeps its places, and one unknown macro spoils nothing else.
    spans = []
    for expression in _EXPRESSION.finditer(text.value):
        if (value := _rendered(draft, text.slice(*expression.span()), values, folder)) is not None:
            spans.append((*expression.span(), value))
    return text.substituted(spans)


def _rendered(draft: Draft, template: Text, values: dict[str, Any], folder: str) -> str | None:
    from refwright.pages.templates import render_template  # Jinja is slow to import.

    files = draft.library.files

    def load(name: str) -> TemplateSource | None:
        if not name:
            return TemplateSource(template.value)
        file = join(folder, name)
        return TemplateSource(files.read_text(file).value, file) if files.is_own_file(file) else None

    try:
        rendered = render_template([""], values, load=load, used_at=template.position(0), trim_blocks=False).value
    except TemplateFailed as failure:
        reason = failure.diagnostic.message
    else:
        if rendered or not re.fullmatch(r"\{\{ *[\w.]+ *\}\}", template.value):
            return rendered
        reason = f"{template.value} has no value"
    report(draft, template, Cause.UNRENDERED_PAGE, f"Jinja is shown as written: {reason}", draft.name)
    return None
