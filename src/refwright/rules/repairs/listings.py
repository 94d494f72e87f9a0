"""Puts a forgotten object on the page where its siblings stand, in their style and their order."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from refwright.model.symbols import Symbol
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Edit
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_NAMING = lazy_regex(
    r"(?P<head> *(?P<marker>\.\. auto\w+:: +|::: +|\[\[autodoc\]\] +|)~?)(?P<prefix>(?:\w+\.)*)(?P<name>\w+) *"
)
_LISTS_MEMBERS = lazy_regex(r" *(:(exclude-|special-|private-)?members: +\w|- \w|members: *(\[|$))")
_UNDERLINE = lazy_regex(r"([^\w\s])\1{2,}")
_ORDERS: tuple[Callable[[Symbol], Any], ...] = (
    lambda symbol: symbol.name.lower(),
    lambda symbol: symbol.name,
    lambda symbol: symbol.position,
)


class _Sibling(NamedTuple):
    symbol: Symbol
    line: int
    """Counted from 0."""
    naming: re.Match[str]


class Listings:
    """The lines of the written pages that each name one object."""

    def __init__(self, case: Case) -> None:
        self._case, self._api, self._files = case, case.api, case.library.files
        self._families: dict[tuple[str, ...], dict[str, list[_Sibling]]] = defaultdict(lambda: defaultdict(list))
        listings = {listing for page in case.survey.index.pages.values() for listing in page.listings}
        for listing in sorted(listings, key=lambda listing: listing.position):
            file, line = listing.position.file, listing.position.line - 1
            symbol, lines = self._api.symbol(listing.symbol), self._files.lines(file)
            naming = _NAMING.fullmatch(lines[line]) if file.endswith((".rst", ".md")) and line < len(lines) else None
            if symbol and naming and naming["name"] == symbol.name:
                for key in self._keys(symbol):
                    self._families[key][file].append(_Sibling(symbol, line, naming))

    def insertion(self, symbol: Symbol) -> tuple[Edit, ...]:
        """The edit that lists an object beside its nearest relatives, if those stand together on one page."""
        for key in self._keys(symbol):
            pages = {
                file: [sibling for sibling in siblings if self._reaches(sibling, symbol)]
                for file, siblings in self._families[key].items()
            }
            file = max(pages, key=lambda name: len(pages[name]), default="")
            siblings = pages.get(file, [])
            is_home = len(siblings) * 2 > sum(map(len, pages.values()))
            # A lone directive may be the subject of its page, which is then no place for another.
            if is_home and (len(siblings) > 1 or not siblings[0].naming["marker"]):
                return self._beside(file, siblings, symbol)
        return ()

    def _keys(self, symbol: Symbol) -> list[tuple[str, ...]]:
        """The families that a symbol belongs to, the closest first."""
        owner = self._api.parent(symbol)
        if owner and owner.kind == "class":
            return [(owner.id, symbol.kind)]
        bases = [base.id for base in self._api.bases(symbol) if isinstance(base, Symbol)][:1]
        package = self._case.surface.name(symbol).rpartition(".")[0]
        places = [symbol.module, package]
        return [*((place, base) for base in bases for place in places), *((place, symbol.kind) for place in places)]

    def _reaches(self, sibling: _Sibling, symbol: Symbol) -> bool:
        """Whether the symbol has every public home of the sibling, so that the same prefix leads to it."""

        def homes(member: Symbol) -> set[str]:
            return {name.rpartition(".")[0] for name in self._case.surface.public_names(member)}

        prefix = f".{sibling.naming['prefix']}".rstrip(".")
        return any(f".{home}".endswith(prefix) for home in homes(sibling.symbol) & homes(symbol))

    def _beside(self, file: str, siblings: list[_Sibling], symbol: Symbol) -> tuple[Edit, ...]:
        lines = self._files.lines(file)
        previous = _previous(siblings, symbol)
        model = previous or siblings[0]
        start, end = _extent(lines, model)
        block = _renamed(lines[start:end], model, symbol.name)
        following = next((line for line in lines[end:] if line.strip()), "")
        has_content = len(following) - len(following.lstrip()) > _indent(lines[model.line])
        if block is None or (has_content and model.naming["marker"]):
            return ()
        is_spaced = bool(model.naming["marker"]) and not any(abs(other.line - model.line) == 1 for other in siblings)
        gap = "\n\n" if is_spaced else "\n"
        # An edit that replaces nothing overlaps no other, so that many can go into one gap at once.
        if previous:
            return (Edit(Position(file, end, len(lines[end - 1]) + 1), "", gap + block, is_safe=False),)
        return (Edit(Position(file, start + 1, 1), "", block + gap, is_safe=False),)


def _previous(siblings: list[_Sibling], symbol: Symbol) -> _Sibling | None:
    """The sibling to follow: by the alphabet or by the source if the page keeps that order, and else the last."""
    for rank in _ORDERS:
        ranks = [rank(sibling.symbol) for sibling in siblings]
        if ranks == sorted(ranks):
            return next((sibling for sibling in reversed(siblings) if rank(sibling.symbol) < rank(symbol)), None)
    return siblings[-1]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _extent(lines: list[str], sibling: _Sibling) -> tuple[int, int]:
    """The lines of a row, or of a directive with its options and with a heading that is only its name."""
    start, end = sibling.line, sibling.line + 1
    if not sibling.naming["marker"]:
        return start, end
    while end < len(lines) and lines[end].strip() and _indent(lines[end]) > _indent(lines[start]):
        end += 1
    above = start - 2 if start > 1 and not lines[start - 1].strip() else start - 1
    if above > 0 and _UNDERLINE.fullmatch(lines[above]):
        above -= 1
    elif above < 0 or not lines[above].startswith("#"):
        return start, end
    is_title = re.fullmatch(rf"(#+ )?[`*]*([\w.]+\.)?{sibling.symbol.name}[`*]* *", lines[above])
    return (above if is_title else start), end


def _renamed(block: list[str], model: _Sibling, name: str) -> str | None:
    """A sibling's lines for another name. None if they say anything about that sibling alone."""
    if any(map(_LISTS_MEMBERS.match, block)):
        return None
    old = model.symbol.name
    lines = [re.sub(rf"\b{old}\b(?=[`*]* *$)", name, line) for line in block]
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
        lines[1] = lines[1][0] * max(len(lines[1]) + len(name) - len(old), len(lines[0]))
    return "\n".join(lines)
