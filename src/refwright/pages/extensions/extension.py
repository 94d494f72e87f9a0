"""What each supported extension declares, and how it reads its settings."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec

from refwright.model.pages import Page
from refwright.model.tree import Directive, Nodes, Origin, Pending, Ref, RefRole, Role
from refwright.pages.draft import Draft
from refwright.pages.library import Library
from refwright.pages.section_numbers import SectionNumbers
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

Settings = TypeVar("Settings", bound=msgspec.Struct)


class Use(NamedTuple):
    """A pending node, and the name of its page."""

    page: str
    node: Pending

    @property
    def key(self) -> tuple[str, int]:
        """What tells it from all others in the site."""
        return self.page, self.node.number


class Settling:
    """All pages of a site, while their pending nodes are being filled in."""

    def __init__(self, library: Library, pages: Mapping[str, Page], sections: SectionNumbers) -> None:
        self.library = library
        self.pages = pages
        self.sections = sections
        self.fillings: dict[tuple[str, int], Nodes] = {}
        self.diagnostics: dict[str, list[Diagnostic]] = defaultdict(list)
        """By page."""

    def fill(self, use: Use, nodes: Nodes) -> None:
        """Says which finished nodes take the place of a pending one."""
        self.fillings[use.key] = nodes

    def report(self, use: Use, cause: Cause, message: str, name: str = "") -> None:
        """Records a diagnostic where a pending node was written."""
        if use.node.position:
            self.diagnostics[use.page].append(Diagnostic.of(use.node.position, cause, message, name=name))

    def link(self, page: str, anchor: str, text: Nodes) -> Ref:
        """A reference to a place that is sure to exist."""
        return Ref(RefRole.ADDRESS, f"{page}.html#{anchor}", text, origin=Origin())


class Extension(msgspec.Struct, frozen=True):
    """One row of the table of extensions."""

    names: tuple[str, ...]
    """As ``extensions`` in ``conf.py`` may give it."""
    effect: str
    """What a reader gets, in the manual's words."""
    directives: Mapping[str, Callable[[Draft, Directive], Nodes]] = {}
    roles: Mapping[str, Callable[[Draft, Role], Nodes]] = {}
    settings: type[msgspec.Struct] | None = None
    """Its fields are the settings of ``conf.py`` that are read."""
    is_always_understood: bool = False
    """Whether its directives and roles work even if ``conf.py`` does not name it, as they can mean nothing else."""
    finish: Callable[[Draft, Nodes], Nodes] | None = None
    """Changes the nodes of each page, once they are expanded."""
    settle: Callable[[Settling, Sequence[Use]], None] | None = None
    """Fills in its own among the site's pending nodes, which come in reading order."""


def settings_of(values: Mapping[str, Any], kind: type[Settings]) -> tuple[Settings, dict[str, str]]:
    """An extension's settings, and what is wrong with each one that keeps its default because of its type."""
    accepted, faults = {}, {}
    for name, annotation in kind.__annotations__.items():
        if values.get(name) is not None:
            try:
                accepted[name] = msgspec.convert(values[name], annotation, strict=False)
            except msgspec.ValidationError as error:
                faults[name] = str(error)
    return kind(**accepted), faults


def read_settings(draft: Draft, kind: type[Settings], at: int) -> Settings:
    """An extension's settings. One with a value of the wrong type is noted at ``at``, once on a page."""
    settings, faults = settings_of(draft.library.options.values, kind)
    for name, fault in faults.items():
        if draft.count(f"wrong setting {name}") == 1:
            draft.report(at, Cause.UNKNOWN_SETTING_VALUE, f"setting '{name}' is not used: {fault}", name)
    return settings
