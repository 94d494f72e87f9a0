from support import build

TRAINER = {
    "README.md": "# Lightweight\n\nHello.",
    "pkg/__init__.py": "from .trainer import Trainer, Mode\nLIMIT = 3",
    "pkg/_mixins.py": '''
        class Properties:
            @property
            def metrics(self) -> dict:
                """The metrics.

                In full.
                """
    ''',
    "pkg/trainer.py": '''
        import enum
        from typing import Literal, Optional
        from torch.nn import Module
        from ._mixins import Properties

        Precision = Literal["16", "32"]

        class Mode(enum.Enum):
            FAST = 1
            EXACT = 2

        class Trainer(Properties, Module):
            """Trains.

            Args:
                precision: Bits. Default: "16".
                mode: How.
            """
            def __init__(self, precision: Optional[Precision] = "32", mode: Mode = Mode.FAST, forgotten: int = 0): ...
            def fit(self) -> "Trainer":
                """Fits."""
    ''',
}


def test_readme_is_the_front_page_and_leads_to_the_reference(tmp_path):
    page = build(tmp_path, TRAINER).page()
    assert page.text.startswith("Lightweight Hello.")
    assert page.link_texts["pkg"] == "api/pkg.html#module-pkg"


def test_a_class_page_opens_with_all_its_members(tmp_path):
    site = build(tmp_path, TRAINER)
    text = site.page("api/pkg.Trainer").text
    assert "Trains. Summary Methods fit Fits. Properties metrics The metrics. inherited from Properties" in text
    assert "Not listed: members inherited from torch.nn.Module." in text
    assert "In full." in text
    assert site.inventory["pkg.Trainer.metrics"] == "api/pkg.Trainer.html#pkg.Trainer.metrics"
    assert site.inventory["pkg.LIMIT"] == "api/pkg.html#pkg.LIMIT"


def test_parameter_tables_tell_what_the_code_says(tmp_path):
    page = build(tmp_path, TRAINER).page("api/pkg.Trainer")
    assert """precision Optional[Precision] default "32" Bits. Default: "16". One of '16', '32', None""" in page.text
    assert "How. One of Mode.FAST, Mode.EXACT forgotten int default 0" in page.text
    assert page.link_texts["Mode"] == "../api/pkg.Mode.html#pkg.Mode"


def test_page_names_never_collide(tmp_path):
    files = {
        "pkg/__init__.py": f"from .load import load\nclass Load: ...\ndef {'x' * 300}(): ...",
        "pkg/load.py": "def load(): ...",
    }
    site = build(tmp_path, files)
    names = [path.name.lower() for path in (site.folder / "api").glob("*.html")]
    assert len(set(names)) == len(names) == 5


def test_a_manual_without_autodoc_gets_the_reference_too(tmp_path):
    site = build(tmp_path, {**TRAINER, "docs/guide.md": "# Guide"})
    assert site.whole("index").link_texts["Guide"] == "guide.html"
    assert "pkg.Trainer.fit" in site.inventory


def test_a_signature_line_stands_in_for_a_vague_signature(tmp_path):
    code = 'def add(*args, **kwargs):\n    """add(x, y=(1, 2), *, out=None) -> Tensor\n\n    Adds.\n    """'
    text = build(tmp_path, {"pkg/__init__.py": code}).page("api/pkg.add").text
    assert text == "add pkg.add(x, y=(1, 2), *, out=None) → Tensor Adds."


def test_a_page_does_not_grow_with_the_site(tmp_path):
    def size(count):
        files = {f"pkg/m{number:03}.py": "def f(): ..." for number in range(count)} | {"pkg/__init__.py": ""}
        return len(build(tmp_path / str(count), files).whole("api/pkg.m001.f").html)

    assert size(3) == size(60)
