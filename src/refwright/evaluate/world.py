"""The state of an evaluation: the modules that have been followed, and the docstrings so far."""

import ast
from collections.abc import Callable
from functools import cache
from typing import Any

from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.evaluate.strings import HOLE, Str, concatenate
from refwright.evaluate.triggers import Triggers
from refwright.evaluate.values import OPAQUE, Function, Instance, Named, Partial, Scope, Thing
from refwright.extract.python.flow import every_statement
from refwright.extract.python.syntax import Source, literal_string
from refwright.model.symbols import Symbol
from refwright.source.files import Files, Unreadable
from refwright.source.text import Position, Text

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_FLAGS = {"I": 2, "IGNORECASE": 2, "M": 8, "MULTILINE": 8, "S": 16, "DOTALL": 16, "X": 64, "VERBOSE": 64}
_CONSTANTS = {f"re.{name}": value for name, value in _FLAGS.items()}
_CONSTANTS |= {"sys.flags.optimize": 0, "typing.TYPE_CHECKING": False}


class World:
    """A project's objects as the evaluator sees them.

    Args:
        api: The code as it was read.
        files: Its files.
        run: Follows the statements of a module in a scope.
    """

    def __init__(self, api: Api, files: Files, run: Callable[[Source, Scope], None]) -> None:
        self.api = api
        self.triggers = Triggers(api, files)
        self._files = files
        self._run = run
        self.source: Callable[[str], Source | None] = cache(self.parse)
        self._definitions = cache(self._index_definitions)
        self.things: dict[str, Named] = {}
        """By a symbol's id, or by the dotted name of what is unknown."""
        self.scopes: dict[str, Scope] = {}
        """The bodies that have been entered, by the id of their module or class."""
        self.changed: dict[Named, Position] = {}
        """The objects that were given a docstring, each with the statement that did it."""
        self.reached: dict[Named, None] = {}
        """The functions and classes whose definitions have been followed."""
        self.rewritten: list[Named] = []
        """The objects whose docstring was replaced, in order."""
        self.doubted: set[Named] = set()
        self.becomes: dict[Named, Thing] = {}
        """For an attribute, the function or property that was assigned to it."""
        self.statement = Position("")
        self.beyond: dict[str, Position] = {}
        """For a module, the first statement that went beyond a limit."""
        self._poisoned: dict[int, Any] = {}

    def named(self, found: Found) -> Named:
        """The one object for a symbol or an unknown name."""
        key = found.id if isinstance(found, Symbol) else found.name
        return self.things.get(key) or self.things.setdefault(key, Named(found))

    def load(self, module: str) -> Scope:
        """A module's variables, after following its statements once. In a cycle they are those so far."""
        symbol = self.api.modules[module].symbol
        if symbol.id not in self.scopes:
            scope = self.scopes[symbol.id] = Scope(module, owner=self.named(symbol))
            if source := self.source(symbol.position.file):
                outer = self.statement
                self._run(source, scope)
                self.statement = outer
        return self.scopes[symbol.id]

    def settle(self, thing: Thing) -> None:
        """Evaluates a symbol's own module first, if that may change docstrings, so that others see the result."""
        symbol = thing.found if isinstance(thing, Named) else None
        if isinstance(symbol, Symbol) and self.triggers.in_module(self.api.modules[symbol.module]):
            self.load(symbol.module)

    def value_of(self, found: Found) -> Any:
        """What a symbol holds: an attribute's value if that can be worked out, and else the symbol itself."""
        if (
            isinstance(found, Symbol)
            and found.kind == "attribute"
            and found.value
            and found.position.file.endswith(".py")
        ):
            self.load(found.module)
            scope = self.scopes.get(f"{found.module}:{found.qualname.rpartition('.')[0]}")
            value = scope.variables.get(found.name, OPAQUE) if scope else OPAQUE
            is_value = "." not in found.qualname and not isinstance(value, Thing)
            if value is not OPAQUE and not (is_value and self.triggers.is_volatile(found.module, found.name)):
                return self.trusted(value)
        if isinstance(found, Unknown) and found.name in _CONSTANTS:
            return _CONSTANTS[found.name]
        return self.named(found)

    def global_value(self, module: str, name: str) -> Any:
        """What a name means in a module whose own statements have not bound it."""
        if name == "__name__":
            return module
        space = self.api.namespaces[module]
        # While the module is being followed, a name that it defines later still has its earlier meaning.
        found = (f"{module}:" in self.scopes and space.shadowed.get(name)) or space.names.get(name)
        return self.value_of(found) if found else self.named(Unknown(name))

    def member(self, owner: Named, name: str) -> Any:
        """An attribute of a module, a class or something unknown."""
        found = owner.found
        if isinstance(found, Unknown):
            return self.value_of(self.api.lookup(f"{found.name}.{name}") or Unknown(f"{found.name}.{name}"))
        if found.kind not in ("module", "class") or (found.kind == "class" and self.api.is_enum(found)):
            return OPAQUE
        return self.value_of(self.api.descend(found, [name]) or Unknown(f"{found.path}.{name}"))

    def contents(self, owner: Any, *, is_inherited: bool = False) -> Any:
        """``vars(owner)`` for a module or class, as far as its own code defines things."""
        found = owner.found if isinstance(owner, Named) else None
        if not isinstance(found, Symbol) or found.kind not in ("module", "class"):
            return OPAQUE
        members = (
            {name: member.symbol for name, member in self.api.members(found).items()} if is_inherited else found.members
        )
        return {name: self.named(symbol) for name, symbol in members.items() if "instance" not in symbol.traits}

    def definition(self, symbol: Symbol) -> Definition | None:
        """The statement that defines a symbol."""
        return self._definitions(symbol.position.file).get(symbol.position.line)

    def doc(self, thing: Thing) -> Any:
        """``thing.__doc__``, not yet dedented."""
        self.settle(thing)
        if isinstance(thing, Named) and isinstance(thing.found, Symbol) and "__doc__" not in thing.attributes:
            # In a cycle of imports, the symbol's own decorators may be still to come.
            is_early = any(
                self.triggers.by_name(decorator.name, thing.found.module) for decorator in thing.found.decorators
            )
            if is_early and thing not in self.reached:
                return OPAQUE
            return self._doubtful(thing, self._written_doc(thing.found))
        if "__doc__" in thing.attributes:
            return self._doubtful(thing, thing.attributes["__doc__"])
        if isinstance(thing, Function):
            source = self.source(self.api.modules[thing.scope.module].symbol.position.file)
            return None if isinstance(thing.node, ast.Lambda) or not source else literal_docstring(source, thing.node)
        if isinstance(thing, Instance) and thing.cls and "__get__" not in getattr(thing.cls.found, "members", ()):
            return self.doc(thing.cls)
        return self.doc(thing.callee) if isinstance(thing, Partial) and isinstance(thing.callee, Thing) else OPAQUE

    def set_doc(self, thing: Thing, doc: Any) -> None:
        """``thing.__doc__ = doc``."""
        if isinstance(thing, Partial) and isinstance(thing.callee, Thing) and not thing.keywords:
            thing = thing.callee
        self.settle(thing)
        if doc is not None and not isinstance(doc, str):
            self.doubt(thing)
            return
        if isinstance(thing, Named) and (thing.attributes.get("__doc__") or getattr(thing.found, "doc", None)):
            self.rewritten.append(thing)
        thing.attributes["__doc__"] = doc
        if isinstance(thing, Named):
            self.changed[thing] = self.statement
            self.doubted.discard(thing)

    def doubt(self, thing: Thing) -> None:
        """Records that a docstring may have been changed in a way that was not followed."""
        if isinstance(thing, Named):
            self.doubted.add(thing)
        else:
            known = self.doc(thing)
            thing.attributes["__doc__"] = concatenate([known if isinstance(known, str) else "", HOLE])

    def poison(self, value: Any) -> None:
        """Records that a list or dict may have been changed in a way that was not followed."""
        if isinstance(value, list | dict):
            self._poisoned[id(value)] = value

    def trusted(self, value: Any) -> Any:
        """The value, if it can still be trusted."""
        return OPAQUE if id(value) in self._poisoned else value

    def _doubtful(self, thing: Thing, doc: Any) -> Any:
        if thing not in self.doubted:
            return doc
        return concatenate([doc if isinstance(doc, str) else "", HOLE])

    def _written_doc(self, symbol: Symbol) -> Any:
        source = self.source(symbol.position.file)
        node = source and (source.tree if symbol.kind == "module" else self.definition(symbol))
        if source and node:
            return literal_docstring(source, node)
        doc = symbol.doc
        return Str(doc.value, lambda: doc) if doc and symbol.kind != "attribute" else OPAQUE

    def parse(self, file: str) -> Source | None:
        """A Python file, unless it cannot be read. ``source`` is the same, and parses each file only once."""
        try:
            text = self._files.read_python(file)  # Even a stub, whose docstrings the result may depend on.
            return Source(text) if file.endswith(".py") else None
        except Unreadable:
            return None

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


def literal(source: Source, node: ast.Constant, value: str) -> Str:
    """The value of a string literal."""
    if not value.isascii():  # A lone surrogate is legal in a literal, but cannot be written to a file.
        value = "".join("\ufffd" if "\ud800" <= character <= "\udfff" else character for character in value)
    return Str(value, lambda: source.string(node) or Text.derived(value, source.position(node)))


def literal_docstring(source: Source, node: Definition | ast.Module) -> Str | None:
    """The docstring that is written at the start of a body."""
    first = node.body[0].value if node.body and isinstance(node.body[0], ast.Expr) else None
    value = literal_string(first)
    return literal(source, first, value) if value is not None and isinstance(first, ast.Constant) else None
