"""The choices that shape a build, after settings, ``conf.py`` and discovery have been merged."""

from functools import cache
from typing import Any, Literal
from urllib.parse import quote

from msgspec import Struct

from refwright.model.mkdocstrings import MkdocstringsOptions
from refwright.model.tree import TocEntry, Toctree
from refwright.model.versions import SiteVersion
from refwright.source.text import Position


class DocsOptions(Struct, frozen=True):
    """How the pages are read. The fields up to ``tool`` are ``conf.py`` settings, with Sphinx's defaults."""

    project: str = ""
    version: str = ""
    release: str = ""
    copyright: str = ""
    language: str = "en"
    extensions: tuple[str, ...] = ()
    root_doc: str = "index"
    source_suffix: tuple[str, ...] = (".rst",)
    source_encoding: str = ""
    exclude_patterns: tuple[str, ...] = ()
    include_patterns: tuple[str, ...] = ("**",)
    templates_path: tuple[str, ...] = ()
    default_role: str = ""
    rst_prolog: str = ""
    rst_epilog: str = ""
    highlight_language: str = "default"
    add_module_names: bool = True
    html_logo: str = ""
    html_favicon: str = ""
    html_static_path: tuple[str, ...] = ()
    html_extra_path: tuple[str, ...] = ()
    autoclass_content: Literal["class", "both", "init"] = "class"
    autodoc_default_options: dict[str, str | bool | None] = {}
    autodoc_member_order: str = "alphabetical"
    autodoc_inherit_docstrings: bool = True
    autosummary_generate: bool = True
    autosummary_generate_overwrite: bool = True
    autosummary_imported_members: bool = False
    autosummary_ignore_module_all: bool = True
    autosummary_context: dict[str, Any] = {}
    autosummary_filename_map: dict[str, str] = {}
    autosectionlabel_prefix_document: bool = False
    napoleon_include_init_with_doc: bool = False
    napoleon_include_private_with_doc: bool = False
    napoleon_include_special_with_doc: bool = False
    doctest_global_setup: str = ""
    doctest_global_cleanup: str = ""
    doctest_path: tuple[str, ...] = ()
    todo_include_todos: bool = False
    extlinks: dict[str, tuple[str, str | None]] = {}
    intersphinx_mapping: dict[str, tuple[str, Any]] = {}
    tool: Literal["", "sphinx", "mkdocs", "doc-builder"] = ""
    """What the pages were written for."""
    values: dict[str, Any] = {}
    """Every setting of ``conf.py`` or ``mkdocs.yml`` that is plain data, for each extension to read its own."""
    has_unknown_templates: bool = False
    """Whether ``templates_path`` has further folders, such as those of another library."""
    tags: tuple[str, ...] = ()
    """Those that ``conf.py`` adds, for ``only`` to test."""
    setting_places: dict[str, Position] = {}
    """For each of ``values`` in ``conf.py``, the statement that last set it."""
    extension_places: dict[str, Position] = {}
    """Where ``conf.py`` names each of ``extensions``."""
    hooks: tuple[str, ...] = ()
    """The events for which ``conf.py`` has hooks that pages must call: see :mod:`refwright.pages.hooks`."""
    directive_templates: dict[str, str] = {}
    """The ``[directives]`` setting."""
    role_templates: dict[str, str] = {}
    """The ``[roles]`` setting."""
    trusts_html: bool = False
    """Whether raw HTML is published as it is written."""
    loads_remote_images: bool = False
    """The ``remote-images`` setting."""
    ignored: tuple[str, ...] = ()
    """Lines as in ``.gitignore``, for files of the docs folder that are not published."""
    directory_urls: bool = False
    navigation: tuple[TocEntry, ...] = ()
    """The tree of pages, where the configuration gives it."""
    external_toctrees: dict[str, tuple[Toctree, ...]] = {}
    """What ``_toc.yml`` has for each page."""
    mkdocstrings: MkdocstringsOptions = MkdocstringsOptions()
    """The site's defaults for each ``:::`` block."""
    math_macros: dict[str, str] = {}
    """Gathered from the MathJax and KaTeX settings."""
    generated_folders: tuple[str, ...] = ()
    """Where extensions or ``conf.py`` itself would write files, from the docs root."""
    doctest_flags: tuple[str, ...] = ("ELLIPSIS", "DONT_ACCEPT_TRUE_FOR_1")
    setup_file: str = ""
    """Where the global setup is written."""
    run_blocks: tuple[str, ...] = ()
    """Patterns for the files in which every block of Python is run."""
    outputs_folder: str = ".refwright_outputs"
    """Where ``--run`` keeps its results, from the project's root."""
    outdated_runs: tuple[str, ...] = ()
    """The keys of stored outputs that are not shown, as an earlier page of their session has changed."""
    generates_reference: bool = False
    """Whether a tool such as sphinx-apidoc or a script would write reference pages that are not in the checkout."""
    theme_folder: str = ""
    """The ``custom_dir`` of MkDocs' theme, where a picture is looked for that the docs folder lacks."""
    is_open: bool = False
    """Whether labels or pages may come from somewhere that was not read. A missing one is then not reported."""

    def may_generate(self, path: str) -> bool:
        """Whether ``conf.py`` or an extension might write a missing file, if they were run."""
        return any(folder == "." or f"/{folder}/" in f"/{path}/" for folder in self.generated_folders)

    def uses(self, extension: str) -> bool:
        """Whether an extension, named by its last part, is switched on."""
        return extension in _parts_of(self.extensions)


@cache
def _parts_of(names: tuple[str, ...]) -> set[str]:
    return {part for name in names for part in name.split(".")}


class Repository(Struct, frozen=True):
    """Where the source can be read online."""

    url: str = ""
    file_url: str = ""
    """A template with ``{path}``, and perhaps ``{line}`` and ``{end_line}`` after a ``#``."""

    def link(self, path: str, line: int = 0, end_line: int = 0) -> str:
        """The address of a file or of some of its lines. Empty if that is not known."""
        if not self.file_url or path.startswith("../"):
            return ""
        template = self.file_url if line else self.file_url.partition("#")[0]
        return (
            template.replace("{line}", str(line))
            .replace("{end_line}", str(end_line or line))
            .replace("{path}", quote(path))
        )


class SiteOptions(Struct, frozen=True):
    """How the site looks. Files are named from the project's root."""

    title: str
    version: str = ""
    copyright: str = ""
    language: str = "en"
    logo: str = ""
    favicon: str = ""
    accent: str = ""
    accent_dark: str = ""
    extra_css: tuple[str, ...] = ()
    trust_html: bool = False
    remote_images: bool = False
    full_text_search: bool = False
    extra_js: tuple[str, ...] = ()
    """Files, or addresses on other hosts."""
    head: str = ""
    banner: str = ""
    """As HTML."""
    url: str = ""
    """Where this doc set of this version is published, with a slash at the end. Empty if that is not known."""
    edit_url: str = ""
    """Where the project's files are edited, if their path is added."""
    site_version: SiteVersion | None = None
    """Set only in a site that has versions."""
    set_name: str = ""
    """The doc set's folder, in a site of several."""
