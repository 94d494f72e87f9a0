"""The fourth pass: every page of the site, with its directives expanded and its references still open."""

import re
from typing import Any
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from refwright.config.identity import Identity, edit_address, find_identity
from refwright.model.options import SiteOptions
from refwright.model.pages import Page
from refwright.model.versions import DEV, SiteVersion
from refwright.pages.library import Library
from refwright.pipeline.context import Context
from refwright.pipeline.gather import gather_pages
from refwright.pipeline.page_cache import PageCache
from refwright.pipeline.project import Project
from refwright.pipeline.stored_outputs import outdated_keys
from refwright.runtime.cache import key_of
from refwright.source.files import join


class Assembled(Struct, frozen=True):
    """The pages of a site."""

    project: Project
    library: Library
    options: SiteOptions
    pages: dict[str, Page]
    root: str
    """The name of the front page."""
    key: str
    """A hash of what every page depends on."""
    digests: list[tuple[Page, str]]
    """The pages whose hashes are known."""


def assemble_site(context: Context, project: Project) -> Assembled:
    """Makes the pages in the pool, or takes them from the cache."""
    repo_url = str(project.options.values.get("repo_url") or "")
    identity = find_identity(project.files, project.settings, context.cache, repo_url)
    options = _site_options(project, identity, context.version)
    version = project.options.version or options.version
    project = replace(project, options=replace(project.options, version=version))
    page_cache = PageCache(project, context, identity.repository)
    pages, root = gather_pages(page_cache, project, options.title)
    # A page cannot know by itself that the code before it, in a session that spans pages, has changed.
    if outdated := outdated_keys(page_cache.library, pages.values()):
        project = replace(project, options=replace(project.options, outdated_runs=outdated))
        page_cache = PageCache(project, context, identity.repository)
        pages, root = gather_pages(page_cache, project, options.title)
    if project.settings.coverage_page:
        from refwright.pipeline.coverage_page import add_coverage_page  # Only such a build needs the survey.

        add_coverage_page(pages, root, project, context)
    return Assembled(
        project=project,
        library=page_cache.library,
        options=options,
        pages=pages,
        root=root,
        key=key_of(page_cache.key, identity.repository),
        digests=page_cache.digests,
    )


def _site_options(project: Project, identity: Identity, version: SiteVersion | None) -> SiteOptions:
    settings, conf, files = project.settings, project.options, project.files

    def from_conf(path: str) -> str:
        folders = filter(None, (project.docs or ".", conf.theme_folder))
        return next(filter(files.is_own_file, (join(folder, path) for folder in folders)), "")

    return SiteOptions(
        title=settings.title or conf.project or identity.name or next(iter(project.api.packages), files.root.name),
        version=(version and version.number) or conf.release or conf.version or identity.version or project.version,
        copyright=conf.copyright,
        language=conf.language.replace("_", "-"),
        logo=settings.logo or from_conf(conf.html_logo),
        favicon=settings.favicon or from_conf(conf.html_favicon),
        accent=settings.accent,
        accent_dark=settings.accent_dark,
        extra_css=settings.extra_css,
        trust_html=settings.raw_html == "trust",
        remote_images=settings.remote_images,
        full_text_search=settings.full_text_search,
        extra_js=settings.extra_js,
        head=settings.head,
        banner=_banner_html(settings.banner) if settings.banner else "",
        url=_published_root(project, version),
        # A tag cannot be edited.
        edit_url="" if version and version.number else _edit_url(project, identity, version),
        site_version=version,
        set_name=project.set_name,
    )


def _banner_html(markdown: str) -> str:
    from markdown_it import MarkdownIt  # Few sites have a banner.

    return str(MarkdownIt("commonmark").renderInline(markdown.strip()))


def _published_root(project: Project, version: SiteVersion | None) -> str:
    """The address from ``site-url``. That of the project's own tool stands for one doc set of one version."""
    if root := project.settings.site_root:
        folders = (version.preferred_folder if version else "", project.set_name)
        return root + "".join(f"{quote(folder)}/" for folder in folders if folder)
    own = project.options.values.get("site_url" if project.options.tool == "mkdocs" else "html_baseurl")
    if version or not isinstance(own, str) or not own.startswith(("https://", "http://")):
        return ""
    return f"{own.rstrip('/')}/"


def _edit_url(project: Project, identity: Identity, version: SiteVersion | None) -> str:
    values = project.options.values
    if values.get("edit_uri") == "":  # That is how MkDocs turns the link off.
        return ""
    branch = version.folder if version and version.folder != DEV else _named_branch(values)
    return edit_address(project.files, identity, branch)


def _named_branch(values: dict[str, Any]) -> str:
    """The branch that the configuration gives to the edit link of its own theme."""
    if match := re.search(r"(?:^|/)(?:edit|blob)/([^/]+)", str(values.get("edit_uri", ""))):
        return match[1]
    tables = [table for name in ("html_theme_options", "html_context") if isinstance(table := values.get(name), dict)]
    keys = ("source_branch", "repository_branch", "github_version", "gitlab_version")
    return next((branch for table in tables for key in keys if isinstance(branch := table.get(key), str)), "")
