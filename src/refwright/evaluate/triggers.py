"""Decides, from text alone, which code may change a docstring. Nothing else is ever evaluated for its effect."""

import re
from functools import cache

from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.model.symbols import Module, Symbol
from refwright.source.files import Files, Unreadable

_STORES_DOC = re.compile(r"""\.__doc__\s*[+%]?=(?!=)|setattr\([^()]*["']__doc__|(?<![\w@])property\(""")
_COMMENT = re.compile(r"^[ \t]*+#.*", re.M)
_COPY = re.compile(r"\b(\w++)\.__doc__ = \w+\.__doc__$", re.M)
_CHANGES = re.compile(
    r"^ +(?:(\w+)\[.*\] *\+?=(?!=)|(\w+)(?:\[.*\])?\.(?:add|append|extend|insert|setdefault|update)\()", re.M
)
_CALLED = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)\(")
_ATTACHES = re.compile(r"_*(add|set|reset|attach)_?(new)?doc(s|str|string)?")
_COPIES = {"functools.wraps", "functools.update_wrapper"}
_DEEPEST = 3
_LONGEST_HELPER = 150
"""In lines. A longer function does not count as a docstring helper just because it calls one."""


def is_attaching(found: Found) -> bool:
    """Whether something is a native function that gives its first argument the docstring in its second."""
    is_native = isinstance(found, Unknown) or found.position.file.endswith(".pyi")
    return is_native and bool(_ATTACHES.fullmatch(found.name.rpartition(".")[2]))


class Triggers:
    """Finds the decorators and calls that are worth evaluating."""

    def __init__(self, api: Api, files: Files) -> None:
        self._api = api
        self._files = files
        self._lines = cache(self._read_lines)
        self._known: dict[tuple[str, int, int], bool] = {}
        self._modules: dict[str, bool] = {}
        self._volatile: dict[str, set[str]] = {}
        self._calls: dict[tuple[str, str], bool] = {}

    def in_module(self, module: Module) -> bool:
        """Whether loading a module may change any docstring."""
        name = module.symbol.module
        if name not in self._modules:
            self._modules[name] = self._in_module(module, name)
        return self._modules[name]

    def _in_module(self, module: Module, name: str) -> bool:
        if module.assigns_docs or any(self.by_name(callee, name) for callee in module.callees):
            return True
        pending = list(module.symbol.members.values())
        while pending:
            symbol = pending.pop()
            pending += symbol.members.values()
            if any(self.by_name(decorator.name, name) for decorator in symbol.decorators):
                return True
        return False

    def by_name(self, dotted: str, module: str) -> bool:
        """Whether calling a dotted name, as a module resolves it, may change a docstring."""
        if (dotted, module) not in self._calls:
            found = self._api.resolve(dotted, self._api.modules[module].symbol)
            found = self._method(dotted, module) or found if isinstance(found, Unknown) else found
            self._calls[dotted, module] = found is not None and (found.name in _COPIES or self.edits(found))
        return self._calls[dotted, module]

    def edits(self, found: Found, depth: int = 0) -> bool:
        """Whether calling something, or what that returns, may change a docstring."""
        if is_attaching(found):
            return True
        if isinstance(found, Unknown) or found.kind in ("module", "property"):
            return False
        if found.kind != "class":
            return self.in_lines(found.module, found.position.file, found.position.line, found.end_line, depth)
        members = self._api.members(found)
        methods = (members[name].symbol for name in ("__new__", "__init__", "__call__") if name in members)
        return any(self.edits(method, depth) for method in methods if method.kind == "method")

    def in_lines(self, module: str, file: str, first: int, last: int, depth: int = 0) -> bool:
        """Whether some lines store a docstring, or call something that does."""
        key = (file, first, depth)
        if key not in self._known:
            self._known[key] = False  # Ends recursion.
            code = _COMMENT.sub("", "\n".join(self._lines(file)[first - 1 : last]))
            if depth:
                # A helper that only gives its own wrapper the docstring of what it wraps changes nothing.
                code = _COPY.sub(lambda copy: "" if f"def {copy[1]}(" in code else copy[0], code)
            self._known[key] = bool(_STORES_DOC.search(code)) or (
                depth < _DEEPEST and last - first < _LONGEST_HELPER and self._calls_editor(code, module, depth)
            )
        return self._known[key]

    def rewrites_subclasses(self, cls: Symbol) -> bool:
        """Whether a class changes the docstring of each class that extends it."""
        hook = cls.members.get("__init_subclass__")
        lines = self._lines(hook.position.file)[hook.position.line - 1 : hook.end_line] if hook else []
        return any(re.search(r"\bcls\.__doc__\s*[+%]?=(?!=)", line) for line in lines)

    def is_volatile(self, module: str, name: str) -> bool:
        """Whether a function changes one of its module's variables. Any call from anywhere may then have done so."""
        if module not in self._volatile:
            symbol = self._api.modules[module].symbol
            lines, names = self._lines(symbol.position.file), set()
            for member in (inner for outer in symbol.members.values() for inner in (outer, *outer.members.values())):
                code = (
                    "\n".join(lines[member.position.line - 1 : member.end_line])
                    if member.kind in ("function", "method")
                    else ""
                )
                changed = {first or second for first, second in _CHANGES.findall(code)} & symbol.members.keys()
                names |= {
                    variable
                    for variable in changed
                    if not re.search(rf"(?<![\w.]){variable} *(=(?!=)|:)|[(,*] *{variable} *[,)].*:$", code, re.M)
                }
                names.update(
                    variable
                    for listed in re.findall(r"^ +global (.+)", code, re.M)
                    for variable in re.findall(r"\w+", listed)
                )
            self._volatile[module] = names
        return name in self._volatile[module]

    def _method(self, dotted: str, module: str) -> Found | None:
        """What ``registry.add`` means, where ``registry = Registry()``."""
        holder, _, name = dotted.rpartition(".")
        found = self._api.resolve(holder, self._api.modules[module].symbol) if holder else None
        cls = self._api.resolve(found.call.name, found) if isinstance(found, Symbol) and found.call else None
        return self._api.descend(cls, [name]) if isinstance(cls, Symbol) and cls.kind == "class" else None

    def _calls_editor(self, code: str, module: str, depth: int) -> bool:
        scope = self._api.modules[module].symbol
        names = dict.fromkeys([*_CALLED.findall(code), *re.findall(r"partial\(\s*([\w.]+)", code)])
        called = (self._api.resolve(name, scope) for name in names)
        return any(found is not None and self.edits(found, depth + 1) for found in called)

    def _read_lines(self, file: str) -> list[str]:
        try:
            return self._files.read_python(file).value.split("\n")
        except Unreadable:
            return []
