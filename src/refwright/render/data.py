"""The navigation tree and the search index. They are scripts, as a page under ``file://`` may not fetch JSON."""

from collections.abc import Iterator, Mapping

from msgspec import Struct, json

from refwright.model.pages import INHERITED, TABLE_ROW, Published, Section
from refwright.resolve.code_links import CodeLinks
from refwright.resolve.index import Index
from refwright.resolve.navigation import Branch, Navigation

_LONGEST_SUMMARY = 200


def navigation_script(navigation: Navigation) -> bytes:
    """The whole tree, shared by all pages so that a page's size does not grow with the site's."""

    def row(branch: Branch) -> list[object]:
        return [branch.title, branch.url, *([list(map(row, branch.children))] if branch.children else [])]

    return _script("refwrightNavigation", list(map(row, navigation.tree)))


class _Hit(Struct, gc=False):
    name: str
    kind: str
    page: str
    anchor: str
    summary: str
    rank: int
    uses: int = 0


def search_script(sets: Mapping[str, CodeLinks]) -> bytes:
    """Rows of name, kind, page, anchor, summary, rank and uses. Pages and summaries are numbers into shared tables.

    Args:
        sets: The doc sets that are searched, by what their addresses start with.
    """
    urls: list[str] = []
    texts: dict[str, int] = {}
    rows = []
    for start, links in sets.items():
        numbers = {name: number for number, name in enumerate(links.index.pages, start=len(urls))}
        urls += [start + links.index.url(name) for name in links.index.pages]
        for hit in _hits(links):
            text = texts.setdefault(hit.summary[:_LONGEST_SUMMARY], len(texts))
            anchor = None if hit.anchor == hit.name else hit.anchor
            rows.append([hit.name, hit.kind, numbers[hit.page], anchor, text, hit.rank, hit.uses])
    aliases = {alias: name for links in reversed([*sets.values()]) for alias, name in links.usual_aliases.items()}
    data = {"pages": urls, "texts": list(texts), "rows": rows, "aliases": sorted(aliases.items()), "sets": list(sets)}
    return _script("refwrightSearch", data)


def _hits(links: CodeLinks) -> Iterator[_Hit]:
    index = links.index
    for page, item in map(index.objects.__getitem__, sorted(index.objects)):
        yield _Hit(
            item.name,
            kind=item.role.partition(":")[2],
            page=page,
            anchor=item.anchor,
            summary=index.summaries[page, item.role, item.name],
            rank=_rank(index, item),
            uses=links.use_counts.get(page, {}).get(item.anchor, 0),
        )
    for name, content in index.pages.items():
        if not (content.is_generated and content.objects):
            yield _Hit(index.title(name), kind="page", page=name, anchor="", summary=content.summary, rank=0)
            for section in (item for item in content.outline if isinstance(item, Section) and item.level > 1):
                yield _Hit(
                    section.title,
                    kind="section",
                    page=name,
                    anchor=section.anchor,
                    summary=index.title(name),
                    rank=1,
                )


def _rank(index: Index, item: Published) -> int:
    """An inherited member ranks low as a copy, unless it is the only place where its symbol is shown."""
    home = index.by_symbol.get(item.symbol)
    return TABLE_ROW if item.rank == INHERITED and home and home.item is item else item.rank


def _script(variable: str, data: object) -> bytes:
    return b"window.%b=%b;\n" % (variable.encode(), json.encode(data).replace(b"<", b"\\u003c"))
