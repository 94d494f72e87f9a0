"""Tells apart the pages of one list in the sidebar."""

import posixpath
from collections import Counter
from collections.abc import Sequence

from refwright.model.pages import Page


def distinct_titles(siblings: Sequence[tuple[str, Page]]) -> list[str]:
    """The titles of some pages. Those that are alike get what differs in their objects' names, or in their paths."""
    titles = [title for title, _ in siblings]
    if len(set(titles)) == len(titles):
        return titles
    names = {at: name for at, (title, page) in enumerate(siblings) if (name := _object_name(title, page))}
    counts = Counter(titles)
    if any(counts[titles[at]] > 1 for at in names):
        # All of them, as a bare `pdf` would be a riddle among `beta.logpdf` and `norm.logpdf`.
        shared = len(posixpath.commonprefix([name.split(".")[:-1] for name in names.values()]))
        for at, name in names.items():
            titles[at] = max(".".join(name.split(".")[shared:]), titles[at], key=len)
    for title in [title for title, count in Counter(titles).items() if count > 1]:
        paths = {at: page.name.split("/") for at, (_, page) in enumerate(siblings) if titles[at] == title}
        in_all = set.intersection(*map(set, paths.values()))
        for at, parts in paths.items():
            if own := "/".join(part for part in parts if part not in in_all):
                titles[at] = f"{title} ({own})"
    return titles


def _object_name(title: str, page: Page) -> str:
    """The full name of the object that a page is named after, if it is."""
    return next((item.name for item in page.objects if f".{item.name}".endswith(f".{title}")), "")
