"""What each supported extension declares, and how it reads its settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

from refwright.model.tree import Directive, Nodes, Role
from refwright.pages.draft import Draft
from refwright.source.causes import Cause

Settings = TypeVar("Settings", bound=msgspec.Struct)


@dataclass(frozen=True)
class Extension:
    """One row of the table of extensions."""

    names: tuple[str, ...]
    """As ``extensions`` in ``conf.py`` may give it."""
    effect: str
    """What a reader gets, in the manual's words."""
    directives: Mapping[str, Callable[[Draft, Directive], Nodes]] = field(default_factory=dict)
    roles: Mapping[str, Callable[[Draft, Role], Nodes]] = field(default_factory=dict)
    settings: type[msgspec.Struct] | None = None
    """Its fields are the settings of ``conf.py`` that are read."""


def read_settings(draft: Draft, kind: type[Settings], at: int) -> Settings:
    """An extension's settings. One with a value of the wrong type keeps its default, which is noted at ``at``."""
    values = draft.library.options.values
    accepted = {}
    for setting in msgspec.structs.fields(kind):
        if values.get(setting.name) is None:
            continue
        try:
            accepted[setting.name] = msgspec.convert(values[setting.name], setting.type, strict=False)
        except msgspec.ValidationError as error:
            if draft.count(f"wrong setting {setting.name}") == 1:
                message = f"setting '{setting.name}' is not used: {error}"
                draft.report(at, Cause.UNKNOWN_SETTING_VALUE, message, setting.name)
    return kind(**accepted)
