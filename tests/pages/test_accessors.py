"""Names such as ``Frame.plot.line``, whose middle part is a descriptor that stands for a class."""

import pytest

from support import build, check

PLOTS = 'class Plots:\n    """Draws."""\n    def line(self, width=2):\n        """Draws a line."""'
GIVEN = """
    from ._plots import Plots
    class Accessor:
        def __get__(self, instance, owner):
            if instance is None:
                return self._cls
            return self._cls(instance)
    class Frame:
        plot = Accessor("plot", Plots)
"""
IMPORTED = """
    class Accessor:
        def __get__(self, instance, owner):
            from . import _plots
            if instance is None:
                return _plots.Plots
            return _plots.Plots(instance)
    class Frame:
        plot = Accessor()
"""
CONF = """
    import sphinx_autosummary_accessors
    extensions = ["sphinx.ext.autosummary", "sphinx_autosummary_accessors"]
    templates_path = ["_templates", sphinx_autosummary_accessors.templates_path]
"""


def files(code, name="line", template="accessor_method"):
    table = f".. autosummary::\n   :toctree: made\n   :template: autosummary/{template}.rst\n\n   Frame.plot.{name}"
    return {
        "pkg/__init__.py": code,
        "pkg/_plots.py": PLOTS,
        "docs/conf.py": CONF,
        "docs/_templates/other.rst": "",
        "docs/index.rst": f"Home\n====\n\n.. currentmodule:: pkg\n\n{table}",
    }


@pytest.mark.parametrize("code", [GIVEN, IMPORTED])
def test_a_member_of_an_accessor_gets_its_row_and_its_page(tmp_path, code):
    site = build(tmp_path, files(code))
    page = site.page("made/pkg.Frame.plot.line")
    assert "Draws a line." in site.page().text
    assert "line(width=2)" in page.text and "pkg.Frame.plot.line" in page.ids


def test_a_member_that_the_accessor_lacks_is_reported(tmp_path):
    assert "'pkg.Frame.plot.bar' is not in the code" in build(tmp_path, files(GIVEN, "bar")).result.err


def test_another_descriptor_is_no_accessor(tmp_path):
    site = build(tmp_path, files(GIVEN.replace("return self._cls\n", "return self\n")))
    assert "'pkg.Frame.plot.line' is native, made at run time" in site.result.err


def test_a_template_may_lie_in_a_folder_that_is_not_known(tmp_path):
    assert check(tmp_path, files(GIVEN, template="of_a_theme"), "--select", "broken-reference") == []
