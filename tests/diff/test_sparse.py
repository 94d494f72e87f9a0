"""What a sparse checkout leaves out has not been removed."""

import json

import pytest

from support import check, commit, git, run, write

STALE = 'def {}(size):\n    """Does it.\n\n    Args:\n        sizes: How big.\n    """\n'
FILES = {
    "pkg/__init__.py": STALE.format("fire") + "def douse(): ...",
    "pkg/kept/__init__.py": "",
    "pkg/kept/old.py": "def cool(): ...",
    "pkg/extra/__init__.py": STALE.format("glaze"),
    "pkg/extra/deep/__init__.py": "",
    "pkg/extra/deep/before.py": "def dip(): ...",
}


@pytest.fixture(
    params=[("--cone", "pkg/kept"), ("--cone", "--sparse-index", "pkg/kept"), ("--no-cone", "/*", "!/pkg/extra/")]
)
def sparse(request, tmp_path):
    commit(tmp_path, FILES)
    git(tmp_path, "mv", "pkg/extra/deep/before.py", "pkg/extra/deep/after.py")
    git(tmp_path, "rm", "pkg/kept/old.py")
    commit(tmp_path, {})
    git(tmp_path, "sparse-checkout", "set", *request.param)
    assert not (tmp_path / "pkg/extra").exists()
    return write(tmp_path, {"pkg/__init__.py": STALE.format("fire") + STALE.format("stoke")})


def test_diff_compares_only_what_is_checked_out(sparse):
    result = run("diff", "HEAD~1", sparse, "--format", "json")
    removed = {change["name"] for change in json.loads(result.out)["changes"] if change["change"] == "removed"}
    assert removed == {"pkg.douse", "pkg.kept.old.cool"}
    assert "this checkout is sparse" in result.err


def test_a_link_into_what_is_left_out_is_no_new_finding(sparse):
    commit(sparse, {"pkg/__init__.py": '"""See :func:`pkg.extra.glaze`."""\n' + STALE.format("fire")})
    found = check(sparse, {"pkg/kept/new.py": STALE.format("stoke")}, "--since", "HEAD")
    assert {finding["file"] for finding in found} == {"pkg/kept/new.py"}
