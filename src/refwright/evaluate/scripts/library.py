"""The parts of Python's own library that scripts use, beyond those that docstrings are built with."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from refwright.evaluate.caller import Caller
from refwright.evaluate.data import items_of, known
from refwright.evaluate.scripts.classes import ScriptObject
from refwright.evaluate.scripts.converters import Converters
from refwright.evaluate.scripts.disk import ROOT, Disk
from refwright.evaluate.scripts.file_functions import FileFunctions
from refwright.evaluate.scripts.modules import ScriptModule, ScriptWorld
from refwright.evaluate.scripts.partly_known import NOW, Moment, Rest, is_incomplete
from refwright.evaluate.standard import Standard, number
from refwright.evaluate.strings import HOLE, concatenate, joined, shown
from refwright.evaluate.values import OPAQUE, Abort, Named, Raised, SetValue, StandIn
from refwright.model.symbols import Symbol

DOCTEST_FLAGS = {
    "DONT_ACCEPT_TRUE_FOR_1": 1,
    "DONT_ACCEPT_BLANKLINE": 2,
    "NORMALIZE_WHITESPACE": 4,
    "ELLIPSIS": 8,
    "SKIP": 16,
    "IGNORE_EXCEPTION_DETAIL": 32,
    "REPORT_UDIFF": 64,
    "REPORT_CDIFF": 128,
    "REPORT_NDIFF": 256,
    "REPORT_ONLY_FIRST_FAILURE": 512,
    "FAIL_FAST": 1024,
}
_DOCTEST_MODULES = ("doctest", "sphinx.ext.doctest.doctest")
_CLOCKS = (
    *("datetime.date.today", "datetime.datetime.now", "datetime.datetime.today", "datetime.datetime.utcnow"),
    *("time.gmtime", "time.localtime", "time.strftime", "time.time"),
)
_FROM_CLOCK = ("datetime.date.fromtimestamp", "datetime.datetime.fromtimestamp", "datetime.datetime.utcfromtimestamp")
_PATH_CLASSES = ("os.PathLike", "pathlib.Path", "pathlib.PurePath")
_REGEX_FLAGS = {"I", "IGNORECASE", "M", "MULTILINE", "S", "DOTALL", "X", "VERBOSE"}


class Environment(StandIn):
    """``os.environ``. It holds only what the script itself has set."""

    def attribute(self, name: str) -> Any:
        methods = {
            "copy": self.attributes.copy,
            "get": self.get,
            "pop": lambda key, default=None: self.attributes.pop(known(key), default),
            "setdefault": lambda key, value: self.attributes.setdefault(known(key), value),
            "update": lambda values=(), **more: self.attributes.update(values, **more),
        }
        return methods.get(name, OPAQUE)

    def get(self, key: str, default: Any = None) -> Any:
        """``os.getenv``."""
        return self.attributes.get(known(key), default)

    def item(self, key: Any) -> Any:
        if known(key) not in self.attributes:
            raise Raised("KeyError", key)
        return self.attributes[key]

    def set_item(self, key: Any, value: Any) -> None:
        self.attributes[known(key)] = value

    def contains(self, key: Any) -> Any:
        return known(key) in self.attributes


class _PythonVersion(StandIn):
    """``sys.version_info``, of which only the first number is the same everywhere."""

    def item(self, key: Any) -> Any:
        return 3 if key == 0 else OPAQUE


class _Metadata(StandIn):
    """A distribution's metadata. The fields that a build backend works out are unknown."""

    def item(self, key: Any) -> Any:
        return self.attributes.get(known(key), OPAQUE)

    def attribute(self, name: str) -> Any:
        return (lambda key, *_: self.item(key)) if name in ("get", "get_all") else OPAQUE


class _Buffer(StandIn):
    """``io.StringIO``, for writing. Its pieces are an attribute, so that an undecided branch leaves a hole."""

    def __init__(self) -> None:
        super().__init__(attributes={"pieces": []})

    def attribute(self, name: str) -> Any:
        pieces = self.attributes["pieces"]
        methods = {"getvalue": lambda: joined("", pieces), "write": pieces.append, "writelines": self._extend}
        return methods.get(name, OPAQUE)

    def _extend(self, lines: Any) -> None:
        self.attributes["pieces"] += lines if isinstance(lines, (list, tuple)) else [HOLE]


class _LoadedModules(StandIn):
    """``sys.modules``."""

    def __init__(self, world: ScriptWorld) -> None:
        super().__init__()
        self._world = world

    def item(self, key: Any) -> Any:
        return self._world.imported(known(key))


class ScriptStandard(Standard):
    """Adds files, the environment, dates, sets and data formats, and knows of lists that may have more items."""

    def __init__(self, caller: Caller, world: ScriptWorld, disk: Disk) -> None:
        super().__init__(caller)
        self._world, self._disk = world, disk
        self.files = FileFunctions(disk, caller)
        self.environment = Environment()
        world.constants |= {
            **{f"{module}.{name}": bit for module in _DOCTEST_MODULES for name, bit in DOCTEST_FLAGS.items()},
            **{f"re.{name}": int(flag) for name, flag in re.RegexFlag.__members__.items() if name in _REGEX_FLAGS},
            **dict.fromkeys(("os.sep", "os.path.sep"), "/"),
            **dict.fromkeys(("os.curdir", "os.path.curdir"), "."),
            **dict.fromkeys(("os.pardir", "os.path.pardir"), ".."),
            "os.environ": self.environment,
            "os.linesep": "\n",
            "sys.modules": _LoadedModules(world),
            "sys.path": world.search_path,
            "sys.version_info": _PythonVersion(attributes={"major": 3}),
            "typing.TYPE_CHECKING": False,
        }
        length = self.functions["len"]
        self.functions |= {
            **self.files.functions,
            **Converters(disk).functions,
            **dict.fromkeys(_CLOCKS, lambda *_, **__: NOW),
            **dict.fromkeys(_FROM_CLOCK, lambda time, *_, **__: NOW if time is NOW else OPAQUE),
            **dict.fromkeys(("exit", "quit", "sys.exit"), _exit),
            **dict.fromkeys(("importlib.metadata.version", "importlib_metadata.version"), self._own_version),
            **dict.fromkeys(("importlib.metadata.metadata", "importlib_metadata.metadata"), self._own_metadata),
            **{f"{module}.loads": partial(_parsed, tomllib.loads) for module in ("toml", "tomli", "tomllib")},
            **{f"{module}.load": partial(self._load, tomllib.loads) for module in ("toml", "tomli", "tomllib")},
            **dict.fromkeys(("packaging.version.Version", "packaging.version.parse"), _version),
            "float": partial(_number, float),
            "importlib.import_module": lambda name: world.imported(known(name)),
            "inspect.getdoc": self._inherited_doc,
            "inspect.getsource": self._source_text,
            "inspect.ismodule": lambda value: isinstance(value, ScriptModule) or self.kind(value) == "module",
            "int": partial(_number, int),
            "io.StringIO": _Buffer,
            "json.dumps": lambda value, **options: json.dumps(known(value), **_narrow(options)),
            "json.load": partial(self._load, json.loads),
            "json.loads": partial(_parsed, json.loads),
            "len": lambda value: OPAQUE if is_incomplete(value) else length(value),
            "next": _first,
            "os.getenv": self.environment.get,
            "pkg_resources.get_distribution": lambda name: StandIn(attributes={"version": self._own_version(name)}),
            "print": self._print,
            "site.addsitedir": world.search_path.append,
            "types.SimpleNamespace": lambda **values: StandIn(attributes=values),
            "vars": lambda owner: caller.attribute(owner, "__dict__"),
            "yaml.safe_load": self._load_yaml,
        }

    def truth(self, value: Any) -> bool:
        if isinstance(value, (list, tuple, dict)) and value and all(isinstance(item, Rest) for item in value):
            raise Abort
        if isinstance(value, ScriptObject):
            raise Abort
        return super().truth(value)

    def kind(self, value: Any) -> str:
        if isinstance(value, str) and value.startswith(HOLE) and not value.strip(HOLE):
            raise Abort
        return super().kind(value)

    def is_instance(self, value: Any, types: Any) -> bool:
        if isinstance(value, StandIn):
            raise Abort
        listed = types if isinstance(types, tuple) else (types,)
        paths = [cls for cls in listed if isinstance(cls, Named) and cls.found.name in _PATH_CLASSES]
        if paths and isinstance(value, PurePosixPath):
            return True
        return super().is_instance(value, tuple(cls for cls in listed if cls not in paths))

    def method(self, receiver: Any, name: str) -> Any:
        if isinstance(receiver, Moment):
            is_part = name in ("year", "month", "day") or name.startswith("tm_")
            return NOW if is_part else lambda *_, **__: NOW
        if isinstance(receiver, PurePosixPath):
            return self.files.path_attribute(receiver, name)
        if isinstance(receiver, str) and name in ("encode", "decode"):
            return lambda *_, **__: receiver
        is_open = is_incomplete(receiver) and not isinstance(receiver, SetValue)
        if is_open and (method := _incomplete_method(receiver, name)):
            return method
        return super().method(receiver, name)

    def make_dict(self, source: Any = (), /, **keywords: Any) -> dict[Any, Any]:
        if isinstance(source, dict):
            return source | keywords
        return super().make_dict(source, **keywords)

    def sort(self, items: Any, *, key: Any = None, reverse: bool = False) -> list[Any]:
        listed = self._caller.items(items)
        certain = [item for item in listed if not isinstance(item, Rest)]
        rest = [item for item in listed if isinstance(item, Rest)]
        return super().sort(certain, key=key, reverse=reverse) + rest

    def _print(self, *values: Any, sep: str = " ", end: str = "\n", file: Any = None, flush: bool = False) -> None:
        if isinstance(file, StandIn):
            self._caller.call(file.attribute("write"), [concatenate([joined(sep, map(shown, values)), end])], {})

    def _load(self, parse: Callable[[str], Any], file: Any) -> Any:
        if isinstance(file, StandIn):
            return _parsed(parse, file.attribute("read")())
        return _parsed(parse, self._disk.read(self._disk.absolute(file)))

    def _load_yaml(self, source: Any) -> Any:
        import yaml  # Slow to import.

        try:
            return known(yaml.safe_load(str(known(source if isinstance(source, str) else source.read()))))
        except yaml.YAMLError as error:
            raise Abort from error

    def _own_version(self, distribution: str) -> Any:
        """``importlib.metadata.version``, which is known only for the project itself."""
        name = _normalised(known(distribution))
        project = self._project_table()
        is_own = _normalised(project.get("name", "")) == name
        if is_own and "version" in project:
            return project["version"]
        packages = [name, *self._world.api.packages] if is_own else [name]
        module = next(filter(None, map(self._world.find, packages)), None)
        return module.attribute("__version__") if module else OPAQUE

    def _own_metadata(self, distribution: str) -> Any:
        """``importlib.metadata.metadata``, likewise."""
        project = self._project_table()
        if _normalised(project.get("name", "")) != _normalised(known(distribution)):
            return OPAQUE
        fields = {
            "Name": project["name"],
            "Version": self._own_version(distribution),
            "Summary": project.get("description", OPAQUE),
            "Project-URL": [f"{label}, {url}" for label, url in project.get("urls", {}).items()],
        }
        return _Metadata(attributes=fields)

    def _project_table(self) -> Any:
        path = f"{ROOT}/pyproject.toml"
        return self._load(tomllib.loads, path).get("project", {}) if self._disk.known_kind(path) else {}

    def _names(self, owner: Any) -> list[str]:
        """``dir``."""
        if not isinstance(owner, ScriptModule):
            return super()._names(owner)
        space = self._world.api.namespaces.get(owner.name) if owner.is_library else None
        if space and not space.is_open:
            return sorted(space.names)
        variables = self._world.run(owner).variables
        if space or owner.stars or not owner.file:
            raise Abort
        return sorted(variables)

    def _inherited_doc(self, value: Any) -> Any:
        """``inspect.getdoc``."""
        symbol, api = value.found if isinstance(value, Named) else None, self._world.api
        if not isinstance(symbol, Symbol):
            return self._get_doc(value)
        doc = self._world.doc(self._world.named(api.view(symbol).described_by))
        cls = symbol if symbol.kind == "class" else api.parent(symbol)
        may_inherit = cls is not None and (bool(cls.bases) if cls is symbol else bool(api.foreign_bases(cls)))
        return OPAQUE if doc is None and may_inherit else doc

    def _source_text(self, value: Any) -> Any:
        """``inspect.getsource``."""
        symbol = value.found if isinstance(value, Named) else None
        if not isinstance(symbol, Symbol) or not (node := self._world.definition(symbol)):
            return OPAQUE
        source = self._world.source(symbol.position.file)
        first = min(part.lineno for part in (node, *node.decorator_list))
        return "\n".join(source.lines[first - 1 : node.end_lineno]) + "\n" if source else OPAQUE


def _incomplete_method(container: Any, name: str) -> Callable[..., Any] | None:
    """The methods whose result depends on the items that are not known."""
    if name in ("count", "index") or (name == "pop" and isinstance(container, list)):
        return _give_up
    if name in ("get", "pop", "setdefault"):
        return lambda key, *default: getattr(container, name)(key, *default) if known(key) in container else OPAQUE
    if name == "remove":
        return lambda item: container.remove(item) if known(item) in container else None
    return None


def _give_up(*_: Any) -> Any:
    raise Abort


def _exit(*_: Any) -> None:
    raise Raised("SystemExit")


def _first(items: Any, *default: Any) -> Any:
    """``next``, for the generator expression that is its usual argument."""
    listed = [*items_of(items), *default] if isinstance(items, list) else [OPAQUE]
    if not listed:
        raise Raised("StopIteration")
    return listed[0]


def _number(convert: Callable[[Any], Any], value: Any = 0) -> Any:
    return NOW if value is NOW else number(convert, value)


def _narrow(options: dict[str, Any]) -> dict[str, Any]:
    """The options of ``json.dumps``, if they cannot make its result huge."""
    indent = known(options).get("indent") or 0
    if not isinstance(indent, int) or indent > 16 or len(str(options)) > 200:
        raise Abort
    return options


def _parsed(parse: Callable[[str], Any], text: str) -> Any:
    return parse(str(known(text)))


def _normalised(distribution: str) -> str:
    return re.sub(r"[-_.]+", "_", distribution).lower()


class _Version(str):
    """What ``packaging`` makes of a version. It prints as itself, but must not be compared as a string."""


def _version(text: str) -> Any:
    if not re.fullmatch(r"\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+[a-z\d.]+)?", known(text)):
        return OPAQUE
    return _Version(text)


def version_attribute(value: Any, name: str) -> Any:
    """An attribute of a parsed version. None if the value is something else."""
    if not isinstance(value, _Version):
        return None
    base = re.split(r"\.?[a-z+]", value)[0]
    release = tuple(map(int, base.split(".")))
    public = value.partition("+")[0]
    attributes = {
        **dict(zip(("major", "minor", "micro"), (*release, 0, 0), strict=False)),
        "base_version": base,
        "is_devrelease": ".dev" in public,
        "is_postrelease": ".post" in public,
        "is_prerelease": bool(re.search(r"a|b|rc|dev", public)),
        "public": public,
        "release": release,
    }
    return attributes.get(name, OPAQUE)


def version_order(left: Any, right: Any) -> int | None:
    """-1, 0 or 1 for two parsed versions. None for any other values."""
    if not isinstance(left, _Version) or not isinstance(right, _Version):
        return None
    from packaging.version import Version

    return (Version(left) > Version(right)) - (Version(left) < Version(right))


def is_comparable(value: Any) -> bool:
    """Whether comparing a value as plain data gives what Python would."""
    return not isinstance(value, (_Version, SetValue)) and not (isinstance(value, PurePosixPath) and HOLE in str(value))
