"""``plot``, ``ipython``, ``jupyter-execute`` and markdown-exec's fences, with and without a run."""

import io
import re
import textwrap

import pytest
from PIL import Image

from running import HEAD, built, counts, directive, docs, failures, pictures
from support import build, results

NOTICE = "The figure or output of this code needs a build with --run."
RED, GREEN, BLUE = "c81e1e", "1ec81e", "1e1ec8"


def bar(colour, x=0):
    return f"plt.bar({x}, 1, color='#{colour}')"


def colours(site, page="index"):
    """For each picture, which of the three colours it has."""
    images = (Image.open(io.BytesIO(picture)).convert("RGB") for picture in pictures(site, page))
    used = ({bytes(colour).hex() for _, colour in image.getcolors(1 << 24)} for image in images)
    return [[colour for colour in (RED, GREEN, BLUE) if colour in found] for found in used]


def test_plots_in_pages_scripts_and_docstrings(tmp_path):
    script = (
        f'"""\n>>> not_run()\n"""\nfrom helper import plt\ndef draw(): {bar(GREEN)}\nassert __file__.endswith("pot.py")'
    )
    page = HEAD + directive("plot", f"{bar(RED)}\nplt.show()\n{bar(BLUE)}\nprint(6 * 7)")
    page += directive("plot", "A *pot*.", ":include-source:", argument="plots/pot.py draw")
    page += ".. autofunction:: kettle.warmth\n"
    session = f"Draws it:\n\n>>> for x in range(2):\n...     {bar(BLUE, 'x')}\n<BarContainer>"
    package = f'def warmth():\n    """Warm.\n\n{textwrap.indent(directive("plot", session), "    ")}    """\n'
    files = {"docs/plots/pot.py": script, "docs/plots/helper.py": "import matplotlib.pyplot as plt"}
    files |= docs(index=page) | {"kettle/__init__.py": package}

    before = build(tmp_path, files).page().text
    assert (before.count(NOTICE), bar(RED) in before, "def draw" in before) == (3, True, True)
    site = built(tmp_path, {}, "--fail-on-loss", "--strict")
    assert site.result.status == 0, site.result.err
    assert colours(site) == [[RED], [BLUE], [GREEN], [BLUE]]
    after = site.page().text
    assert (bar(RED) in after, "42" in after, "def draw" in after) == (False, False, True)
    assert re.search(r"<figcaption>\s*A <em>pot</em>\.", site.page().html)


def test_plots_share_a_context_only_if_they_ask(tmp_path):
    page = HEAD + directive("plot", f"n = 1\n{bar(RED)}", ":context:", ":nofigs:")
    page += directive("plot", "assert 'n' not in dir()")
    page += directive("plot", bar(GREEN, "n"), ":context:")
    page += directive("plot", bar(BLUE, "n"), ":context: close-figs")
    page += directive("plot", f"assert 'n' not in dir()\n{bar(RED)}", ":context: reset")
    site = built(tmp_path, docs(index=page))
    assert (failures(site), colours(site)) == ({}, [[RED, GREEN], [BLUE], [RED]])


def test_the_settings_and_options_of_plot(tmp_path):
    conf = f"""
plot_include_source = True
plot_pre_code = "import matplotlib.pyplot as plt; ink = '#{GREEN}'"
plot_formats = [("hires.png", 300), ("png", 50)]
plot_rcparams = {{"figure.figsize": (4, 2)}}
"""
    page = HEAD + directive("plot", "plt.bar(0, 1, color=ink)", ":scale: 75 %", ":alt: A bar", ":caption: Tall")
    page += directive("plot", "plt.bar(1, 2, color=ink)", ":include-source: false")
    site = built(tmp_path, docs(conf, index=page))
    assert colours(site) == [[GREEN], [GREEN]]
    assert Image.open(io.BytesIO(pictures(site)[0])).size == (200, 100)
    assert re.search(r'<img [^>]*alt="A bar"[^>]*150', site.page().html)
    assert site.page().text == "Home plt.bar(0, 1, color=ink) Tall"
    assert counts(built(tmp_path, docs(conf.replace("50", "60"), index=page))) == (2, 0)


def test_where_a_plot_fails(tmp_path):
    page = HEAD + directive("plot", ">>> x = [1,\n...      2]\n>>> x\n[1, 2]\n>>> x[2]")
    page += directive("plot", "", argument="pot.py") + directive("plot", "plt.title('$\\\\nope$')")
    page += directive("plot", "", argument="gone.py")
    site = built(tmp_path, docs(index=page) | {"docs/pot.py": "x = 1\n1 / 0"})
    assert list(failures(site)) == ["docs/index.rst:10", "docs/index.rst:18", "docs/pot.py:2"]
    assert "'gone.py' does not exist" in site.result.err
    assert "x[2] This code failed" in site.page().text


def test_the_session_of_a_plot_is_still_an_example(tmp_path):
    files = docs("plot_pre_code = ''", index=HEAD + directive("plot", ">>> 6 * 7\n41"))
    assert "6 * 7" not in built(tmp_path, files).page().text
    assert results(tmp_path, {})["docs/index.rst"]["status"] == "failed"


def test_ipython(tmp_path):
    plain = f"""
        @suppress
        secret = 6
        # Doubles it.
        def double(x):

            return 2 * x
        cups = [double(secret),
        1]
        cups
        @savefig bar.png
        {bar(RED)};
        @okexcept
        1 / 0
    """
    prompts = """
        In [7]: for cup in cups:
           ...:     print(cup + 1)
           ...:
        stale

        @verbatim
        In [8]: launch()
        Out[8]: 'launched'
    """
    page = HEAD + directive("ipython", plain, argument="python") + directive("ipython", prompts)
    page += directive("ipython", "hidden = 1", ":suppress:", argument="python")
    before = build(tmp_path, docs(index=page)).page().text
    assert (before.count(NOTICE), "stale" in before, "hidden" in before) == (2, True, False)
    site = built(tmp_path)
    assert (failures(site), colours(site)) == ({}, [[RED]])
    assert site.page().text == (
        "Home # Doubles it. In [1]: def double(x): ...: ...: return 2 * x In [2]: cups = [double(secret), ...: 1] "
        f"In [3]: cups Out[3]: [12, 1] In [4]: {bar(RED)}; In [5]: 1 / 0 ZeroDivisionError: division by zero "
        "In [6]: for cup in cups: ...: print(cup + 1) 13 2 In [7]: launch() Out[7]: 'launched'"
    )


def test_jupyter_execute(tmp_path):
    page = HEAD + directive("jupyter-execute", "n = 6; print(n)", ":hide-code:", ":hide-output:")
    page += directive("jupyter-execute", "n * 7", ":code-below:")
    page += directive("jupyter-execute", "", ":hide-code:", argument="more.py")
    page += ".. jupyter-kernel:: python3\n\n" + directive("jupyter-execute", "'n' in dir()")
    page += ".. jupyter-kernel:: julia\n\n" + directive("jupyter-execute", "println(1)")
    files = docs(index=page) | {"docs/more.py": "n * 11"}
    assert build(tmp_path, files).page().text == f"Home n * 7 {NOTICE} n * 11 {NOTICE} 'n' in dir() {NOTICE} println(1)"
    site = built(tmp_path)
    assert site.page().text == "Home Output 42 n * 7 Output 66 'n' in dir() Output False println(1)"
    assert "cells for the kernel 'julia' are never run" in site.result.err


def fence(code, options="", language="python"):
    return f'```{language} exec="true" {options}\n{code}\n```\n\n'


def mkdocs(**pages):
    files = {f"docs/{name.replace('__', '/')}.md": f"# Page\n\n{text}" for name, text in pages.items()}
    settings = "site_name: Kettle\nuse_directory_urls: false\nplugins: [markdown-exec, mkdocstrings]"
    return files | {"mkdocs.yml": settings}


def test_the_options_of_a_fence(tmp_path):
    pages = {
        "index": fence("print('## Part', 6 * 7)\nprint('[On](above.md)')"),
        "above": fence("n = 6  # markdown-exec: hide\nprint('*', n * 7)", 'source="above" result="text"'),
        "below": fence("print(6 * 7)", 'source="below"'),
        "tabs": fence("print(6 * 7)", 'source="tabbed-right" tabs="In|Out"'),
        "html": fence("print('<b>*%d*</b>' % 42)", 'html="on"'),
        "svg": fence("""print('<svg xmlns="http://www.w3.org/2000/svg"></svg>')""", 'html="1"'),
        "shell": fence("ls; echo $((6 * 7)) >&2; exit 3", 'result="text" returncode="3" workdir="sub"', "bash"),
        "console": fence("$ echo $((6 * 7))\nstale", "", "console"),
        "pycon": fence(">>> print(6 * 7)\nstale", "", "pycon"),
        "md": fence("*Hot*", 'source="above"', "md"),
        "noisy": fence("import sys; sys.stdout.write('noise'); print(6 * 7)"),
        "nested": fence("print('~~~python exec=\"on\"\\nprint(6 * 7)\\n~~~')"),
        "off": '```python exec="false"\nprint(6 * 7)\n```',
    }
    site = built(tmp_path, mkdocs(**pages) | {"sub/pot": ""}, "--fail-on-loss", "--strict")
    assert site.result.status == 0, site.result.err
    assert {name: site.page(name).text.removeprefix("Page").strip() for name in pages} == {
        "index": "Part 42 On",
        "above": "print('*', n * 7) Output * 42",
        "below": "42 print(6 * 7)",
        "tabs": "Out 42 In print(6 * 7)",
        "html": "*42*",
        "svg": "",
        "shell": "Output pot 42",
        "console": "42",
        "pycon": "42",
        "md": "*Hot* Hot",
        "noisy": "42",
        "nested": "print(6 * 7)",
        "off": "print(6 * 7)",
    }
    assert "part-42" in site.page().ids
    assert site.page().link_texts["On"] == "above.html"
    assert pictures(site, "svg")[0].startswith(b"<svg")


def test_a_fence_that_is_not_run_shows_its_code(tmp_path):
    site = build(tmp_path, mkdocs(index=fence("print(6 * 7)") + fence("a/", "", "tree")))
    assert site.page().text == f"Page print(6 * 7) {NOTICE} a/"
    assert "docs/index.md:4:1: note: this markdown-exec fence is not run" in site.result.err
    assert "a 'tree' fence is never run" in site.result.err


def shared(code):
    return fence(code, 'session="s"')


def test_a_session_goes_on_through_pages_and_docstrings(tmp_path):
    package = f'def boil():\n    """Boils.\n\n{textwrap.indent(shared("n += 1; print(n)"), "    ")}    """\n'
    files = mkdocs(a__z=shared("print(n * 2)"), b="::: kettle.boil", index=shared("n = 40; print(n)"))
    site = built(tmp_path, files | {"kettle/__init__.py": package})
    assert (site.page().text, site.page("a/z").text) == ("Page 40", "Page 82")
    assert "Boils. 41" in site.page("b").text
    assert counts(built(tmp_path)) == (0, 3)

    site = build(tmp_path, {"kettle/__init__.py": package.replace("+= 1", "+= 2")})
    assert [NOTICE in site.page(name).text for name in ("index", "b", "a/z")] == [False, True, True]
    assert built(tmp_path).page("a/z").text == "Page 84"


@pytest.mark.parametrize(("code", "goes_on"), [("1 / 0", True), ("import os; os._exit(1)", False)])
def test_a_failing_fence_costs_no_later_page(tmp_path, code, goes_on):
    files = mkdocs(index=shared("n = 6") + shared(code) + shared("print(n * 11)"), later=shared("print(n * 7)"))
    site = built(tmp_path, files)
    assert list(failures(site)) == ["docs/index.md:8"]
    assert ("66" in site.page().text, site.page("later").text) == (goes_on, "Page 42")
