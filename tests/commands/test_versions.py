import json
import re

import pytest

from refwright.commands import versions
from refwright.pipeline import page_cache, page_writer

from releases import FIRST, SECOND, THIRD, release, with_releases
from support import Html, Site, build, commit, git, run, run_once, snapshot, write


def notes(site, page):
    """The titles and texts of the version notes, by the entry that they follow."""
    found = {}
    for name, body in re.findall(r'id="(kiln\.[\w.]+)"(.*?)(?=<section class="entry"|$)', site.page(page).html, re.S):
        if boxes := re.findall(r'<div class="version .*?</div>', body, re.S):
            found[name] = [Html(box).text for box in boxes]
    return found


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = with_releases(tmp_path_factory.mktemp("kiln"), 'site-url = "https://example.org/kiln"\nversions = "v*"')
    git(root, "remote", "add", "origin", "https://github.com/example/kiln.git")
    return build(root, {})


def test_each_version_has_its_own_api_and_the_highest_is_stable(site):
    def names(folder):
        return set(Site(site.folder / folder, site.result).inventory)

    assert names("v1.1") - names("v1.0") == {"kiln.Wheel", "kiln.Wheel.spin", "kiln.trim"}
    assert names("dev") - names("stable") == {"kiln.dry"}
    assert snapshot(site.folder / "stable") == snapshot(site.folder / "v1.10")
    assert site.inventory["kiln.Wheel"] == "stable/reference.html#kiln.Wheel"
    assert "url=stable/index.html" in site.whole("index").html


def test_versions_json_has_the_form_of_both_switchers(site):
    rows = json.loads((site.folder / "versions.json").read_text())
    assert [row["version"] for row in rows] == ["dev", "v1.10", "v1.1", "v1.0"]
    assert rows[1] == {
        "name": "v1.10 (stable)",
        "version": "v1.10",
        "url": "https://example.org/kiln/stable/",
        "preferred": True,
        "title": "v1.10 (stable)",
        "aliases": ["stable"],
    }


def test_entries_tell_their_history_unless_the_author_did(site):
    assert notes(site, "v1.0/api") == {}
    assert notes(site, "dev/reference") == {
        "kiln.Kiln.fire": ["Changed in version 1.1 Parameter heat added."],
        "kiln.Wheel": ["Added in version 1.1"],
        "kiln.trim": ["Added in version 1.0.5"],
        "kiln.glaze": ["Deprecated since version 1.10 Use a dip."],
        "kiln.dry": ["Not released yet"],
    }


def test_each_release_lists_its_api_changes(site):
    page = site.page("v1.1/api-changes")
    assert "3 public names changed since 1.0; none breaking" in page.text
    assert page.link_texts["kiln.Wheel"] == "api.html#kiln.Wheel"
    assert "Removed kiln.wedge" in site.page("stable/api-changes").text.replace("#", "")
    assert not (site.folder / "v1.0/api-changes.html").exists()


def test_links_lead_to_each_versions_own_source_and_address(site):
    def commits(page):
        return set(re.findall(r"/blob/(\w+)/", site.page(page).html))

    assert len(commits("v1.0/api") | commits("v1.1/api") | commits("stable/reference")) == 3
    assert 'rel="canonical" href="https://example.org/kiln/v1.1/guide.html"' in site.whole("v1.1/guide").html
    assert 'rel="canonical" href="https://example.org/kiln/stable/guide.html"' in site.whole("v1.10/guide").html
    assert set(re.findall(r"<loc>https://example.org/kiln/(\w+)/", (site.folder / "sitemap.xml").read_text())) == {
        "stable"
    }
    assert ["Edit this page" in site.whole(f"{name}/guide").text for name in ("stable", "dev")] == [False, True]


def test_a_release_that_is_not_built_leaves_the_version_open(tmp_path):
    site = build(with_releases(tmp_path), {}, "--versions", "v1.0", "--versions", "v1.10")
    assert notes(site, "stable/reference")["kiln.Wheel"] == ["Added after version 1.0, by 1.10"]
    site = build(tmp_path, {}, "--versions", "v1.0")
    assert notes(site, "dev/reference")["kiln.Wheel"] == ["Added after version 1.0"]
    assert not (site.folder / "v1.10").exists()


def test_what_moves_and_leaves_a_deprecated_name_behind_is_not_new(tmp_path):
    page = "API\n===\n\n.. automodule:: kiln.clay\n   :members:\n"
    mix, sieve = (f'def {name}(clay):\n    """Does it."""\n' for name in ("mix", "sieve"))
    files = {"kiln/__init__.py": "from kiln.clay import sieve", "docs/index.rst": page}
    release(tmp_path, "v1.0", {**files, "kiln/clay.py": sieve, "kiln/utils.py": mix})
    shim = "from warnings import deprecated\n@deprecated('Moved.')\ndef mix(*args): ..."
    release(tmp_path, "v1.1", {"kiln/__init__.py": "", "kiln/clay.py": sieve + mix, "kiln/utils.py": shim})
    site = build(tmp_path, {}, "--versions", "v*")
    assert notes(site, "stable/index") == {"kiln.clay.mix": ["Changed in version 1.1 Moved from kiln.utils.mix."]}


def test_versions_that_are_built_side_by_side_come_out_the_same_and_share_the_cache(tmp_path, monkeypatch):
    root = with_releases(tmp_path / "kiln", 'versions = "v*"')
    for jobs in (1, 3):
        run_once("build", root, "-j", jobs, "-o", f"../site-{jobs}", "--cache-dir", f"../cache-{jobs}")
    assert snapshot(tmp_path / "site-1") == snapshot(tmp_path / "site-3")
    monkeypatch.setattr(page_writer, "_rendered", None)
    monkeypatch.setattr(page_cache.PageCache, "_make", None)
    again = run_once("build", root, "-j", 3, "-o", "../site-3", "--cache-dir", "../cache-3")
    assert (again.status, again.out.count("Built"), again.err) == (0, 4, "")


def test_a_site_goes_from_one_version_to_many_and_back(tmp_path):
    plain = snapshot(build(with_releases(tmp_path), {}).folder)
    assert not (build(tmp_path, {"refwright.toml": 'versions = "v*"'}).folder / "guide.html").exists()
    assert snapshot(build(tmp_path, {}, "--versions", "").folder) == plain


def test_a_release_that_cannot_be_built_costs_only_itself(tmp_path):
    release(tmp_path, "v1.0", {"kiln/__init__.py": FIRST})
    release(tmp_path, "v1.1", {"kiln/__init__.py": SECOND})
    git(tmp_path, "rm", "-r", "kiln")
    release(tmp_path, "v2.0", {"empty.txt": ""})
    site = build(tmp_path, {"kiln/__init__.py": THIRD}, "--versions", "v*", "--strict")
    assert site.result.status == 1
    assert "the version v2.0 is left out" in site.problems[0]
    assert snapshot(site.folder / "stable") == snapshot(site.folder / "v1.1")
    assert "an old version" not in site.whole("stable/index").text
    assert "an old version" in site.whole("v1.0/index").text
    assert site.result.out.count("Built v1.1") == 1


def test_an_interrupted_build_leaves_a_folder_that_the_next_accepts(tmp_path, monkeypatch):
    whole = snapshot(build(with_releases(tmp_path, 'versions = "v*"'), {}).folder)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(versions, "front_of", interrupt)
        assert run_once("build", tmp_path, "-j", 1).status == 130
    assert snapshot(build(tmp_path, {}).folder) == whole


def test_workers_that_fail_to_write_leave_a_folder_that_the_next_build_accepts(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device", "site")

    with monkeypatch.context() as patch:
        patch.setattr(versions, "front_of", full_disk)
        assert run_once("build", with_releases(tmp_path, 'versions = "v*"'), "-j", 3).status == 2
    assert (tmp_path / "site/v1.10/index.html").exists()
    assert build(tmp_path, {}).result.status == 0


def test_branches_and_candidates_are_built_but_are_not_stable(tmp_path):
    with_releases(tmp_path)
    release(tmp_path, "v2.0rc1", {})
    for branch in ("release/1.x", "dev"):
        git(tmp_path, "branch", branch, "v1.1")
    site = build(tmp_path, {}, "--versions", "v*", "--versions", "release/*", "--versions", "dev")
    assert snapshot(site.folder / "stable") == snapshot(site.folder / "v1.10")
    assert notes(site, "v2.0rc1/reference")["kiln.dry"] == ["Added in version 2.0rc1"]
    assert "kiln.Wheel" in site.page("release/1.x/api").ids
    assert "dev is not built" in site.result.err


def test_a_release_has_todays_branding_but_no_ignored_file_of_today(tmp_path):
    with_releases(tmp_path, 'versions = "v1.0"\nextra-js = "new/count.js"')
    site = build(tmp_path, {".gitignore": "site\nstale.rst", "docs/stale.rst": "Stale\n=====\n", "new/count.js": "1"})
    assert (site.folder / "v1.0/_refwright/script-1.js").read_text() == "1"
    assert [(site.folder / name / "stale.html").exists() for name in ("v1.0", "dev")] == [False, True]


def test_versions_of_a_site_with_several_doc_sets(tmp_path):
    files = {"kiln/__init__.py": FIRST, "refwright.toml": 'versions = "v*"\n[docs]\nuse = "one"\napi = "two"'}
    files |= {"one/index.rst": "Use\n===\n", "two/index.rst": "API\n===\n\n.. automodule:: kiln\n   :members:\n"}
    release(tmp_path, "v1.0", files)
    release(tmp_path, "v1.1", {"kiln/__init__.py": SECOND})
    site = build(tmp_path, {})
    assert notes(site, "stable/api/index")["kiln.Wheel"] == ["Added in version 1.1"]
    assert site.inventory["kiln.Wheel"] == "stable/api/index.html#kiln.Wheel"
    assert site.page("stable/use/api-changes").link_texts["kiln.Wheel"] == "../api/index.html#kiln.Wheel"


def test_a_missing_tag_says_what_to_do(tmp_path):
    origin = with_releases(tmp_path / "origin")
    commit(origin, {})
    git(tmp_path, "clone", "--depth=1", origin.as_uri(), "clone")
    write(tmp_path / "archive", {"kiln/__init__.py": FIRST})
    for folder, pattern, advice in (
        ("origin", "v3.*", "git fetch --tags"),
        ("origin", "1.*", "did you mean 'v1.*'?"),
        ("clone", "v1.*", "fetch-depth: 0"),
        ("archive", "v1.*", "run this in a clone"),
    ):
        result = run("build", tmp_path / folder, "--versions", pattern)
        assert (result.status, advice in result.err) == (2, True), result.err
        assert not (tmp_path / folder / "site").exists()
