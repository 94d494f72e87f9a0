import sys

import pytest

from support import export, parameters, run, write

FILES = {
    "pkg/__init__.py": """
        import os
        print("noise")
        def known():
            "As written."
        def computed(): ...
        computed.__doc__ = "Sep is " + os.sep
        exec("known.__doc__ = 'Changed.'")
        exec("def native(a, b=2): 'Made at run time.'", globals())
        __all__ = ["known", "computed", "native"]
    """
}


def test_only_the_gaps_are_filled(tmp_path):
    assert "pkg.native" not in export(tmp_path, FILES)
    symbols = export(tmp_path, FILES, "--inspect", "--python", sys.executable)
    assert (symbols["pkg.computed"]["doc"], symbols["pkg.computed"]["doc_complete"]) == ("Sep is /", True)
    assert symbols["pkg.native"]["doc"] == "Made at run time."
    assert parameters(symbols["pkg.native"]) == [("a", None, None), ("b", None, "2")]
    assert symbols["pkg.known"]["doc"] == "As written."
    assert not list(tmp_path.rglob("__pycache__"))
    assert export(tmp_path, FILES)["pkg.computed"]["doc_complete"] is False


@pytest.mark.parametrize(
    ("code", "cause"), [("import absent_library", "ModuleNotFoundError"), ("import os; os._exit(3)", "status 3")]
)
def test_a_package_that_does_not_import_is_still_documented(tmp_path, code, cause):
    result = run("export", write(tmp_path, {"pkg/__init__.py": f"{code}\ndef f(): ..."}), "--inspect")
    assert result.status == 0
    assert "pkg.f" in result.out
    assert cause in result.err


@pytest.mark.parametrize("options", [["--inspect", "--python", "no-such-python"], ["--python", sys.executable]])
def test_wrong_calls(tmp_path, options):
    result = run("export", write(tmp_path, FILES), *options)
    assert result.status == 2
    assert "--python" in result.err
