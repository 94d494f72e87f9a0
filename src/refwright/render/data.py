"""The navigation tree and the search index. They are scripts, as a page under ``file://`` may not fetch JSON."""

import json

from refwright.model.pages import INHERITED, TABLE_ROW, Published, Section
from refwright.resolve.index import Index
from refwright.resolve.navigation import Branch, Navigation

_LONGEST_SUMMARY = 200


def navigation_script(navigation: Navigation) -> bytes:
    """The whole tree, shared by all pages so that a page's size does not grow with the site's."""

    def row(branch: Branch) -> list[object]:
        return [branch.title, branch.url, *([list(map(row, branch.children))] if branch.children else [])]

    return _script("refwrightNavigation", list(map(row, navigation.tree)))


def search_script(index: Index) -> bytes:
    """Rows of name, kind, page, anchor, summary and rank. Pages and summaries are numbers into shared tables."""
    pages = {name: number for number, name in enumerate(index.pages)}
    texts: dict[str, int] = {}
    rows: list[list[object]] = []

    def add(name: str, *, kind: str, page: str, anchor: str, summary: str, rank: int) -> None:
        text = texts.setdefault(summary[:_LONGEST_SUMMARY], len(texts))
        rows.append([name, kind, pages[page], None if anchor == name else anchor, text, rank])

    for _, (page, item) in sorted(index.objects.items()):
        add(
            item.name,
            kind=item.role.partition(":")[2],
            page=page,
            anchor=item.anchor,
            summary=index.summaries[page, item.role, item.name],
            rank=_rank(index, item),
        )
    for name, content in index.pages.items():
        if not (content.is_generated and content.objects):
            add(index.title(name), kind="page", page=name, anchor="", summary=content.summary, rank=0)
            for section in (item for item in content.outline if isinstance(item, Section) and item.level > 1):
                add(section.title, kind="section", page=name, anchor=section.anchor, summary=index.title(name), rank=1)
    return _script("refwrightSearch", {"pages": list(map(index.url, pages)), "texts": list(texts), "rows": rows})


def _rank(index: Index, item: Published) -> int:
    """An inherited member ranks low as a copy, unless it is the only place where its symbol is shown."""
    return TABLE_ROW if item.rank == INHERITED and index.by_symbol[item.symbol].item is item else item.rank


def _script(variable: str, data: object) -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"window.{variable}={text};\n".encode(errors="replace")
