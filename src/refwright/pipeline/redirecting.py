"""Hands the ``[redirects]`` setting to the doc set that has the site to itself, or shares it out among several."""

import sys
from collections.abc import Sequence

from refwright.config.settings import settings_file
from refwright.pipeline.project import Project
from refwright.resolve.index import Index
from refwright.resolve.redirects.follow import Redirect
from refwright.resolve.redirects.sets import share_out_redirects
from refwright.resolve.redirects.setting import RedirectSetting
from refwright.source.diagnostics import Diagnostic

KEEPS_CASE = sys.platform not in ("darwin", "win32")
"""Whether two files of the output folder may differ only in case."""


def redirect_setting(project: Project) -> RedirectSetting:
    """The setting, with its file."""
    return RedirectSetting(project.settings.redirects, settings_file(project.files, project.settings.config))


def redirects_above_sets(
    projects: Sequence[Project], indexes: Sequence[Index]
) -> tuple[dict[str, Redirect], list[Diagnostic]]:
    """For a site with ``[docs]``: the redirects that start in no set's folder, once the indexes have the others."""
    if not projects[0].set_name:
        return {}, []
    by_folder = {project.set_name: index for project, index in zip(projects, indexes, strict=True)}
    return share_out_redirects(by_folder, redirect_setting(projects[0]), keeps_case=KEEPS_CASE)
