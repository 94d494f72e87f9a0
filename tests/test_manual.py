"""The manual claims to list exactly what is supported."""

import re
from pathlib import Path

from refwright.config.conf_py import SETTINGS
from refwright.config.settings import Settings
from refwright.markup.directives.dispatch import DIRECTIVES
from refwright.render.rules import rules_page
from refwright.rules.catalogue import RULES


def code_words(*pages):
    docs = Path(__file__).parent.parent / "docs"
    return {word for page in pages for word in re.findall(r"`([\w:-]+)`", (docs / page).read_text(encoding="utf-8"))}


def test_every_directive_is_listed():
    assert set(DIRECTIVES) - code_words("markup.md", "sphinx.md", "cpp.md", "operators.md") - {"autosummary"} == set()


def test_every_setting_is_listed():
    assert set(Settings.__struct_encode_fields__) - {"config"} - code_words("settings.md") == set()


def test_every_conf_setting_is_listed():
    assert set(SETTINGS) - code_words("sphinx.md") == set()


def test_the_page_of_rules_is_what_the_rules_say():
    page = (Path(__file__).parent.parent / "docs/rules.md").read_text(encoding="utf-8")
    assert page == rules_page([each.about for each in RULES.values()]), "run `make docs/rules.md`"
