"""The plugins and Markdown extensions of MkDocs that are supported. The manual's lists are made from this file."""

from typing import NamedTuple


class Support(NamedTuple):
    """One row of a table."""

    names: tuple[str, ...]
    effect: str
    """What a reader gets, in the manual's words."""


PLUGINS = (
    Support(("mkdocstrings",), "Entries for Python objects"),
    Support(("autorefs",), "Links to headings, anchors and objects by name"),
    Support(("gen-files",), "The pages that its scripts write, as far as they can be followed without running them"),
    Support(("literate-nav",), "Navigation from a Markdown list"),
    Support(("redirects",), "Redirects"),
    Support(("section-index",), "A section's own page"),
    Support(("search",), "refwright's own search"),
    Support(("llmstxt",), "refwright's own `llms.txt`"),
    Support(("exclude",), "Files that are left out, by `glob`"),
    Support(("include_exclude_files",), "Files that are left out, by the start of their path"),
    Support(("include-markdown",), "`{% include %}` and `{% include-markdown %}`"),
    Support(("macros", "markdownextradata"), "Jinja in pages, with the values of `extra`. Python macros are a loss."),
    Support(("markdown-exec",), "Fences that [`--run`](running.md#markdown-exec) executes"),
    Support(("mkdocs-jupyter", "mknotebooks", "ipynb"), "[Notebooks](notebooks.md) as pages"),
    Support(("mermaid2",), "Mermaid fences, as other diagrams"),
)
PLUGINS_WITHOUT_CONTENT = (
    *("alternate-link", "caseinsensitive", "codeautolink", "copy-to-llm", "git-authors", "git-committers"),
    *("git-revision-date", "git-revision-date-localized", "glightbox", "hippogriffe", "htmlproofer", "info", "mike"),
    *("minify", "minify_html", "offline", "open-in-new-tab", "optimize", "panzoom", "privacy", "social"),
    *("spellcheck", "typeset"),
)
"""Those that only change how a site looks, or how it is checked or served."""

EXTENSIONS = (
    Support(("admonition", "pymdownx.details", "callouts", "github-callouts"), "Admonitions, which may fold"),
    Support(("pymdownx.tabbed",), "Tabs"),
    Support(
        tuple(f"pymdownx.blocks.{name}" for name in ("admonition", "caption", "definition", "details", "html", "tab")),
        "`///` blocks",
    ),
    Support(
        ("fenced_code", "codehilite", "pymdownx.highlight", "pymdownx.inlinehilite", "pymdownx.superfences"),
        "Code, with `title`, `hl_lines` and `linenums`; Mermaid and math fences",
    ),
    Support(("pymdownx.snippets",), "Snippets"),
    Support(("pymdownx.arithmatex", "mdx_math"), "Formulas in `$`, `\\(`, `\\[` or `\\begin`"),
    Support(("markdown_katex",), "Formulas in math fences, or in backticks between `$` signs"),
    Support(("toc",), "Anchors, by `slugify` and `separator`"),
    Support(("attr_list",), "An anchor from `{#id}`, and an image's size. Classes have no effect."),
    Support(("md_in_html",), "Markdown in an element that has the `markdown` attribute; Material's grids of cards"),
    Support(("abbr",), "Abbreviations"),
    Support(("tables", "def_list", "footnotes", "pymdownx.tasklist"), "Tables, definitions, footnotes and task lists"),
    Support(("extra", "pymdownx.extra"), "The extensions that they bundle"),
    Support(("meta",), "A page's `title`"),
    Support(("pymdownx.emoji",), "Emoji, and the `material` and `octicons` icons. Other icons are left out."),
    Support(("pymdownx.keys",), "Keys"),
    Support(("pymdownx.caret", "pymdownx.critic", "pymdownx.mark", "pymdownx.tilde"), "Marked, raised and struck text"),
    Support(("pymdownx.magiclink",), "Bare addresses become links"),
)
EXTENSIONS_WITHOUT_CONTENT = (
    *("legacy_em", "mdx_breakless_lists", "mdx_linkify", "mdx_truly_sane_lists", "nl2br", "pymdownx.b64"),
    *("pymdownx.betterem", "pymdownx.escapeall", "pymdownx.pathconverter", "pymdownx.saneheaders"),
    *("pymdownx.smartsymbols", "pymdownx.striphtml", "sane_lists", "smarty"),
)
"""Those that only refine how the same text is read or set."""

CUSTOM_FENCES = ("math", "mermaid")
"""The ``custom_fences`` of superfences that are understood."""
GRIFFE_EXTENSIONS = ("griffe_inherited_docstrings", "griffe_sphinx", "griffe_warnings_deprecated")
"""Those whose work refwright does for every project."""
EVENTS_WITHOUT_CONTENT = (
    *("on_build_error", "on_env", "on_page_context", "on_post_template", "on_pre_template", "on_serve"),
    *("on_shutdown", "on_startup", "on_template_context"),
)
"""The events of a hook that concern only the theme's templates or the server."""


def is_supported_plugin(name: str) -> bool:
    """Whether a site has the content that an entry of ``plugins`` would give it, or reports each use that it lacks."""
    return name in PLUGINS_WITHOUT_CONTENT or any(name in row.names for row in PLUGINS)


def is_supported_extension(name: str) -> bool:
    """The same for an entry of ``markdown_extensions``."""
    return name in EXTENSIONS_WITHOUT_CONTENT or any(name in row.names for row in EXTENSIONS)
