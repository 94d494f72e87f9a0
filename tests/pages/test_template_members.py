"""A template that asks every class for the same members."""

from support import build


def _classes_from_one_template(root, code):
    template = "{{ name | underline }}\n\n.. autoclass:: {{ fullname }}\n   :members: forward, explain\n"
    files = {
        "pkg/__init__.py": code,
        "docs/conf.py": 'extensions = ["sphinx.ext.autosummary"]\ntemplates_path = ["_templates"]',
        "docs/_templates/layer.rst": template,
        "docs/index.rst": "Home\n====\n\n.. autosummary::\n   :toctree: made\n   :template: layer.rst\n\n   pkg.Conv",
    }
    return build(root, files)


def test_a_template_invents_no_members_for_a_class_with_an_unread_base(tmp_path):
    code = 'import outside\nclass Conv(outside.Layer):\n    def forward(self): "Convolves."'
    site = _classes_from_one_template(tmp_path, code)
    text = site.page("made/pkg.Conv").text
    assert "Convolves." in text and "explain" not in text
    assert "Not listed: members inherited from outside.Layer" in text
    assert "the members inherited from 'outside.Layer' are not shown" in site.result.err


def test_a_template_invents_no_members_for_a_decorated_class(tmp_path):
    site = _classes_from_one_template(tmp_path, "import outside\n@outside.patch\nclass Conv: ...")
    assert "pkg.Conv.explain" not in site.inventory
    assert "'pkg.Conv.explain' is native, made at run time" in site.result.err
