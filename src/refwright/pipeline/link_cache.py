"""Keeps the links of a site's examples. They change only with the site's map, the API, or the names in an example."""

from msgspec.structs import replace

from refwright.pipeline.module_stamps import ModuleStamps
from refwright.pipeline.project import Project
from refwright.resolve.code_links import CodeLinks, LinkTable, link_table
from refwright.resolve.index import Index
from refwright.resolve.inventory import Inventories
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.recording import replay

_IN_THE_SHAPE = ("symbol.members",)


def cached_code_links(
    cache: Cache, project: Project, index: Index, inventories: Inventories, site_map: str
) -> CodeLinks:
    """The links of one doc set's code, given a hash of its map."""
    uses = [
        (
            page.name,
            page.source,
            page.imports,
            page.packed_mentions,
            [replace(item, summary="") for item in page.objects],
        )
        for page in index.pages.values()
        if page.packed_mentions or page.imports
    ]
    real = {"api": project.api, "files": project.sources.files, "inventories": inventories}
    answers = Answers(real.__getitem__, ModuleStamps(project.modules, project.api, project.sources.files))

    def make() -> LinkTable:
        table = link_table(index, answers.stand_in("inventories"))
        replay(project.api.installed.questions)
        return table

    key = key_of(project.code.shape, site_map, uses)
    return CodeLinks(
        index, remembered(cache, "links", key, make, kind=LinkTable, answers=answers, covered=_IN_THE_SHAPE)
    )
