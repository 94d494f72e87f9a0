"""Makes a project's raw HTML safe without harming the markup that was rendered around it."""

import nh3

from refwright.source.lazy_regex import lazy_regex

# Images and links were lifted out when the HTML was read. Nothing that is left may load anything.
_TAGS = (nh3.ALLOWED_TAGS - {"area", "img", "map"}) | {"section", "slot", "tfoot"}
_ATTRIBUTES = {
    **{tag: set(names) for tag, names in nh3.ALLOWED_ATTRIBUTES.items() if tag in _TAGS},
    "*": {"align", "dir", "id", "lang", "title"},
    "a": {"href", "name"},
    "details": {"open"},
    "slot": {"name"},
}
_CLEANER = nh3.Cleaner(tags=_TAGS, attributes=_ATTRIBUTES, link_rel=None)
_SLOT = lazy_regex(r'<slot name="(\d{1,9})"></slot>')


def stitch(pieces: list[tuple[str, bool]]) -> str:
    """Joins pieces of HTML, each flagged with whether it is raw.

    Raw pieces open and close tags around the others, so they are cleaned as one document in which
    an element holds the place of each rendered piece.
    """
    rendered = {str(index): html for index, (html, is_raw) in enumerate(pieces) if not is_raw}
    document = "".join(
        html if is_raw else f'<slot name="{index}"></slot>' for index, (html, is_raw) in enumerate(pieces)
    )
    clean = _CLEANER.clean(document)
    stitched = _SLOT.sub(lambda slot: rendered.pop(slot[1], ""), clean)
    # What an unclosed script or comment swallowed is still the author's text.
    return stitched + "".join(rendered.values())
