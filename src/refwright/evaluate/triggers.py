"""Decides, from text alone, which code may change a docstring. Nothing else is ever evaluated for its effect."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from refwright.api.installed import is_foreign
from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.evaluate.libraries import Libraries, is_shown_as_decorator
from refwright.model.symbols import Module, Symbol
from refwright.source.files import Files, Unreadable

_STORES_DOC = re.compile(r"""\.__doc__\s*[+%]?=(?!=)|setattr\([^()]*["']__doc__|(?<![\w@])property\(""")
_WRITES_DOC = re.compile(r"""\.__doc__ *[+%]?= (?![\w.]+\.__doc__\b(?! *[+%.])|getattr\([\w.]+, ["']__doc__)""")
_SETS_MEMBER = re.compile(
    r"(?<![\w.])setattr\(\s*+(?!self\b)|\b(?:globals|vars)\(\)\[.*\] = "
    r"|^ *+(?:\w++\.)*(?:_?[A-Z]\w*[a-z]\w*|cls)\.(?!__(?:module|name|qualname)__)(?:[a-z]\w*|__\w+__)"
    r" = (?!None|True|False)[^\W\d]",
    re.M,
)
_REWRITES_CLASS = re.compile(r"\bcls\.__doc__\s*[+%]?=(?!=)")
_MAKES_FUNCTION = re.compile(r"""^ +(?:@[\w.]*wraps\(|def [^\n]*:\n +r?["'])""", re.M)
_COMMENT = re.compile(r"^[ \t]*+#.*", re.M)
_COPY = re.compile(r"\b(\w++)\.__doc__ = \w+\.__doc__$", re.M)
_CHANGES = re.compile(
    r"^ +(?:(\w+)\[.*\] *\+?=(?!=)|(\w+)(?:\[.*\])?\.(?:add|append|extend|insert|setdefault|update)\()", re.M
)
_CALLED = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)\(")
_PARTIAL = re.compile(r"partial\(\s*([\w.]+)")
_NOT_WRAPPERS = ("property", "method", "overload", "partial", "register", "setter", "getter", "deleter")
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

    def __init__(self, api: Api, files: Files, libraries: Libraries) -> None:
        self._api = api
        self._libraries = libraries
        self._files = files
        self._lines = cache(self._read_lines)
        self._known: dict[tuple[re.Pattern[str], str, int, int], bool] = {}
        self._modules: dict[str, bool] = {}
        self._volatile: dict[str, set[str]] = {}
        self._callee = cache(self._find_callee)
        self.deleted = cache(self._find_deleted)
        self.by_name = cache(self._by_name)
        self.decorates = cache(self._decorates)
        self.attaches = cache(self._attaches)
        self.sets_attribute = cache(self._sets_attribute)

    def in_module(self, module: Module) -> bool:
        """Whether loading a module may change any docstring, or give a class a member."""
        name = module.symbol.module
        if name not in self._modules:
            self._modules[name] = self._in_module(module, name)
        return self._modules[name]

    def _in_module(self, module: Module, name: str) -> bool:
        if module.assigns_docs or any(self.by_name(callee, name) for callee in module.callees):
            return True
        if any(self.attaches(callee, name) for callee in module.callees) or self._sets_members(module):
            return True
        pending = list(module.symbol.members.values())
        while pending:
            symbol = pending.pop()
            pending += symbol.members.values()
            if any(self.decorates(decorator.name, name) for decorator in symbol.decorators):
                return True
            if symbol.kind == "class" and (
                self.has_editing_base(symbol) or any(self.attaches(call.name, name) for call in symbol.decorators)
            ):
                return True
        return False

    def _sets_members(self, module: Module) -> bool:
        """Whether one of a module's own statements does. They are not indented, or only by a loop or a condition."""
        if not (module.sets_elsewhere or module.dynamic):
            return False
        outside = list(self._lines(module.symbol.position.file))
        for member in (member for member in module.symbol.members.values() if member.kind in ("function", "class")):
            if member.position.file == module.symbol.position.file:
                start, end = member.position.line - 1, min(member.end_line, len(outside))
                outside[start:end] = [""] * (end - start)
        return bool(_SETS_MEMBER.search("\n".join(outside)))

    def _by_name(self, dotted: str, module: str) -> bool:
        """Whether calling a dotted name, as a module resolves it, may change a docstring."""
        found = self._callee(dotted, module)
        found = self._libraries.text_of(found) if isinstance(found, Unknown) else found
        if found is not None and (found.name in _COPIES or self.edits(found)):
            return True
        # Any method of a decorator that is an object may change what that puts into docstrings.
        cls = self._class_of(dotted.rpartition(".")[0], module)
        call = self._api.descend(cls, ["__call__"]) if cls else None
        return call is not None and self.edits(call)

    def _decorates(self, dotted: str, module: str) -> bool:
        """Like ``by_name``, for a decorator. One of another library is looked up whatever its name is."""
        found = self._callee(dotted, module)
        return self.by_name(dotted, module) or (found is not None and self.edits(self._libraries.code_of(found)))

    def _attaches(self, dotted: str, module: str) -> bool:
        """Whether calling a dotted name may give a class or a module a member."""
        found = self._callee(dotted, module)
        return dotted == "setattr" or (found is not None and self._may(_SETS_MEMBER, found, 1))

    def _sets_attribute(self, dotted: str, module: str, attribute: str) -> bool:
        """Whether the code of a decorator assigns to an attribute of some name."""
        found = self._callee(dotted, module)
        return isinstance(found, Symbol) and f".{attribute} = " in self._code(found)

    def edits(self, found: Found) -> bool:
        """Whether calling something, or what that returns, may change a docstring."""
        return self._may(_STORES_DOC, found, 0)

    def in_lines(self, module: str, file: str, first: int, last: int) -> bool:
        """Whether some lines store a docstring, or call something that does."""
        return self._in_lines(_STORES_DOC, self._api.modules[module].symbol, file, first, last, 0)

    def only_wraps(self, found: Found) -> bool:
        """Whether something is a decorator that is passed over, in which case it is so in a call too."""
        if _identity(found) not in self._decorators:
            found = self._libraries.code_of(found)
            if not (isinstance(found, Symbol) and is_foreign(found) and is_shown_as_decorator(found)):
                return False
        return not self.edits(self._libraries.code_of(found))

    def makes_function(self, found: Symbol) -> bool:
        """Whether a function defines another that has a docstring, or that is given one."""
        return found.kind == "function" and bool(_MAKES_FUNCTION.search(self._code(found)))

    def has_editing_base(self, cls: Symbol) -> bool:
        """Whether a class extends one whose ``__init_subclass__`` may change a docstring."""
        return any(map(self.edits, self._subclass_hooks(cls)))

    def is_rewritten_by_base(self, cls: Symbol) -> bool:
        """Whether such a hook changes the docstring of the class itself."""
        return any(_REWRITES_CLASS.search(self._code(hook)) for hook in self._subclass_hooks(cls))

    def _subclass_hooks(self, cls: Symbol) -> list[Symbol]:
        """Those of the project's own classes."""
        hooks: list[Symbol] = []
        pending, seen = [cls], {cls.id}
        while pending:
            for base in self._api.bases(pending.pop()):
                if isinstance(base, Symbol) and base.id not in seen:
                    seen.add(base.id)
                    pending.append(base)
                    hooks += filter(None, [base.members.get("__init_subclass__")])
        return hooks

    @cached_property
    def _decorators(self) -> set[str]:
        """What the project decorates functions with, as in ``@jit``, ``@jit(key=1)`` or ``@partial(jit, key=1)``."""
        uses = set()
        for symbol in (symbol for symbol in self._api.symbols() if symbol.kind in ("function", "method")):
            for call in symbol.decorators:
                if not call.arguments or call.name.endswith("partial"):
                    uses.add((next(iter(call.arguments), call.name), symbol.module))
        found = (self._callee(name, module) for name, module in uses if not name.lower().endswith(_NOT_WRAPPERS))
        return {_identity(decorator) for decorator in found if decorator}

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

    def _find_callee(self, dotted: str, module: str) -> Found | None:
        """What a name means. That includes ``registry.add``, where ``registry = Registry()``."""
        found = self._api.resolve(dotted, self._api.modules[module].symbol)
        first, *rest = dotted.split(".")
        if not isinstance(found, Symbol) and (deleted := self.deleted(module).get(first)):
            return self._api.descend(deleted, rest)
        holder, _, name = dotted.rpartition(".")
        cls = self._class_of(holder, module) if isinstance(found, Unknown) else None
        return (self._api.descend(cls, [name]) if cls else None) or found

    def _find_deleted(self, module: str) -> dict[str, Found]:
        """What the names meant that a module uses and then takes away with ``del``."""
        read, names = self._api.modules[module], self._api.namespaces[module].names
        gone = {binding.name for binding in read.bindings if binding.kind == "delete"} - names.keys()
        meanings: dict[str, Found] = {}
        for binding in (binding for binding in read.bindings if binding.name in gone and binding.kind != "delete"):
            path = ".".join(filter(None, (binding.module, binding.attribute)))
            found = self._api.lookup(path) if binding.kind == "import" else read.symbol.members.get(binding.name)
            meanings[binding.name] = found or Unknown(path)
        return meanings

    def _class_of(self, variable: str, module: str) -> Symbol | None:
        found = self._api.resolve(variable, self._api.modules[module].symbol) if variable else None
        cls = self._api.resolve(found.call.name, found) if isinstance(found, Symbol) and found.call else None
        return cls if isinstance(cls, Symbol) and cls.kind == "class" else None

    def _may(self, pattern: re.Pattern[str], found: Found, depth: int) -> bool:
        """Whether calling something may lead to code that matches a pattern."""
        if isinstance(found, Unknown) or found.position.file.endswith(".pyi"):
            return pattern is _STORES_DOC and is_attaching(found)
        if found.kind in ("module", "property"):
            return False
        if is_foreign(found):
            return pattern is _STORES_DOC and self._foreign_edits(found)
        if found.kind != "class":
            return self._in_lines(pattern, found, found.position.file, found.position.line, found.end_line, depth)
        if pattern is not _STORES_DOC:
            return False
        members = self._api.members(found)
        methods = (members[name].symbol for name in ("__new__", "__init__", "__call__") if name in members)
        return any(self._may(pattern, method, depth) for method in methods if method.kind == "method")

    def _foreign_edits(self, symbol: Symbol) -> bool:
        """The test is stricter for another library: its code, or a helper beside it, must write a new text."""
        key = (_WRITES_DOC, symbol.position.file, symbol.position.line, 0)
        if key not in self._known:
            code = self._code(symbol)
            is_short = symbol.end_line - symbol.position.line < _LONGEST_HELPER
            names = dict.fromkeys(_CALLED.findall(code) if is_short else ())
            helpers = (self._callee(name, symbol.module) for name in names)
            helpers = (self._libraries.text_of(found) if isinstance(found, Unknown) else found for found in helpers)
            texts = (self._code(found) for found in helpers if isinstance(found, Symbol) and found.kind == "function")
            self._known[key] = bool(_WRITES_DOC.search(code)) or any(map(_WRITES_DOC.search, texts))
        return self._known[key]

    def _in_lines(self, pattern: re.Pattern[str], scope: Symbol, file: str, first: int, last: int, depth: int) -> bool:
        key = (pattern, file, first, depth)
        if key not in self._known:
            self._known[key] = False  # Ends recursion.
            code = _COMMENT.sub("", "\n".join(self._lines(file)[first - 1 : last]))
            if depth and ".__doc__" in code:
                # A helper that only gives its own wrapper the docstring of what it wraps changes nothing.
                code = _COPY.sub(lambda copy: "" if f"def {copy[1]}(" in code else copy[0], code)
            goes_on = depth < _DEEPEST and last - first < _LONGEST_HELPER
            self._known[key] = bool(pattern.search(code)) or (
                goes_on and any(self._may(pattern, found, depth + 1) for found in self._called(code, scope))
            )
        return self._known[key]

    def _called(self, code: str, scope: Symbol) -> Iterator[Found]:
        for name in dict.fromkeys([*_CALLED.findall(code), *_PARTIAL.findall(code)]):
            if name.startswith("cls.") and scope.kind == "method":
                found = self._api.descend(self._api.parent(scope), name.split(".")[1:])
            else:
                found = self._callee(name, scope.module)
            if found is not None:
                yield found

    def _code(self, symbol: Symbol) -> str:
        return "\n".join(self._lines(symbol.position.file)[symbol.position.line - 1 : symbol.end_line])

    def _read_lines(self, file: str) -> list[str]:
        try:
            return self._files.read_python(file).value.split("\n")
        except Unreadable:
            return []


def _identity(found: Found) -> str:
    return found.id if isinstance(found, Symbol) else found.name
