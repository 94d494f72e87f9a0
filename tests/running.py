"""Small projects whose code is run, and ways to watch the processes that run it."""

import json
import re
import subprocess
import sys
import textwrap
import time

from support import Site, run_once, write

HEAD = "Home\n====\n\n"
EXTENSIONS = ["matplotlib.sphinxext.plot_directive", "IPython.sphinxext.ipython_directive", "jupyter_sphinx"]
CONF = f"extensions = {['sphinx.ext.autodoc', *EXTENSIONS]}\n"


def directive(name, code, *options, argument=""):
    lines = [f".. {name}:: {argument}".rstrip(), *(f"   {option}" for option in options), ""]
    return "\n".join([*lines, textwrap.indent(textwrap.dedent(code).strip("\n"), "   "), "", ""])


def cells(*sources):
    """A page whose cells share a namespace. The first one's code is on line 6."""
    return HEAD + "".join(directive("jupyter-execute", source) for source in sources)


def docs(conf="", **pages):
    return {"docs/conf.py": CONF + conf, **{f"docs/{name}.rst": text for name, text in pages.items()}}


def built(root, files=None, *options):
    """Builds once with --run. Running twice, as other tests do to compare, would change what is stored."""
    result = run_once("build", write(root, files or {}), "--run", "--python", sys.executable, *options)
    assert result.status in (0, 1), result.err
    site = Site(root / "site", result)
    assert site.dead_links() == []
    return site


def failures(site):
    """Each failure as its file and line, and its reason."""
    return dict(re.findall(r"(?m)^(\S+:\d+):\d+: failed-code: (.*)", site.result.err))


def counts(site):
    """How many pieces of code were run, and how many were kept."""
    return tuple(map(int, re.search(r"Ran (\d+) .*; (\d+) had stored", site.result.out).groups()))


def pictures(site, page="index"):
    return [(site.folder / address).read_bytes() for address in site.page(page).loads]


def stored(root):
    return [json.loads(file.read_bytes()) for file in sorted((root / ".refwright_outputs").iterdir())]


def is_alive(pid):
    """A zombie that nobody has waited for is as good as gone."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and state[0] != "Z"


def until(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False
