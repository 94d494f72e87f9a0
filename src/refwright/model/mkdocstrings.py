"""The options of mkdocstrings that change what a page shows."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import asdict, replace


class MkdocstringsOptions(Struct, frozen=True, omit_defaults=True, gc=False):
    """What ``mkdocs.yml`` or one ``:::`` block asks for, under mkdocstrings' names. None means that it does not say."""

    members: bool | tuple[str, ...] | None = None
    """All, none, or those that are named, in that order. If not given, ``filters`` decides."""
    inherited_members: bool | tuple[str, ...] | None = None
    """Which inherited members may be shown: all, none, or those that are named."""
    filters: tuple[str, ...] | Literal["public"] | None = None
    """Regular expressions for the names of members. One that starts with ``!`` excludes."""
    members_order: Literal["alphabetical", "source", "__all__"] | None = None
    group_by_category: bool | None = None
    show_if_no_docstring: bool | None = None
    show_root_heading: bool | None = None
    show_submodules: bool | None = None
    show_source: bool | None = None
    merge_init_into_class: bool | None = None
    parameter_headings: bool | None = None
    relative_crossrefs: bool | None = None
    heading: str | None = None
    heading_level: int | None = None

    def over(self, defaults: Self) -> Self:
        """These options, with those of ``defaults`` wherever these do not say."""
        return replace(defaults, **{name: value for name, value in asdict(self).items() if value is not None})


DEFAULT_FILTERS = ("!^_[^_]",)
"""The filters where none are given. They leave out the names that start with a single underscore."""
