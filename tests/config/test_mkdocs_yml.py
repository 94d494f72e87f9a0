import pytest

from refwright.config.mkdocs_yml import read_mkdocs
from refwright.source.files import Files

from support import write


def read(tmp_path, files, name=None):
    return read_mkdocs(Files(write(tmp_path, files)), name)


def test_a_file_lies_over_the_one_that_it_inherits(tmp_path):
    found = read(
        tmp_path,
        {
            "site/mkdocs.yml": "INHERIT: ../shared/base.yml\nplugins: {search: {lang: de}}\nextra_css: [b.css]",
            "shared/base.yml": "INHERIT: top.yml\nplugins: {search: {min: 2}, mike: }\nextra_css: [a.css]\nnav: [a.md]",
            "shared/top.yml": "site_name: Kiln\ndocs_dir: manual",
        },
        "site/mkdocs.yml",
    )
    assert (found.docs, found.options.project, found.diagnostics) == ("site/manual", "Kiln", [])
    assert found.options.values["plugins"] == {"search": {"min": 2, "lang": "de"}, "mike": {}}
    assert found.options.values["extra_css"] == ["b.css"]
    assert str(found.options.navigation[0].position) == "shared/base.yml:4:1"


@pytest.mark.parametrize(
    ("parent", "reason"), [("gone.yml", "does not exist"), ("mkdocs.yml", "circle"), ("../far.yml", "outside")]
)
def test_a_parent_that_cannot_be_read_is_named(tmp_path, parent, reason):
    write(tmp_path, {"far.yml": "copyright: Far"})
    found = read(tmp_path / "project", {"mkdocs.yml": f"site_name: Kiln\nINHERIT: {parent}"})
    (fault,) = found.diagnostics
    assert (fault.position.line, found.options.project, found.options.copyright) == (2, "Kiln", "")
    assert reason in fault.message


def test_values_are_plain_data(tmp_path):
    config = """
        extra: {day: 2024-01-02, 3: !ENV [X, b]}
        plugins:
        - material/search
        - tags: {enabled: !ENV [CI, false]}
        - group: {enabled: true, plugins: [offline]}
        - group: {plugins: [blog]}
        markdown_extensions:
        - markdown.extensions.toc:
            slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
    """
    values = read(tmp_path, {"mkdocs.yml": config}).options.values
    assert values["extra"] == {"day": "2024-01-02", "3": "b"}
    assert values["plugins"] == {"search": {}, "offline": {}}
    slugify = {"function": "pymdownx.slugs.slugify", "kwds": {"case": "lower"}}
    assert values["markdown_extensions"] == {"toc": {"slugify": slugify}}
    assert {type(name) for name in values["plugins"]} == {str}


def test_aliases_cannot_explode(tmp_path):
    levels = "".join(f"  n{level + 1}: &n{level + 1} [{f'*n{level},' * 9}]\n" for level in range(12))
    found = read(tmp_path, {"mkdocs.yml": f"extra:\n  n0: &n0 [x]\n{levels}site_name: Kiln"})
    assert [fault.position.line for fault in found.diagnostics] == [1]
    assert found.options.project == "Kiln"
