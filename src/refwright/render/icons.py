"""The icons of sphinx-design and of Material for MkDocs, as inline SVG. ``tools/third_party.py`` makes their data."""

import gzip
import json
from functools import cache
from pathlib import Path

from refwright.model.tree import Icon, IconSet

_CREDITS: dict[IconSet, str] = {
    "material": "Material Icons by Google, Apache License 2.0",
    "octicons": "Octicons, copyright GitHub Inc., MIT License",
    "pictogrammers": "Material Design Icons by Pictogrammers, Apache License 2.0",
}


def icon_svg(icon: Icon) -> str:
    """The picture, in the colour of the text. Empty for a name that its set lacks."""
    if icon.name not in _icons(icon.set):
        return ""
    width, height, path = _icons(icon.set)[icon.name]
    drawing = f'<!-- {_CREDITS[icon.set]} --><path d="{path}"/>'
    return f'<svg class="icon" viewBox="0 0 {width} {height}" aria-hidden="true">{drawing}</svg>'


@cache
def _icons(name: IconSet) -> dict[str, tuple[int, int, str]]:
    packed = Path(__file__).parent.joinpath("assets", "third_party", f"{name}.json.gz").read_bytes()
    icons: dict[str, tuple[int, int, str]] = json.loads(gzip.decompress(packed))
    return icons
