"""Small projects written in a test, and ways to read what refwright makes of them."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from refwright.cli.main import main
from refwright.resolve.inventory import read_inventory

PACKAGES = ".venv/lib/python3.12/site-packages"


@dataclass
class Result:
    status: int
    out: str
    err: str


_WRITING_OPTIONS = {"--fix", "--unsafe-fixes", "--update-baseline"}


def run(*arguments):
    """Runs a command. Whatever a test is about, a run that finds a cache must equal one without."""
    words = [str(word) for word in arguments]
    is_warm = _uses_earlier_cache(words)
    result = run_once(*words)
    if is_warm and result.status in (0, 1):
        assert_equals_cold(words, result)
    return result


def _uses_earlier_cache(words):
    is_repeatable = words[:1] in (["build"], ["check"], ["coverage"], ["diff"], ["export"], ["show"])
    if not is_repeatable or {"--no-cache", "--help", "--fetch-inventories", *_WRITING_OPTIONS} & {*words}:
        return False
    cache = _root(words) / _option(words, "--cache-dir", ".refwright_cache")
    # Downloaded inventories are the one thing in the cache that a run without it goes without.
    return cache.is_dir() and not (cache / "inventories").exists()


def _root(words):
    return next((Path(word) for word in words[1:] if os.path.isdir(word)), Path())


def _option(words, name, default):
    return words[words.index(name) + 1] if name in words else default


def assert_equals_cold(words, warm):
    if words[0] != "build":
        assert warm == run_once(*words, "--no-cache")
        return
    site = Path(re.search(r" s at (.*)index\.html: ", warm.out)[1])
    with tempfile.TemporaryDirectory() as folder:
        cold = run_once(*words, "--no-cache", "-o", folder)
        assert (warm.status, warm.err) == (cold.status, cold.err)
        written = snapshot(Path(folder))
    assert {name: (site / name).read_bytes() for name in written if (site / name).is_file()} == written


def run_once(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
    out.flush()
    return Result(status, out.buffer.getvalue().decode(), err.getvalue())


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return root


def installed(files):
    """The files of a virtual environment that has some libraries."""
    return {".venv/pyvenv.cfg": "version = 3.12.1\n"} | {f"{PACKAGES}/{name}": text for name, text in files.items()}


def git(root, *words):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words]
    subprocess.run(command, cwd=root, check=True, capture_output=True)


def commit(root, files):
    write(root, files)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Save"]):
        git(root, *words)
    return root


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Html(HTMLParser):
    """The ids, links and text of a page or of a part of one."""

    def __init__(self, html):
        super().__init__()
        self.html = html
        self.ids, self.links, self.loads, self.tags, self.attributes = [], [], [], set(), set()
        self.link_texts = {}
        self._pieces = []
        self._link = None
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        values = dict(attrs)
        self.tags.add(tag)
        self.attributes.update(values)
        self.ids += [values["id"]] if "id" in values else []
        self._pieces += [" "] * (tag in ("td", "th", "p", "li", "dd", "dt", "div", "pre"))
        if tag == "a" and "href" in values:
            self.links.append(values["href"])
            self._link = (values["href"], len(self._pieces))
        elif tag != "form" and (address := values.get("src") or values.get("href")):
            self.loads.append(address)

    def handle_endtag(self, tag):
        if tag == "a" and self._link:
            self.link_texts.setdefault("".join(self._pieces[self._link[1] :]).strip(), self._link[0])
            self._link = None

    def handle_data(self, data):
        self._pieces.append(data)


@dataclass
class Site:
    folder: Path
    result: Result

    def whole(self, name):
        return Html((self.folder / f"{name}.html").read_text(encoding="utf-8"))

    def page(self, name="index"):
        return Html(re.search(r"<article[^>]*>(.*)</article>", self.whole(name).html, re.S)[1])

    @property
    def problems(self):
        return [line for line in self.result.err.splitlines() if "note: " not in line]

    @property
    def inventory(self):
        rows = read_inventory((self.folder / "objects.inv").read_bytes(), "")
        return {row.name: row.url.lstrip("/") for row in rows if row.role.startswith("py:")}

    def dead_links(self):
        pages = {path: Html(path.read_text(encoding="utf-8")) for path in self.folder.resolve().rglob("*.html")}
        dead = []
        for path, page in pages.items():
            for link in map(urlsplit, page.links + page.loads):
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                is_there = target.exists() and (not link.fragment or unquote(link.fragment) in pages[target].ids)
                dead += [(path.name, link.geturl())] if not link.scheme and not is_there else []
        return dead


def build(root, files, *options):
    """Builds a project. Whatever a test is about, the site must have no dead link."""
    result = run("build", write(root, files), *options)
    assert result.status in (0, 1), result.err
    site = Site(root / "site", result)
    assert site.dead_links() == []
    return site


def export(root, files, *options):
    """The exported symbols, under every name that reaches them."""
    result = run("export", write(root, files), *options)
    assert result.status == 0, result.err
    symbols = json.loads(result.out)["symbols"]
    return {name: each for each in symbols for name in each["aliases"]} | {each["name"]: each for each in symbols}


def public(symbols):
    return {each["name"] for each in symbols.values() if each["public"] and each["kind"] != "module"}


def parameters(symbol, overload=0):
    return [(each["name"], each["type"], each["default"]) for each in symbol["signatures"][overload]["parameters"]]


def check(root, files, *options):
    """The findings of a project."""
    result = run("check", write(root, files), "--format", "json", *options)
    assert result.status in (0, 1), result.err
    findings = json.loads(result.out)["diagnostics"]
    assert result.status == bool(findings)
    return findings


def messages(root, code, rule, **beside):
    """What one rule says of a package that is one module."""
    files = {"pkg/__init__.py": code} | {f"pkg/{name}.py": text for name, text in beside.items()}
    return [each["message"] for each in check(root, files, "--select", rule, "--no-cache")]


def docstrings(**examples):
    """A module with a function for each example."""
    body = {name: textwrap.indent(textwrap.dedent(text).strip("\n"), "    ") for name, text in examples.items()}
    return "".join(f'def {name}():\n    r"""Does it.\n\n{text}\n    """\n' for name, text in body.items())


def results(root, files, *options):
    """What becomes of each example, by the last part of its name or by its page."""
    result = run("test", write(root, files), "--format", "json", "--python", sys.executable, *options)
    assert result.status in (0, 1), result.err
    found = json.loads(result.out)["examples"]
    assert result.status == any(each["status"] not in ("passed", "skipped") for each in found)
    return {each["name"].rpartition(".")[2] if each["symbol"] else each["name"]: each for each in found}


def verdicts(found):
    """Each example's status, or for a pass how it was compared."""
    return {name: each["compared"] if each["status"] == "passed" else each["status"] for name, each in found.items()}
