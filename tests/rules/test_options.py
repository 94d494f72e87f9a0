import textwrap

import pytest

from support import build, messages

DOC = '"""Does it.\n\nArgs:\n    mode: Either "aa" or "bb".\n"""\n'
FOUND = ["'mode' accepts 'cc', which the docstring does not name"]


def function(body, head="", signature="mode='aa'", doc=DOC):
    return f"{head}\ndef f({signature}):\n" + textwrap.indent(doc + body, "    ")


@pytest.mark.parametrize(
    "code",
    [
        function("assert mode in ('aa', 'bb', 'cc')"),
        function("if mode.lower() not in {'aa', 'bb', 'cc'}:\n    raise ValueError"),
        function("if mode != 'aa' and mode != 'bb' and mode != 'cc':\n    raise ValueError"),
        function(
            "if mode == 'aa': x = 1\nelif mode in ('bb', 'cc'): g(mode)\nelif mode == 'dd': raise E\nelse: raise E"
        ),
        function("if mode == 'aa': return 1\nif mode == 'bb': return 2\nif mode == 'cc': return 3\nraise ValueError"),
        function("match mode:\n    case 'aa' | 'bb': x = 1\n    case 'cc': x = 2\n    case _: raise ValueError"),
        function("return TABLE[mode]", "TABLE = {'aa': 1, 'bb': 2, 'cc': 3}"),
        function("known = ['aa', 'bb'] + ['cc']\nkey = mode.lower()\nassert key in known"),
        function("if mode == 'cc':\n    mode = 'aa'\nassert mode in ('aa', 'bb')"),
        function("Mode(mode)", "import enum\nclass Mode(enum.Enum):\n    A = 'aa'\n    B = 'bb'\n    C = 'cc'"),
        function("_g(1, kind=mode)", "def _g(n, kind): _h(kind)\ndef _h(k): assert k in ('aa', 'bb', 'cc')"),
        function("", "from typing import Literal\nM = Literal['aa', 'bb', 'cc']", "mode: M | None = None"),
        function("if mode == 'dd': raise E", "from typing import Literal", "mode: Literal['aa', 'bb', 'cc', 'dd']"),
        function("if mode == 'dd':\n    warn('dd is deprecated')\nassert mode in ('aa', 'bb', 'cc', 'dd')"),
        function("assert mode in ('aa', 'bb', 'cc')", signature="mode"),
        function("assert mode in ('aa', 'bb', 'cc')", doc=DOC.replace("Does it.", "Sends a cc to all.")),
    ],
)
def test_a_closed_set_is_found(tmp_path, code):
    assert messages(tmp_path, code, "unlisted-option") == FOUND


@pytest.mark.parametrize(
    "code",
    [
        function("if mode == 'cc':\n    return 1"),
        function("mode = translate(mode)\nassert mode in ('aa', 'bb', 'cc')"),
        function("assert mode in ('aa', 'bb', 'cc')\nassert mode in ('aa', 'bb')"),
        function("assert mode in ('aa', 'bb')\n_g(mode)", "def _g(k): assert k in ('aa', 'bb', 'cc')"),
        function("return TABLE[mode]", "TABLE = {'aa': 1, 'cc': 3}\ndef add(k): TABLE[k] = 1"),
        function("assert mode in ('aa', 'bb', 'cc')", doc=DOC.replace("Does it.", "With ``CC`` it is quick.")),
        function("assert mode in ('aa', 'bb', 'cc')", doc=DOC.replace('Either "aa" or "bb"', "See :func:`g`")),
        function("assert mode in ('aa', 'bb', 'cc')", "@validate({'mode': ['aa', 'bb']})"),
        function("f(mode)"),
        function("known = {'aa': 1, 'cc': 3}\nif MORE:\n    known.update(MORE)\nassert mode in known"),
        function("assert mode in ('aa', 'bb', 'cc')", doc=DOC.replace("Either", "One, e.g.")),
        function("assert mode in ('aa', 'cc', 'bb')", doc=DOC.replace('" or "', '", ..., "')),
        function("assert mode in ('aa', 'cc')", doc=DOC.replace('Either "aa" or "bb"', "Listed under ``m.ALL_MODES``")),
        function("if mode not in ('aa', 'bb'):\n    if mode == 'cc': why = 1\n    else: why = 2\n    raise E(why)"),
        function("if mode == 'aa': return 1\nif mode == 'bb' or mode == 'cc': return 2\nraise ValueError"),
        function("return {'aa': min, 'bb': max, 'cc': max}[mode]"),
        function(
            "_g(mode)", "def _g(k):\n    if k == 'aa': x = 1\n    elif k in ('bb', 'cc'): x = 2\n    else: raise E"
        ),
        function("assert mode in ('aa', 'bb', 'cc')\nmode = Mode.parse(mode)\nif mode == Mode.CC:\n    raise E"),
        function("", "from typing import Literal", "mode: str | Literal['aa', 'bb', 'cc']"),
    ],
)
def test_an_open_or_listed_set_is_not(tmp_path, code):
    assert messages(tmp_path, code, "unlisted-option") == []


THROUGH_SELF = '''
    from pkg._base import Base
    class Decoder(Base):
        """Decodes.

        Args:
            mode: Either "aa" or "bb".
        """
        def __init__(self, mode="aa"):
            super().__init__(mode.lower())
'''
BASE = """
    class Base:
        MODES = ("aa", "bb", "cc")
        def __init__(self, kind):
            self.kind = kind
        def run(self):
            if self.kind not in self.MODES:
                raise ValueError
"""


def test_the_value_is_followed_through_a_base_and_self(tmp_path):
    assert messages(tmp_path, THROUGH_SELF, "unlisted-option", _base=BASE) == FOUND


def test_the_site_shows_the_values_and_follows_an_edit_of_the_check(tmp_path):
    site = build(tmp_path, {"pkg/__init__.py": THROUGH_SELF, "pkg/_base.py": BASE})
    assert "The code accepts 'aa', 'bb', 'cc'" in site.page("api/pkg.Decoder").text
    site = build(tmp_path, {"pkg/_base.py": BASE.replace("self.MODES", "('aa', 'dd')")})
    assert "The code accepts 'aa', 'dd'" in site.page("api/pkg.Decoder").text


def test_open_ended_options_name_what_a_namesake_takes(tmp_path):
    code = function("native(mode)", doc=DOC.replace("Either", "A mode such as"))
    code += "\ndef _other(mode): assert mode in ('aa', 'cc')\ndef _unrelated(mode): assert mode in ('r', 'w')"
    [found] = messages(tmp_path, code, "open-ended-options")
    assert found.endswith("in pkg._other it also takes 'cc'")


@pytest.mark.parametrize(("count", "expected"), [(3, ["'a0', 'a1' and 'a2'"]), (16, [])])
def test_a_habit_does_not_cut_down_a_list_that_is_wholly_left_out(tmp_path, count, expected):
    code = 'def f{}(act):\n    """Does it.\n\n    Args:\n        act (str): {}.\n    """\n    assert act in {}\n'
    values = [f"a{number}" for number in range(count)]
    habitual = "".join(code.format(number, 'By default "a0"', values) for number in range(6))
    found = messages(tmp_path, habitual + code.format("_last", "Which", values), "unlisted-option")
    assert found == [f"'act' accepts {words}, which the docstring does not name" for words in expected]


def test_a_long_table_of_names_is_a_registry(tmp_path):
    code = 'def f(act="a0"):\n    """Does it.\n\n    Args:\n        act: Which.\n    """\n    assert act in {}\n'
    assert len(messages(tmp_path, code.format([f"a{n}" for n in range(15)]), "unlisted-option")) == 1
    assert messages(tmp_path, code.format([f"a{n}" for n in range(16)]), "unlisted-option") == []


@pytest.mark.parametrize(("table", "expected"), [("limits", FOUND), ("_constraints", [])])
def test_an_inherited_table_of_constraints_may_allow_less(tmp_path, table, expected):
    code = (
        f"class Base:\n    {table} = {{'mode': Options('aa', 'bb')}}\n"
        "    def fit(self): assert self.mode in ('aa', 'bb', 'cc')\n"
        "class Model(Base):\n" + textwrap.indent(DOC + "def __init__(self, mode='aa'): self.mode = mode", "    ")
    )
    assert messages(tmp_path, code, "unlisted-option") == expected


@pytest.mark.parametrize(
    ("alias", "entry", "count"),
    [("type | Codes", "A dtype", 0), ("type | Codes", 'Either "aa" or "bb"', 1), ("Codes", "A dtype", 1)],
)
def test_an_alias_may_only_spell_another_type(tmp_path, alias, entry, count):
    head = f"from typing import Literal\nCodes = Literal['aa', 'bb', 'cc']\nLike = {alias}"
    code = function("", head, "mode: Like", DOC.replace('Either "aa" or "bb"', entry))
    assert len(messages(tmp_path, code, "unlisted-option")) == count


def test_the_spellings_of_true_and_false_are_no_options(tmp_path):
    helper = "def _truth(text):\n    assert text in ('y', 'yes', 'true', 'on', 'n', 'no', 'false', 'off')"
    doc = DOC.replace("aa", "true").replace("bb", "false")
    assert messages(tmp_path, function("_truth(mode)", helper, "mode='true'", doc), "unlisted-option") == []
