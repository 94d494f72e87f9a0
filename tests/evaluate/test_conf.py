"""What following a conf.py gives: its values, the files that it writes, and its losses."""

import os
import textwrap

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from refwright.api.lookup import Api
from refwright.config.conf_py import conf_search_path, read_conf
from refwright.evaluate.scripts import interpreter
from refwright.runtime.cache import Cache
from refwright.source.causes import Cause
from refwright.source.files import Files
from refwright.source.losses import is_loss

from support import snapshot, write

BESIDE = {
    "README.md": "# Read me\n",
    "VERSION": "1.2.3\n",
    "pyproject.toml": '[project]\nname = "tea-kettle"\nversion = "4.5"\n',
    "guides/a.rst": "A\n",
    "guides/b.md": "B\n",
    "guides/deep/c.rst": "C\n",
    "docs/index.rst": "Home\n====\n",
    "docs/old/stale.rst": "Stale\n",
    "kettle/__init__.py": """
        from .about import *
        from ._reading import read_version
        __version__ = read_version()
        __all__ = shown = ["Kettle"]
        shown += ["Urn"]
        REGISTRY = []
        def register(thing):
            REGISTRY.append(thing)
    """,
    "kettle/about.py": """
        import time
        __all__ = ["__copyright__"]
        __copyright__ = f"2019-{time.strftime('%Y')}, Tea Makers"
    """,
    "kettle/_reading.py": """
        import os
        def prepare():
            os.environ['A'] = 'b'
        def read_version():
            with open(os.path.join(os.path.dirname(__file__), "..", "VERSION"), encoding="ascii") as file:
                return file.read().strip()
    """,
    "kettle/plain.py": "__version__ = '7.0'\n",
}
IMPORTS = "import datetime, glob, os, re, shutil, subprocess, sys, time, foreign; from pathlib import Path\n"


def follow(root, code, beside=None):
    write(root, BESIDE | (beside or {}) | {"docs/conf.py": IMPORTS + textwrap.dedent(code).strip("\n") + "\n"})
    before = snapshot(root)
    result, _ = read_conf(Files(root), "docs", Api({}), Cache(None), has_version=False)
    assert snapshot(root) == before
    assert all(map(is_loss, result.diagnostics))
    return result


def losses(result):
    """Each loss, with its line in the test's own code."""
    return [(loss.position.line - 1, loss.cause, loss.name) for loss in result.diagnostics]


def written(root, result):
    files = result.overlay.over(Files(root))
    return {name: files.read_text(name).value for name in (*result.overlay.copies, *result.overlay.texts)}


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("x = {'a': 1}\nx |= {'b': 2}", {"a": 1, "b": 2}),
        ("x = ['a']\nx += ('b',)\nx.insert(0, 'z')", ["z", "a", "b"]),
        ("x = sorted({'b', 'a'} | {'c'} - {'b'}, key=lambda s: s, reverse=True)", ["c", "b", "a"]),
        ("x = 1\nif os.environ.get('HOME') or 'PATH' in os.environ or os.getenv('PATH'):\n    x = 2", 1),
        ("try:\n    x = os.environ['PATH']\nexcept OSError:\n    x = 1\nexcept KeyError:\n    x = 2", 2),
        ("os.environ['A'] = 'b'\nx = os.getenv('A')", "b"),
        ("x = int(os.getenv('A', True)) + int('2')", 3),
        ("x = ['a']\ntry:\n    x.remove('b')\nexcept ValueError:\n    pass", ["a"]),
        ("def f():\n    global x\n    x = 3\nf()", 3),
        ("def f(n):\n    for i in range(n):\n        yield i * 2\nx = list(f(3))", [0, 2, 4]),
        ("first, *x = 'a.b.c'.split('.')", ["b", "c"]),
        ("match 'b':\n    case 'a':\n        x = 1\n    case 'b' | 'c':\n        x = 2", 2),
        ("class A:\n    n = 2\n    def __init__(s, m): s.m = m\n    def f(s): return s.n * s.m\nx = A(3).f()", 6),
        ("x = re.sub(r'\\d', lambda m: m[0] * 2, 'a1b2')", "a11b22"),
        ("tags.add('a')\nx = [tags.has('a'), 'b' in tags]", [True, False]),
        ("x = (Path(__file__).parents[1] / 'VERSION').read_text().strip()", "1.2.3"),
        ("x = os.path.abspath('../guides')", "../guides"),
        ("x = Path(__file__).parent / '_static'", "_static"),
        ("x = [os.path.exists('../VERSION'), Path('no').exists(), os.path.isdir('old')]", [True, False, True]),
        ("x = sorted(glob.glob('../guides/**/*.rst', recursive=True))", ["../guides/a.rst", "../guides/deep/c.rst"]),
        ("x = [p.stem for p in Path('../guides').rglob('*.rst')]", ["a", "c"]),
        ("x = []\nfor _, ds, fs in os.walk('../guides'):\n    ds.clear()\n    x += fs", ["a.rst", "b.md"]),
        ("import kettle\nx = kettle.__version__", "1.2.3"),
        ("x = (Path('a/b.py').with_name('c.md').with_name('d.md') / 'e').as_posix()", "a/d.md/e"),
        ("import io\nout = io.StringIO()\nprint('a', file=out)\nx = out.getvalue()", "a\n"),
        ("x = f'{sys.version_info.major}{sys.version_info[0]}'", "33"),
        (
            "import jinja2\nenv = jinja2.Environment(loader=jinja2.FileSystemLoader('../guides'))\n"
            "env.filters['twice'] = lambda text: text * 2\n"
            'x = env.from_string(\'{% include "a.rst" %}{{ "b" | twice }}\').render()',
            "Abb",
        ),
        ("from kettle import shown as x", ["Kettle", "Urn"]),
        ("exec(open('../kettle/plain.py').read())\nx = __version__", "7.0"),
        ("v = {}\nexec(compile(Path('../kettle/plain.py').read_text(), 'f', 'exec'), v)\nx = v['__version__']", "7.0"),
        ("from importlib.metadata import version as v\nx = v('Tea_Kettle')", "4.5"),
        ("import tomllib\nx = tomllib.load(open('../pyproject.toml', 'rb'))['project']['name']", "tea-kettle"),
        ("from packaging.version import parse\nx = parse('1.2.0rc1').base_version", "1.2.0"),
        (
            "from packaging.version import Version as V\nx = [V('1.10') > V('1.9'), V('2.0.dev1') >= V('2')]",
            [True, False],
        ),
        ("x = 1\nif foreign.old():\n    raise RuntimeError\nif foreign.older():\n    sys.exit(1)", 1),
        ("if foreign.test():\n    x = 1\nelse:\n    x = 1", 1),
        ("x = 1\nif __name__ == '__main__':\n    x = 2", 1),
        ("def setup(app):\n    app.add_config_value('x', 5, 'env')", 5),
        ("x = 1\ndef setup(app):\n    app.connect('config-inited', lambda _, config: setattr(config, 'x', 2))", 2),
    ],
)
def test_value(tmp_path, code, value):
    result = follow(tmp_path, code)
    assert (result.options.values.get("x"), losses(result)) == (value, [])


@pytest.mark.parametrize(
    "code",
    [
        "x = foreign.value",
        "x = sys.platform",
        "x = datetime.date.today().year",
        "x = f'1.0.dev{time.strftime(\"%Y\")}'",
        "x = os.path.basename(os.path.abspath('..'))",
        "x = f'see {os.getcwd()}'",
        "x = os.path.exists('/etc')",
        "x = open('../../outside.txt').read()",
        "x = os.path.expanduser('~')",
        "x = foreign.value is None",
        "x = 1\nif foreign.test():\n    x = 2",
        "x = 1\nfor _ in foreign.items():\n    x = 2",
        "x = 1\nwhile foreign.test():\n    x = 2",
        "def f():\n    if foreign.test():\n        return 1\n    return 2\nx = f()",
        "x = 0\nfor i in [1, 2]:\n    if foreign.test():\n        break\n    x = i",
        "x = 0\nfor i in [1]:\n    if foreign.test():\n        continue\n    x = i",
        "y = ['a']\ny.extend(foreign.items())\nx = len(y)",
        "y = ['a'] + foreign.items()\nx = 'b' in y",
        "y = {**foreign.table}\nx = y.get('a', 1)",
        "if foreign.test():\n    os.chdir('..')\nx = os.path.exists('VERSION')",
        "import kettle\nx = kettle.REGISTRY",
        "from packaging.version import Version\nx = Version('1.10') > '1.9'",
        "from importlib.metadata import version as v\nx = v('numpy')",
    ],
)
def test_what_cannot_be_known_is_never_guessed(tmp_path, code):
    (tmp_path / "outside.txt").write_text("secret")
    result = follow(tmp_path / "project", code)
    assert ("x" in result.options.values, losses(result)) == (False, [])


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("copyright = f'{datetime.date.today().year}, Tea Makers'", "Tea Makers"),
        ("copyright = '2019-%d, Tea Makers' % datetime.datetime.now().year", "2019, Tea Makers"),
        ("copyright = 'Tea Makers, {:%Y}'.format(datetime.datetime.utcnow())", "Tea Makers"),
        ("copyright = str(time.localtime().tm_year) + ' Tea Makers'", "Tea Makers"),
        ("copyright = '2019-%Y, Tea Makers'", "2019, Tea Makers"),
        ("copyright = f'{foreign.year()}, Tea Makers'", "Tea Makers"),
        ("y = time.gmtime().tm_year\ncopyright = '2019, Us' if y == 2019 else f'2019-{y}, Us'", "2019, Us"),
        ("from kettle import __copyright__ as copyright", "2019, Tea Makers"),
    ],
)
def test_a_computed_year_leaves_the_holder(tmp_path, code, line):
    result = follow(tmp_path, code)
    assert (result.options.copyright, losses(result)) == (line, [])


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("shutil.copy('../README.md', '.')", {"docs/README.md": "# Read me\n"}),
        ("os.makedirs('g')\nfor f in glob.glob('../guides/*.md'):\n    shutil.copy2(f, 'g')", {"docs/g/b.md": "B\n"}),
        (
            "shutil.copytree('../guides', 'g', ignore=shutil.ignore_patterns('*.md'), dirs_exist_ok=True)",
            {"docs/g/a.rst": "A\n", "docs/g/deep/c.rst": "C\n"},
        ),
        ("os.symlink('../README.md', 'r.md')", {"docs/r.md": "# Read me\n"}),
        ("with open('n.rst', 'w') as f:\n    f.write('a')\n    print('b', 1, file=f)", {"docs/n.rst": "ab 1\n"}),
        ("open('index.rst', 'a').writelines(['x', 'y'])", {"docs/index.rst": "Home\n====\nxy"}),
        (
            "with open('index.rst', 'r+') as f:\n    t = f.read()\n    f.seek(0)\n    f.write(t.upper())",
            {"docs/index.rst": "HOME\n====\n"},
        ),
        ("Path('n.md').write_text(Path('../README.md').read_text()[2:])", {"docs/n.md": "Read me\n"}),
        ("Path('a.txt').write_text('a')\nos.rename('a.txt', 'b.txt')", {"docs/b.txt": "a"}),
        ("import jinja2\nPath('n.md').write_text(jinja2.Template('{{ a + 1 }}').render(a=1))", {"docs/n.md": "2"}),
        (
            "def setup(app):\n    app.connect('builder-inited', lambda a: (a.srcdir / 'n.md').write_text('a'))",
            {"docs/n.md": "a"},
        ),
        ("open('../kettle/plain.py', 'w').write('')\nopen('/elsewhere.rst', 'w').write('a')", {}),
        ("if os.getenv('CI'):\n    shutil.copy('../README.md', '.')", {}),
    ],
)
def test_written_files(tmp_path, code, files):
    result = follow(tmp_path, code)
    assert (written(tmp_path, result), losses(result)) == (files, [])
    assert (result.options.is_open, result.options.generated_folders) == (False, ())


def test_a_removed_folder_is_gone_but_for_what_is_written_into_it(tmp_path):
    result = follow(tmp_path, "shutil.rmtree('old')\nos.mkdir('old')\nshutil.copy('../README.md', 'old')")
    files = result.overlay.over(Files(tmp_path))
    assert list(files.walk("docs/old")) == ["docs/old/README.md"]
    assert not files.is_file("docs/old/stale.rst")


def test_a_link_out_of_the_project_is_not_copied(tmp_path):
    write(tmp_path, {"secret.rst": "Secret", "project/guides/a.rst": ""})
    os.symlink(tmp_path / "secret.rst", tmp_path / "project/link.rst")
    result = follow(tmp_path / "project", "shutil.copy('../link.rst', 'a.rst')")
    assert written(tmp_path / "project", result) == {}
    assert losses(result) == [(1, Cause.UNFOLLOWED_STATEMENT, "docs/a.rst")]


@pytest.mark.parametrize(
    "code",
    [
        "import logging, warnings\nwarnings.filterwarnings('ignore')\nlogging.getLogger('a').info(__file__)",
        "html_theme_path = [foreign.get_html_theme_path()]\nhtml_theme_options = {'a': foreign.b}",
        "foreign.use('agg')\nforeign.renderers.default = 'png'\nforeign.download('words')",
        "sha = subprocess.check_output(['git', 'rev-parse', 'HEAD']).decode().strip()",
        "subprocess.call('cd .. && doxygen', shell=True)",
        "def unused():\n    subprocess.check_call(['make'])\n    open('a.rst', 'w')",
        "if os.getenv('WITH_PAGES'):\n    os.system('make pages')",
        "if foreign.test():\n    print('a')\n    html_theme = 'b'",
        "open('python.inv', 'wb').write(foreign.fetch('https://example.org/objects.inv'))",
        "sys.modules.update((name, foreign.Mock()) for name in ['scipy.io'])",
        "def setup(app):\n    app.registry.source_suffix.pop('.ipynb')",
        "project = foreign.name\nproject = 'Kettle'",
        "try:\n    import other\nexcept ImportError:\n    extensions = ['a']",
        "def setup(app):\n    app.add_js_file('a.js')\n    app.add_lexer('a', foreign.Lexer)",
    ],
)
def test_what_has_no_bearing_on_the_site_is_no_loss_and_excuses_nothing(tmp_path, code):
    result = follow(tmp_path, code)
    assert (losses(result), result.options.is_open, result.options.generated_folders) == ([], False, ())


STATEMENT, SETTING, HOOK = Cause.UNFOLLOWED_STATEMENT, Cause.UNKNOWN_SETTING_VALUE, Cause.UNFOLLOWED_HOOK


@pytest.mark.parametrize(
    ("code", "loss"),
    [
        ("root_doc = foreign.front()", (1, SETTING, "root_doc")),
        ("exclude_patterns = ['a']\nexclude_patterns += foreign.more()", (2, SETTING, "exclude_patterns")),
        ("exclude_patterns = []\nforeign.adjust(exclude_patterns)", (2, SETTING, "exclude_patterns")),
        ("extlinks = {'a': (foreign.url, '%s')}", (1, SETTING, "extlinks")),
        ("from foreign.conf import *", (1, SETTING, "from foreign.conf import *")),
        ("foreign.configure(globals())", (1, SETTING, "foreign.configure")),
        ("if foreign.test():\n    project = 'a'\n    version = 'b'", (1, STATEMENT, "project")),
        ("if sys.platform == 'a':\n    tags.add('b')", (1, STATEMENT, "tags")),
        ("if foreign.test():\n    shutil.copy('../README.md', '.')", (1, STATEMENT, "docs/README.md")),
        ("for f in foreign.files():\n    shutil.copy(f, 'old')", (1, STATEMENT, "docs/old")),
        ("subprocess.run(['make', 'pages'])", (1, STATEMENT, "make")),
        ("def f():\n    os.system('pandoc a.tex -o a.rst')\nf()", (2, STATEMENT, "pandoc")),
        ("foreign.generate_pages()", (1, STATEMENT, "foreign.generate_pages")),
        ("foreign.table().to_csv('old/a.csv')", (1, STATEMENT, "to_csv")),
        ("open('a.rst', 'w').write(foreign.to_rst('a'))", (1, STATEMENT, "docs/a.rst")),
        ("open(foreign.name(), 'w').write('a')", (1, STATEMENT, "open")),
        ("shutil.copy('missing.rst', 'a.rst')", (1, STATEMENT, "FileNotFoundError")),
        ("def setup(app):\n    app.connect('doctree-read', print)", (2, HOOK, "doctree-read")),
        ("def setup(app):\n    app.connect('builder-inited', foreign.run)", (2, HOOK, "builder-inited")),
        ("def setup(app):\n    foreign.install(app)", (2, HOOK, "foreign.install")),
        (
            "def f(a, b, s):\n    s[0] = foreign.f(s[0])\ndef setup(a):\n    a.connect('source-read', f)",
            (4, HOOK, "source-read"),
        ),
        ("extensions = [\n    'sphinx.ext.todo',\n    'other',\n]", (3, Cause.UNSUPPORTED_EXTENSION, "other")),
    ],
)
def test_loss(tmp_path, code, loss):
    assert losses(follow(tmp_path, code + "\nlanguage = 'fr'")) == [loss]
    assert follow(tmp_path, code + "\nlanguage = 'fr'").options.language == "fr"


@pytest.mark.parametrize(
    "code",
    [
        "while True:\n    pass",
        "def f():\n    f()\nf()",
        "a = 'a'\nfor _ in range(99):\n    a += a",
        "a = Path('a')\nfor _ in range(99):\n    a = a / a",
        "a = (1,)\nfor _ in range(99):\n    a = (a, a)\n    b = {a}",
        "f = open('a.rst', 'w')\nwhile True:\n    f.write('a' * 900_000)",
    ],
)
def test_past_a_limit_the_rest_goes_on(tmp_path, monkeypatch, code):
    monkeypatch.setattr(interpreter, "MOST_STEPS_IN_SCRIPT", 100_000)
    result = follow(tmp_path, f"{code}\nproject = 'Kettle'")
    assert [loss.cause for loss in result.diagnostics] == [Cause.CONFIGURATION_LIMIT]
    assert result.options.project == "Kettle"


def test_an_undecided_branch_keeps_what_is_certain(tmp_path):
    result = follow(
        tmp_path,
        """
        extensions = ["sphinx.ext.autodoc"]
        if foreign.has_plots():
            extensions.append("plots")
        extensions.append("sphinx.ext.todo")
        rst_epilog = f".. |a| replace:: {foreign.a}\\n.. |b| replace:: b"
        """,
    )
    assert result.options.extensions == ("sphinx.ext.autodoc", "sphinx.ext.todo")
    assert result.options.rst_epilog == ".. |a| replace:: …\n.. |b| replace:: b"
    assert losses(result) == [(2, STATEMENT, "extensions"), (5, SETTING, "rst_epilog")]


def test_a_write_that_is_not_followed_excuses_only_its_own_place(tmp_path):
    options = follow(tmp_path, "subprocess.call(['sphinx-apidoc', '-o', 'api', '../kettle'])").options
    assert (options.may_generate("api/kettle"), options.may_generate("guide")) == (True, False)
    assert options.generates_reference


def test_the_source_of_a_foreign_converter_stands_in_for_its_page(tmp_path):
    result = follow(tmp_path, "foreign.tidy('../README.md', 'readme.md')")
    assert written(tmp_path, result) == {"docs/readme.md": "# Read me\n"}
    assert losses(result) == [(1, STATEMENT, "foreign.tidy")]


def test_helpers_and_local_extensions(tmp_path):
    beside = {
        "docs/common.py": "project = 'Kettle'\nextensions = ['own']\n_hidden = 1\n",
        "docs/_ext/own.py": """
            def setup(app):
                app.setup_extension("sphinx.ext.todo")
                app.add_css_file("own.css")
                app.connect("doctree-resolved", lambda *_: None)
        """,
        "tools/make.py": "import subprocess\ndef pages(to):\n    open(to, 'w').write('a')\n    subprocess.run('x')\n",
    }
    code = """
        from common import *
        sys.path.insert(0, os.path.abspath("_ext"))
        sys.path += ["/elsewhere", str(Path("..") / "tools")]
        from importlib.util import module_from_spec, spec_from_file_location
        spec = spec_from_file_location("make", "../tools/make.py")
        make = module_from_spec(spec)
        spec.loader.exec_module(make)
        make.pages("made.rst")
    """
    result = follow(tmp_path, code, beside)
    options = result.options
    assert (options.project, options.extensions) == ("Kettle", ("own", "sphinx.ext.todo"))
    assert options.values["html_css_files"] == ["own.css"]
    assert "_hidden" not in options.values
    assert str(options.setting_places["project"]) == "docs/conf.py:2:1"
    assert written(tmp_path, result) == {"docs/made.rst": "a"}
    assert [str(loss.position) for loss in result.diagnostics] == ["docs/_ext/own.py:4:5", "docs/conf.py:9:1"]
    assert conf_search_path(Files(tmp_path), "docs", Cache(None)) == ["docs/_ext", "tools"]


STEPS = st.sampled_from(["x.append('a')", "x = x + ['b']", "x = ['c']", "n += 1", "n = 5", "t['k'] = n", "t = {}"])


def _block(statements):
    return textwrap.indent("\n".join(statements), "    ")


def _compound(inner):
    blocks = st.lists(inner, min_size=1, max_size=2).map(_block)
    tests = st.sampled_from(["foreign.a", "foreign.b", "n > 1", "'a' in x", "len(x) == 1"])
    exits = st.sampled_from(["break", "continue"])
    return st.one_of(
        st.builds("if {}:\n{}\nelse:\n{}".format, tests, blocks, blocks),
        st.builds("for _ in (1, 2):\n    if {}:\n        {}\n{}".format, tests, exits, blocks),
        st.builds("def f():\n    global x, n, t\n    if {}:\n        return\n{}\nf()".format, tests, blocks),
    )


@settings(max_examples=60)
@example(["if foreign.a:\n    n = 5\nelse:\n    x.append('a')\n    x = x + ['b']"])
@example(["for _ in (1, 2):\n    if foreign.a:\n        break\n    x.append('a')\n    x = x + ['b']"])
@given(st.lists(st.recursive(STEPS, _compound, max_leaves=5), max_size=4))
def test_what_is_known_holds_however_the_unknown_tests_come_out(tmp_path_factory, statements):
    code = "\n".join(["x, n, t = [], 0, {}", *statements])
    root = write(tmp_path_factory.mktemp("conf"), {"docs/conf.py": f"import foreign\n{code}\n"})
    values = read_conf(Files(root), "docs", Api({}), Cache(None), has_version=False)[0].options.values
    for a, b in [(False, False), (False, True), (True, False), (True, True)]:
        real = {"foreign": type("Foreign", (), {"a": a, "b": b})}
        exec(code, real)
        assert values.get("n", real["n"]) == real["n"]
        assert set(values.get("x", [])) <= set(real["x"])
        assert values.get("t", {}).items() <= real["t"].items()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("f'Stale\\n{foreign.rows}\\n'", {}),
        ("f'A\\nB\\n{foreign.rows}\\n'", {"docs/api.rst": "A\nB\n…\n"}),
        ("'Short\\n'", {"docs/api.rst": "Short\n"}),
    ],
)
def test_unknown_parts_do_not_cut_a_file_of_the_checkout_short(tmp_path, code, expected):
    result = follow(tmp_path, f"Path('api.rst').write_text({code})", {"docs/api.rst": "One\nTwo\nThree\n"})
    assert written(tmp_path, result) == expected


def test_a_patch_of_sphinx_is_a_loss(tmp_path):
    result = follow(
        tmp_path,
        """
        import sphinx.ext.autosummary.generate, sphinx.locale
        from sphinx.ext.autodoc import ClassDocumenter
        class Renderer(sphinx.ext.autosummary.generate.AutosummaryRenderer): ...
        sphinx.ext.autosummary.generate.AutosummaryRenderer = Renderer
        ClassDocumenter.add_line = lambda self, line: None
        ClassDocumenter.priority = 1
        sphinx.locale.gettext = lambda text: text
        """,
    )
    assert losses(result) == [
        (4, Cause.UNFOLLOWED_HOOK, "sphinx.ext.autosummary.generate.AutosummaryRenderer"),
        (5, Cause.UNFOLLOWED_HOOK, "sphinx.ext.autodoc.ClassDocumenter.add_line"),
    ]


def test_a_page_from_a_template_of_the_theme_is_a_loss(tmp_path):
    result = follow(tmp_path, "html_additional_pages = {'index': 'landing.html'}")
    assert losses(result) == [(1, Cause.UNRENDERED_PAGE, "index")]
