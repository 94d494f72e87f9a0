"""The theme's files."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Template


@cache
def template(name: str) -> "Template":
    """One of the theme's Jinja templates. Only the pages that join versions or doc sets have one."""
    from jinja2 import Environment

    jinja = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, optimized=False)
    return jinja.from_string(asset(name).decode())


def asset(name: str) -> bytes:
    """One of the theme's files."""
    return Path(__file__).parent.joinpath("assets", name).read_bytes()
