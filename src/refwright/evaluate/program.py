"""A project's modules, classes and functions as the evaluator's values. It says what a name holds."""

import ast
import collections.abc
from collections.abc import Callable
from functools import cache
from typing import Any

from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.evaluate.libraries import Libraries
from refwright.evaluate.reading import Reader
from refwright.evaluate.triggers import Triggers
from refwright.evaluate.values import (
    ABSENT,
    OPAQUE,
    Abort,
    Function,
    Instance,
    Members,
    Named,
    Scope,
    Thing,
    Wrapper,
    outside_name,
    symbol_of,
)
from refwright.extract.python.flow import every_statement
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Symbol
from refwright.source.text import Position

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_KINDS = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD")
PARAMETER_KINDS = {name: number for number, name in enumerate(_KINDS)}
_FLAGS = {"I": 2, "IGNORECASE": 2, "M": 8, "MULTILINE": 8, "S": 16, "DOTALL": 16, "X": 64, "VERBOSE": 64}
_CONSTANTS = {
    **{f"re.{name}": value for name, value in _FLAGS.items()},
    **{f"inspect.Parameter.{name}": value for name, value in PARAMETER_KINDS.items()},
    "os.linesep": "\n",
    "sys.flags.optimize": 0,
    "sys.maxsize": 2**63 - 1,
    "typing.TYPE_CHECKING": False,
}
_LIBRARY_BASES: dict[str, type] = {
    **dict.fromkeys(("ABC", "Generic", "Protocol", "object"), object),
    **dict.fromkeys(("Collection", "Container", "Iterable", "Sized"), object),
    **dict.fromkeys(("Dict", "OrderedDict", "dict"), dict),
    "Mapping": collections.abc.Mapping,
    "MutableMapping": collections.abc.MutableMapping,
    "NamedTuple": tuple,
}
"""The classes of Python's own library that a followed class may extend, each with the one that behaves like it."""


class Program:
    """The code that is followed.

    Args:
        api: The code as it was read.
        reader: Reads its files.
        run: Follows the statements of a module in a scope.
        keeps_lookups: Whether an answer may be remembered. Not so where each use must record what it reads.
    """

    def __init__(
        self, api: Api, reader: Reader, run: Callable[[Source, Scope], None], *, keeps_lookups: bool = False
    ) -> None:
        self.api = api
        self.libraries = Libraries(api)
        self.triggers = Triggers(api, reader, self.libraries)
        self.keeps_lookups = keeps_lookups
        self.parse = reader.parse
        self._run = run
        self.source: Callable[[str], Source | None] = cache(self.parse)
        """Like ``parse``, but each file is parsed only once."""
        self._definitions = cache(self._index_definitions)
        self.ancestors = cache(self._ancestors) if keeps_lookups else self._ancestors
        self.library_bases = cache(self._library_bases) if keeps_lookups else self._library_bases
        self._written_member = cache(self._find_written_member) if keeps_lookups else self._find_written_member
        self.things: dict[str, Named] = {}
        """By a symbol's id, or by the dotted name of what is unknown."""
        self.scopes: dict[str, Scope] = {}
        """The bodies that have been entered, by the id of their module or class."""
        self.wrappers: dict[Named, Function] = {}
        """For a function, what its decorators replaced it with."""
        self.statement = Position("")
        self.module = ""
        """The module that is being loaded."""
        self._settled: set[Thing] = set()
        self._definite: dict[tuple[str, str], Named] = {}
        self._poisoned: dict[int, Any] = {}

    def named(self, found: Found) -> Named:
        """The one object for a symbol or an unknown name."""
        key = found.id if isinstance(found, Symbol) else found.name
        return self.things.get(key) or self.things.setdefault(key, Named(found))

    def load(self, module: str) -> Scope:
        """A module's variables, after following its statements once. In a cycle they are those so far."""
        if (scope := self.scopes.get(f"{module}:")) is None:
            symbol = self.api.modules[module].symbol
            scope = self.scopes[symbol.id] = Scope(module, owner=self.named(symbol))
            if source := self.source(symbol.file):
                outer, self.module = (self.statement, self.module), module
                self._run(source, scope)
                self.statement, self.module = outer
        return scope

    def settle(self, thing: Thing) -> None:
        """Evaluates a symbol's own module first, if that may change docstrings, so that others see the result."""
        if isinstance(thing, Named) and thing not in self._settled:
            self._settled.add(thing)
            module = thing.found.module if isinstance(thing.found, Symbol) else None
            if module and not self.libraries.is_standard(module) and self.triggers.in_module(self.api.modules[module]):
                self.load(module)

    def value_of(self, found: Found) -> Any:
        """What a symbol holds: an attribute's value if that can be worked out, and else the symbol itself."""
        if isinstance(found, Unknown):
            found = self.libraries.text_of(found)
        if isinstance(found, Unknown):
            return _CONSTANTS[found.name] if found.name in _CONSTANTS else self.named(found)
        if found.kind == "attribute" and found.value and found.file.endswith(".py"):
            if self.triggers.is_generated(found.module) and not self.triggers.holds_text(found):
                return self.named(found)
            self.load(found.module)
            scope = self.scopes.get(f"{found.module}:{found.qualname.rpartition('.')[0]}")
            value = self.trusted(scope.variables.get(found.name, OPAQUE)) if scope else OPAQUE
            is_global = "." not in found.qualname
            if value is not OPAQUE and not (is_global and self.is_volatile(found.module, found.name, value)):
                return value
        return self.named(found)

    def is_volatile(self, module: str, name: str, value: Any) -> bool:
        """Whether a module's variable holds data that any call from anywhere may have changed."""
        is_data = not isinstance(value, Thing) or (isinstance(value, Instance) and value.data is not None)
        return is_data and self.triggers.is_volatile(module, name)

    def global_value(self, module: str, name: str) -> Any:
        """What a name means in a module whose own statements have not bound it."""
        if named := self._definite.get((module, name)):
            return named
        if name == "__name__":
            return module
        space = self.api.namespaces[module]
        # While the module is being followed, a name that it defines later still has its earlier meaning.
        found = (f"{module}:" in self.scopes and space.shadowed.get(name)) or space.names.get(name)
        found = found or self.triggers.deleted(module).get(name)
        if isinstance(found, Symbol) and found.kind == "attribute":
            if found.module == module and self.triggers.is_memo(found):
                return self.trusted(self.load(module).variables.get(found.name, OPAQUE))
            return self.value_of(found)
        value = self.value_of(found or Unknown(name))
        if isinstance(value, Named) and name not in space.shadowed:
            self._definite[module, name] = value
        return value

    def member(self, owner: Named, name: str) -> Any:
        """An attribute of a module, or of something unknown. ``ABSENT`` if the module has none of that name."""
        found = owner.found
        if isinstance(found, Unknown):
            return self.value_of(self.api.lookup(f"{found.name}.{name}") or Unknown(f"{found.name}.{name}"))
        if found.kind != "module":
            return OPAQUE
        member = self.api.descend(found, [str(name)])
        return self.value_of(member) if member else ABSENT

    def own_member(self, cls: Named, name: str) -> Any:
        """What a class itself holds under a name, or ``ABSENT``."""
        if name in cls.attributes:
            return cls.attributes[name]
        member = self._written_member(cls, name)
        if member is None:
            return ABSENT
        if isinstance(member.found, Symbol) and member.found.file.endswith(".pyi"):
            # The stub declares a method, where the class's body has `name = other`.
            body = self.scopes.get(f"{member.found.module}:{member.found.qualname.rpartition('.')[0]}")
            if body and isinstance(assigned := body.variables.get(name), Named) and isinstance(assigned.found, Symbol):
                return assigned
        is_variable = isinstance(member.found, Symbol) and member.found.kind == "attribute"
        return self.value_of(member.found) if is_variable else member

    def contents(self, owner: Any, *, is_inherited: bool = False) -> Any:
        """``vars(owner)`` for a module or class, as far as the code shows it."""
        found = symbol_of(owner)
        if found is None or found.kind not in ("module", "class"):
            return owner.attributes if isinstance(owner, Instance) else OPAQUE
        self.settle(owner)
        values: dict[str, Any] = {}
        if found.kind == "module":
            values |= {name: self.named(bound) for name, bound in self.api.namespaces[found.module].names.items()}
            return Members(owner, (values | owner.attributes).items())
        for cls in reversed(self.ancestors(owner) if is_inherited else [owner]):
            names = cls.found.members if isinstance(cls.found, Symbol) else ()
            values |= {name: member for name in names if (member := self._written_member(cls, name))}
            values |= {name: value for name, value in cls.attributes.items() if name != "__doc__"}
        return Members(owner, values.items())

    def names_in(self, owner: Any) -> list[str]:
        """The names that ``dir`` gives, but for those of classes whose source is not known."""
        names = self.contents(owner.cls if isinstance(owner, Instance) else owner, is_inherited=True)
        if names is OPAQUE:
            raise Abort
        return list(names | owner.attributes if isinstance(owner, Instance) else names)

    def definition(self, symbol: Symbol) -> Definition | None:
        """The statement that defines a symbol."""
        return self._definitions(symbol.file).get(symbol.position.line)

    def function_node(self, function: Any, *, is_unwrapped: bool) -> FunctionNode | None:
        """The code of a function, or with ``is_unwrapped`` that of the one which it wraps."""
        if is_unwrapped:
            function = unwrapped(function)
        elif isinstance(function, Named):
            self.settle(function)
            function = self.wrappers.get(function, function)
        if isinstance(function, Function):
            return function.node
        node = self.definition(symbol) if (symbol := symbol_of(function)) else None
        return None if isinstance(node, ast.ClassDef) else node

    def poison(self, value: Any) -> None:
        """Records that a list, a dict or an object may have been changed in a way that was not followed."""
        if isinstance(value, (list, dict, Instance)):
            self._poisoned[id(value)] = value

    def trusted(self, value: Any) -> Any:
        """The value, if it can still be trusted."""
        return OPAQUE if id(value) in self._poisoned else value

    def _ancestors(self, cls: Named) -> list[Named]:
        """A class and those that it extends, in order. One of Python's own library is known by its name alone."""
        if not isinstance(cls.found, Symbol) or cls.found.kind != "class":
            return [cls]
        ancestors = []
        for found in self.api.mro(cls.found):
            if isinstance(found, Symbol) and self.libraries.is_standard(found.module):
                found = Unknown(found.path.removeprefix("builtins."))
            ancestors.append(self.named(found))
        for ancestor in reversed(ancestors):
            self.settle(ancestor)
        return ancestors

    def _library_bases(self, cls: Named) -> list[type] | None:
        """The real classes that behave like a class's unread ancestors. None if there is one that is not known."""
        bases = []
        for name in filter(None, map(outside_name, self.ancestors(cls))):
            module, _, last = name.rpartition(".")
            if last not in _LIBRARY_BASES or (module and not self.libraries.is_standard(module)):
                return None
            bases.append(_LIBRARY_BASES[last])
        return bases

    def _find_written_member(self, cls: Named, name: str) -> Named | None:
        written = cls.found.members.get(name) if isinstance(cls.found, Symbol) else None
        if written is None or "instance" in written.traits:
            return None
        return self.named(self.api.view(written).symbol)

    def _index_definitions(self, file: str) -> dict[int, Definition]:
        source = self.source(file)
        found = {}
        pending = [source.tree.body] if source else []
        while pending:
            for statement, _ in every_statement(pending.pop()):
                if isinstance(statement, Definition):
                    found[statement.lineno] = statement
                    if isinstance(statement, ast.ClassDef):
                        pending.append(statement.body)
        return found


def unwrapped(function: Any) -> Any:
    """The innermost function that a wrapper took its name and its docstring from."""
    seen = set()
    while isinstance(function, (Function, Instance, Wrapper)) and function.wrapped and function not in seen:
        seen.add(function)
        function = function.wrapped
    return function
