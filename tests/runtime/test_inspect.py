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


HIDDEN = {
    "lib/other.py": """
        class Base:
            def __init__(self, width, *, bias=True): ...
            def forward(self, x):
                "Of the base."
        def scale(factor, x, clip=None):
            "Scales."
    """,
    "pkg/__init__.py": """
        import dataclasses, functools, pathlib, sys, typing
        sys.path.append(str(pathlib.Path(__file__).parent.parent / "lib"))
        import other
        __all__ = ["Net", "Plain", "Row", "double", "triple", "LIMIT", "Shape"]
        class Shape(typing.Protocol): ...
        class Net(other.Base):
            def forward(self, x): ...
            def __len__(self): ...
        class Plain:
            def blank(self): ...
        @dataclasses.dataclass
        class Row:
            convert: object = dataclasses.field(default=other.scale)
        double = functools.partial(other.scale, 2)
        triple = functools.partial(other.scale, 3)
        "As written."
        LIMIT = int("3")
        exec("def added(this, n=1): 'Attached.'\\nPlain.added = added\\nPlain.blank.__doc__ = 'Set later.'")
    """,
    "pkg/train.py": "import os\ndef main(): ...\nclass Loop: ...\nos._exit(1)",
}


def test_whatever_is_blank_or_has_no_signature_is_asked_for(tmp_path):
    symbols = export(tmp_path, HIDDEN, "--package", "pkg", "--inspect", "--python", sys.executable)
    docs = {name.removeprefix("pkg."): symbol["doc"] for name, symbol in symbols.items() if symbol["doc"]}
    assert docs == {
        "Net.forward": "Of the base.",
        "Plain.added": "Attached.",
        "Plain.blank": "Set later.",
        "double": "Scales.",
        "triple": "As written.",
    }
    assert parameters(symbols["pkg.Net"]) == [("width", None, None), ("bias", None, "True")]
    assert parameters(symbols["pkg.double"]) == parameters(symbols["pkg.triple"])
    assert parameters(symbols["pkg.double"]) == [("x", None, None), ("clip", None, "None")]
    assert parameters(symbols["pkg.Plain.added"]) == [("n", None, "1")]
    assert symbols["pkg.Plain"]["signatures"] == symbols["pkg.Shape"]["signatures"] == []
    assert (symbols["pkg.LIMIT"]["kind"], symbols["pkg.Row.convert"]["kind"]) == ("attribute", "attribute")


@pytest.mark.parametrize(
    ("code", "cause"), [("import absent_library", "ModuleNotFoundError"), ("import os; os._exit(3)", "status 3")]
)
def test_a_package_that_does_not_import_is_still_documented(tmp_path, code, cause):
    result = run("export", write(tmp_path, {"pkg/__init__.py": f"{code}\ndef f(): ..."}), "--inspect")
    assert result.status == 0
    assert "pkg.f" in result.out
    assert cause in result.err


def test_an_interpreter_that_is_not_there(tmp_path):
    result = run("export", write(tmp_path, FILES), "--inspect", "--python", "no-such-python")
    assert result.status == 2
    assert "--python" in result.err
