"""Pages that a source-read hook of conf.py renders as Jinja templates."""

import pytest

from refwright.evaluate.scripts.sphinx import Conf

from support import build

CONF = """
    import pkg

    def render(app, name, source):
        source[0] = app.builder.templates.render_string(source[0], {"pkg": pkg})

    def setup(app):
        app.connect("source-read", render)
"""
INDEX = """
    Home
    ====

    .. currentmodule:: pkg.ovens

    .. autosummary::
       :toctree: made
       {% for name in pkg.ovens.classes %}
       {{ name }}
       {% endfor %}
"""


@pytest.mark.parametrize(
    "package",
    [
        "from . import ovens",
        "from lazy import Loader\novens = Loader('ovens', globals(), 'pkg.ovens')",
        "import types\nclass Loader(types.ModuleType): ...\novens = Loader('pkg.ovens')",
    ],
)
def test_a_loop_over_a_list_of_a_submodule_makes_stubs(tmp_path, package):
    ovens = 'classes = ["Kiln"]\nclass Kiln:\n    """Bakes pots."""\n'
    files = {"pkg/__init__.py": package, "pkg/ovens.py": ovens, "docs/conf.py": CONF, "docs/index.rst": INDEX}
    site = build(tmp_path, files)
    assert "Bakes pots." in site.page("made/pkg.ovens.Kiln").text
    assert site.result.err == ""


def test_a_page_says_that_a_part_of_it_was_not_worked_out(tmp_path):
    index = "Home\n====\n\n{% for name in pkg.names %}\n- {{ name }}\n{% endfor %}\n"
    files = {"pkg/__init__.py": "import other\nnames = other.listing()", "docs/conf.py": CONF, "docs/index.rst": index}
    assert build(tmp_path, files).page().text.startswith("Home Parts of this page are computed")


SIGNED = {
    "docs/conf.py": """
        with open("potter.txt") as file:
            POTTER = file.read().strip()

        def sign(app, name, source):
            source[0] = source[0].replace("POTTER", POTTER)

        def setup(app):
            app.connect("source-read", sign)
    """,
    "docs/potter.txt": "the north kiln",
    "docs/index.rst": "Home\n====\n\nMade by POTTER.",
}


def test_a_page_follows_a_file_that_conf_py_read_for_its_hook(tmp_path):
    assert "Made by the north kiln." in build(tmp_path, SIGNED).page().text
    assert "Made by the south kiln." in build(tmp_path, {"docs/potter.txt": "the south kiln"}).page().text


def test_a_cold_build_follows_conf_py_once(tmp_path, monkeypatch):
    started, start = [], Conf.start
    monkeypatch.setattr(Conf, "start", lambda conf: started.append(conf) or start(conf))
    assert "Made by the north kiln." in build(tmp_path, SIGNED, "-j", "1").page().text
    assert len(started) == 1
