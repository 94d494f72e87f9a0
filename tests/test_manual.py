"""The manual claims to list exactly what is supported."""

import re
from pathlib import Path

from refwright.markup.directives.dispatch import DIRECTIVES
from refwright.project.settings import Settings
from refwright.project.sphinx import SETTINGS


def code_words(*pages):
    docs = Path(__file__).parent.parent / "docs"
    return {word for page in pages for word in re.findall(r"`([\w-]+)`", (docs / page).read_text(encoding="utf-8"))}


def test_every_directive_is_listed():
    assert set(DIRECTIVES) - code_words("markup.md", "sphinx.md") - {"autosummary"} == set()


def test_every_setting_is_listed():
    assert set(Settings.__struct_encode_fields__) - code_words("settings.md") == set()


def test_every_conf_setting_is_listed():
    assert set(SETTINGS) - code_words("sphinx.md") == set()
