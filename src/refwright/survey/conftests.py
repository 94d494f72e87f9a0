"""What a project's pytest configuration gives to its examples, read without running it."""

import ast
import configparser
import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import Source, dotted, last_name, literal_string
from refwright.model.examples import Conftest
from refwright.source.files import Files, Unreadable
from refwright.source.lazy_regex import lazy_regex
from refwright.source.recording import Memo

SETS_SEED = lazy_regex(r"^[^#\n]*\b(\w+_)?seed(_all|_everything|s)?\(\s*(?!None\b)[^\s)]", re.M)
_FIXTURE = "doctest_namespace"
_INI_SECTIONS = {"pytest.ini": "pytest", ".pytest.ini": "pytest", "tox.ini": "pytest", "setup.cfg": "tool:pytest"}


class Conftests:
    """Finds the ``conftest.py`` files above any file, and reads each once."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._memo = Memo()

    def above(self, file: str) -> tuple[Conftest, ...]:
        """Those that pytest would apply to a file's examples, the outermost first."""
        return self._memo.get(("above", posixpath.dirname(file)), lambda: tuple(self._find_above(file)))

    def bindings(self, file: str) -> list[ast.stmt]:
        """Statements that bind the names which a file's examples are given: the imports, and an assignment for each."""
        names = [conftest.file for conftest in self.above(file) if conftest.names]
        bound = (self._memo.get(("bound", name), partial(self._read_bindings, name)) for name in names)
        return [statement for statements in bound for statement in statements]

    def _find_above(self, file: str) -> Iterator[Conftest]:
        for folder in reversed(PurePosixPath(file).parents):
            if self._files.is_own_file(name := (folder / "conftest.py").as_posix()):
                yield self._memo.get(name, partial(_read, self._files, name))

    def _read_bindings(self, name: str) -> list[ast.stmt]:
        tree = Source(self._files.read_python(name)).tree
        imports = [node for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
        given = [ast.Assign([ast.Name(key, ast.Store())], value, lineno=0) for key, value in _provided(tree) if key]
        return [*imports, *given]


def pytest_doctest_flags(files: Files) -> list[str]:
    """The doctest flags of the project's pytest settings, or pytest's default. Empty if it has no such settings."""
    written = [settings.get("doctest_optionflags") for settings in _pytest_settings(files)]
    flags = next(filter(None, written), "ELLIPSIS" if written else "")
    return re.findall(r"\b[A-Z][A-Z_\d]+\b", str(flags))


def _pytest_settings(files: Files) -> Iterator[Mapping[str, object]]:
    with suppress(Unreadable, tomllib.TOMLDecodeError, KeyError):
        if files.is_own_file("pyproject.toml"):
            table = tomllib.loads(files.read_text("pyproject.toml").value)["tool"]["pytest"]
            yield table.get("ini_options", table)
    for name, section in _INI_SECTIONS.items():
        with suppress(Unreadable, configparser.Error, KeyError):
            if files.is_own_file(name):
                parser = configparser.ConfigParser(interpolation=None, strict=False)
                parser.read_string(files.read_text(name).value)
                yield parser[section]


def _read(files: Files, name: str) -> Conftest:
    try:
        tree = Source(files.read_python(name)).tree
    except Unreadable:
        return Conftest(name)  # Running it will say what is wrong.
    functions = [node for node in ast.walk(tree) if isinstance(node, Function)]
    code = "\n".join(map(ast.unparse, _always_run(tree, functions)))
    return Conftest(
        file=name,
        names=tuple(sorted({name for name, _ in _provided(tree) if name})),
        sets_seed=bool(SETS_SEED.search(code)),
        sets_printing=bool(re.search(r"printoptions\(|set_option\(", code)),
    )


def _always_run(tree: ast.Module, functions: list[Function]) -> Iterator[ast.stmt]:
    """The calls at the top level, the autouse fixtures and the hooks."""
    yield from (statement for statement in tree.body if isinstance(statement, ast.Expr))
    for function in functions:
        if function.name.startswith("pytest_") or "autouse=True" in "".join(map(ast.unparse, function.decorator_list)):
            yield function


def _provided(tree: ast.Module) -> Iterator[tuple[str | None, ast.expr]]:
    """Each name that is put into ``doctest_namespace``, with its value. A computed name is None."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets, value):
                tables = (target for target in targets if isinstance(target, ast.Subscript))
                yield from ((literal_string(table.slice), value) for table in tables if dotted(table.value) == _FIXTURE)
            case ast.Call(ast.Attribute(table, "setdefault"), [key, value]) if dotted(table) == _FIXTURE:
                yield literal_string(key), value
            case ast.Call(ast.Attribute(table, "update")) if dotted(table) == _FIXTURE:
                yield from _items(node)


def _items(node: ast.expr) -> Iterator[tuple[str | None, ast.expr]]:
    """Those of a dict, or of a call that takes what ``dict`` does."""
    if isinstance(node, ast.Dict):
        yield from ((literal_string(key), value) for key, value in zip(node.keys, node.values, strict=True) if key)
    elif isinstance(node, ast.Call) and last_name(node) in ("dict", "update"):
        yield from (item for argument in node.args for item in _items(argument))
        yield from ((keyword.arg, keyword.value) for keyword in node.keywords)
