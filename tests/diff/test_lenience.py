import json

import pytest

from support import commit, run, write

WRAPPERS = """
    import functools, warnings
    from other import deprecate_kwarg, deprecated_alias, rename_keywords, _deprecate_positional_args
    def loose(func):
        def call(*args, **kwargs):
            kwargs.update(zip(["pot"], args))
            return func(**kwargs)
        return call
    def british(func):
        def call(*args, **kwargs):
            if "color" in kwargs:
                kwargs["colour"] = kwargs.pop("color")
            return func(*args, **kwargs)
        return call
    def logged(level="info"):
        def decorate(func):
            def call(*args, **kwargs):
                print(list(enumerate(args)), kwargs.pop("quiet", None))
                return func(*args, **kwargs)
            return call
        return decorate
"""


def details(root, before, after):
    def files(code):
        return {"pkg/_wrap.py": WRAPPERS, "pkg/__init__.py": f"from pkg._wrap import *\n__all__ = ['f']\n{code}\n"}

    write(commit(root, files(before)), files(after))
    result = run("diff", "HEAD", root, "--format", "json")
    changes = [change for change in json.loads(result.out)["changes"] if change["details"]]
    return [(change["details"], change["breaking"]) for change in changes]


@pytest.mark.parametrize(
    ("decorator", "words"),
    [
        ("loose", "`colour`, `pot` can no longer be passed by place, as `@loose` is gone"),
        (
            "_deprecate_positional_args(version='2')",
            "`colour`, `pot` can no longer be passed by place, as `@_deprecate_positional_args` is gone",
        ),
        ("british", "the old keyword `color` is no longer accepted"),
        ("deprecate_kwarg('jar', 'pot')", "the old keyword `jar` is no longer accepted"),
        ("deprecate_kwarg('jar', version='4.5', new_name='pot')", "the old keyword `jar` is no longer accepted"),
        ("deprecated_alias(jar='pot')", "the old keyword `jar` is no longer accepted"),
        ("rename_keywords({'jar': 'pot'})", "the old keyword `jar` is no longer accepted"),
        ("logged('debug')", None),
        ("functools.cache", None),
    ],
)
def test_losing_a_decorator_breaks_only_if_it_took_other_calls(tmp_path, decorator, words):
    function = "def f(*, pot, colour): ..."
    assert details(tmp_path, f"@{decorator}\n{function}", function) == ([([words], True)] if words else [])


def test_a_constructor_loses_its_decorator(tmp_path):
    code = "class f:\n    @loose\n    def __init__(self, *, pot): ..."
    assert details(tmp_path, code, code.replace("    @loose\n", ""))[0][1]


@pytest.mark.parametrize(
    ("after", "words"),
    [
        ("@deprecate_kwarg('jar', 'pot')\ndef f(pot): ...", "renamed to `pot`, and the old name still works"),
        ("@loose\ndef f(*, jar): ...", "is now keyword-only, and still works by place"),
        ("@deprecate_kwarg('jar')\ndef f(jar): ...", "is now deprecated"),
        (
            'def f(jar):\n    """Fires.\n\n    Args:\n        jar: Deprecated, and ignored.\n    """',
            "is now deprecated",
        ),
    ],
)
def test_a_change_that_callers_do_not_notice_yet_is_not_breaking(tmp_path, after, words):
    assert details(tmp_path, "def f(jar): ...", after) == [([f"parameter `jar` {words}"], False)]


@pytest.mark.parametrize(
    ("condition", "deprecated"),
    [
        ("a is not None", "a"),
        ("a or b != 'warn'", "ab"),
        ("not c", "c"),
        ("'d' in rest", "d"),
        ("a is None", ""),
        ("b == 'old'", ""),
        ("a is not None and c", ""),
        ("not isinstance(a, tuple)", ""),
    ],
)
def test_a_parameter_is_deprecated_if_passing_it_at_all_warns(tmp_path, condition, deprecated):
    head = 'def f(a=None, b="warn", c=True, **rest):\n'
    after = f"{head}    if {condition}:\n        warnings.warn('deprecated', FutureWarning)"
    words = [f"parameter `{name}` is now deprecated" for name in deprecated]
    assert details(tmp_path, f"{head}    pass", after) == ([(words, False)] if words else [])


def test_bare_internals_come_after_what_users_read_about(tmp_path):
    page = "Home\n====\n\n.. autofunction:: pkg.shown\n"
    commit(tmp_path, {"pkg/__init__.py": "def bare(): ...\ndef shown(a): ...\n", "docs/index.rst": page})
    write(tmp_path, {"pkg/__init__.py": "def shown(b): ...\n"})
    titles = [line for line in run("diff", "HEAD", tmp_path).out.splitlines() if line.endswith("):")]
    assert titles == ["Signatures changed (1):", "Removed, neither described nor on a page (1):"]
    changes = json.loads(run("diff", "HEAD", tmp_path, "--format", "json").out)["changes"]
    assert [(change["name"], change["published"]) for change in changes] == [("pkg.shown", True), ("pkg.bare", False)]
