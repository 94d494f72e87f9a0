"""The rules that hold types, results, exceptions and names against the code."""

import pytest

from support import check, messages


def function(signature, doc, body="return 1", returns=""):
    return f'def f({signature}){returns}:\n    """Does it.\n\n    {doc}\n    """\n    {body}\n'


@pytest.mark.parametrize(
    ("parameter", "written", "is_wrong"),
    [
        ("x: bool = False", "str", True),
        ("x: Optional[List[int]] = None", "dict, optional", True),
        ("x: float = 0.5", "int", True),
        ("x: list[int]", "List[int", True),
        ("x: float = 2", "int", False),
        ("x: int | str", "string", False),
        ("x: Sequence[int]", "tuple of ints", False),
        ("x: Shape", "int", False),
        ("x: int", "int or Shape", False),
        ("x: float", "float in [0, 1)", False),
    ],
)
def test_types(tmp_path, parameter, written, is_wrong):
    assert bool(messages(tmp_path, function(parameter, f"Args:\n        x ({written}): It."), "wrong-type")) == is_wrong


@pytest.mark.parametrize(
    ("annotation", "entry", "body", "is_wrong"),
    [
        ("dict[str, int]", "list: The rows.", "return {}", True),
        ("None", "The result.", "print(1)", True),
        ("None", "None", "print(1)", False),
        ("None", "The result.", "raise NotImplementedError", False),
        ("tuple[Tensor]", "Tuple(Tensor): The parts.", "return ()", False),
        ("tuple[int, int]", "int, int: The ends.", "return 1, 2", False),
        ("Result", "float: The loss.", "return 1", False),
    ],
)
def test_results(tmp_path, annotation, entry, body, is_wrong):
    code = function("", f"Returns:\n        {entry}", body, f" -> {annotation}")
    assert bool(messages(tmp_path, code, "wrong-return")) == is_wrong


@pytest.mark.parametrize(
    ("entry", "body", "words"),
    [
        ("KeyError: If ``colour`` is unknown.", "return hours", "does not have"),
        ("TypeError: If ``hours`` is negative.", "if hours < 0: raise ValueError", "raises ValueError, not TypeError"),
        ("LookupError: If ``hours`` is negative.", "if hours < 0: raise KeyError", None),
        ("TypeError: If ``hours`` is text.", "verify(hours)\n    if hours < 0: raise ValueError", None),
        ("ImportError: If ``scipy`` is absent.", "return hours", None),
        ("KeyError: If ``colour`` is unknown.", "return hours['colour']", None),
    ],
)
def test_exceptions(tmp_path, entry, body, words):
    found = messages(tmp_path, function("hours", f"Raises:\n        {entry}", body), "stale-raises")
    assert [words in message for message in found] == ([True] if words else [])


@pytest.mark.parametrize(
    ("code", "is_wrong"),
    [
        ('def f():\n    import os\n    """Lists the files."""\n    return os', True),
        ('def f():\n    f"""Lists {N} files."""', True),
        ('class A:\n  def __init__(s, a):\n    s.a = a\n    """Holds.\n\n    Args:\n      a: It.\n    """', True),
        ('class A:\n    size = 1\n    """How large it is."""', False),
        ('def f():\n    return 1\n    """\n    X = old(1)\n    return X + 1\n    """', False),
        ('def f():\n    x = 1\n    """Now the second step."""\n    return x', False),
    ],
)
def test_places_of_docstrings(tmp_path, code, is_wrong):
    assert bool(messages(tmp_path, code, "misplaced-docstring")) == is_wrong


@pytest.mark.parametrize(
    ("lines", "is_wrong"),
    [
        (["import pkg", "metrics = pkg.f()", "total = metric.compute()"], True),
        (["import pkg", "oven = pkg.f()", "stove.light()"], True),
        (["import pkg", "result = pkg.f(model)"], False),
        (["import pkg", "oven = pkg.f(a)", "stove.light()"], False),
        (["oven = f()", "stove.light()"], False),
    ],
)
def test_undefined_names(tmp_path, lines, is_wrong):
    code = function("*a", "\n    ".join(f">>> {line}" for line in lines))
    assert bool(messages(tmp_path, code, "example-undefined-name")) == is_wrong


def test_recommended_is_default_and_more(tmp_path):
    files = {"pkg/__init__.py": function("x: bool, y", "Args:\n        x (str): It.") + "def g(): ..."}
    assert {found["rule"] for found in check(tmp_path, files)} == {"missing-parameter"}
    found = check(tmp_path, {}, "--select", "recommended")
    assert {each["rule"] for each in found} == {"missing-parameter", "wrong-type"}
