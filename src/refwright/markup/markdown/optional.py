"""The Markdown syntax that a project must ask for, because it gives a meaning to text that is otherwise plain."""

from refwright.model.options import DocsOptions

_OF_MKDOCS = {
    "abbr": ("abbreviations",),
    "extra": ("abbreviations",),
    "mdx_math": ("bracket-math", "environments"),
    "pymdownx.arithmatex": ("bracket-math", "environments"),
    "pymdownx.caret": ("caret",),
    "pymdownx.critic": ("critic",),
    "pymdownx.emoji": ("emoji",),
    "pymdownx.extra": ("abbreviations",),
    "pymdownx.keys": ("keys",),
    "pymdownx.mark": ("mark",),
    "pymdownx.tilde": ("tilde",),
}
_OF_MYST = {
    "amsmath": ("environments",),
    "attrs_block": ("block-attributes",),
    "attrs_inline": ("spans",),
    "colon_fence": ("colon-fences",),
    "fieldlist": ("field-lists",),
    "substitution": ("substitutions",),
}


def optional_syntax(options: DocsOptions) -> tuple[str, ...]:
    """The kinds of syntax that ``markdown_extensions`` or ``myst_enable_extensions`` switch on."""
    if options.tool == "mkdocs":
        kinds = {kind for name in options.extensions for kind in _OF_MKDOCS.get(name, ())}
        kinds.add("python-markdown")
        if "pymdownx.saneheaders" not in options.extensions:
            kinds.add("tight-headings")
        if "markdown-exec" in options.values.get("plugins", {}):
            kinds.add("exec-fences")
    else:
        kinds = {kind for name in myst_extensions(options) for kind in _OF_MYST.get(name, ())}
    return tuple(sorted(kinds))


def myst_extensions(options: DocsOptions) -> list[str]:
    """The names in ``myst_enable_extensions``."""
    listed = options.values.get("myst_enable_extensions")
    return [str(name) for name in listed] if isinstance(listed, (list, tuple, set, frozenset)) else []
