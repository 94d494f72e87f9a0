"""What stands between a project's present docs and a site that refwright builds."""

from typing import Any, NamedTuple

from refwright.source.losses import Loss


class BrokenAddress(NamedTuple):
    """An address of the old site that the new one lacks."""

    address: str
    name: str = ""
    """The object or label that was there. Empty for a page."""
    now_at: str = ""
    """Where the new site has the same, if it has."""


class Suggestions(NamedTuple):
    """Settings that would help."""

    settings: dict[str, Any]
    """Those that can be added as they are."""
    drafts: list[str]
    """Lines of TOML that a person must finish or approve, and that are therefore added as comments."""


class Migration(NamedTuple):
    """The result of ``migrate``."""

    packages: list[str]
    doc_sets: list[str]
    passed_over: list[str]
    """The packages that were seen and not read."""
    losses: list[Loss]
    other_problems: int
    """How many problems lose no content, such as broken links."""
    broken: list[BrokenAddress] | None
    """None unless an old site was given."""
    suggestions: Suggestions
