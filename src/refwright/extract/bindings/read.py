"""Turns the ``def`` and ``class_`` calls of an extension module into symbols."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.extract.bindings.signatures import (
    bound_class,
    cpp_name,
    property_type,
    python_value,
    read_signature,
    wrapped,
)
from refwright.extract.bindings.special_methods import special_methods
from refwright.extract.registrations.names import Names
from refwright.extract.registrations.pieces import groups
from refwright.extract.registrations.run import Dialect, Evaluation
from refwright.extract.registrations.values import HOLE, Builder, Call, Unknown, Value, description
from refwright.model.operators import Native, NativeOptions
from refwright.model.symbols import Binding, Kind, Module, Symbol, Trait
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_CLASSES: tuple[str, ...] = ("class_", "classh", "enum_", "native_enum", "exception", "bind_vector", "bind_map")
_CLASSES += ("register_exception", "register_local_exception")
_CONSTRUCTORS = ("init", "init_alias", "init_implicit", "new_")
_CONVERSIONS = {"int_": int, "float_": float, "bool_": bool, "str": Text, "cast": object}
"""The calls that only make a Python object of a constant, and the kind of constant that each leaves as it is."""
_PROPERTY = lazy_regex(r"def_(?:(property_readonly|readonly|prop_ro|ro)|property|readwrite|prop_rw|rw)(?:_static)?")


def read_bindings(files: Files, options: NativeOptions) -> Native:
    """The extension modules that the files of ``options.bindings`` make."""
    dialect = _Bindings()
    evaluation = Evaluation(files, options, [dialect])
    dialect.names = evaluation.names
    evaluation.run(options.bindings)
    modules = (module for builder in dialect.builders if isinstance(builder, _Scope) for module in builder.modules())
    return Native((), tuple(modules), tuple(evaluation.sources.diagnostics))


class _Bindings(Dialect):
    macros = re.compile("PYBIND11_MODULE|NB_MODULE")
    names: Names
    """Set once the evaluation exists."""

    def __init__(self) -> None:
        super().__init__()
        self.classes: dict[str, str] = {}
        """The Python name of each bound class, by its C++ one."""

    def call(self, call: Call) -> Value:
        if self.macros.fullmatch(call.name):
            self.builders.append(module := _Scope(Symbol(call.written(0), "", "module", call.position), self))
            call.run_body(1, module)
            return Unknown()
        if call.name in _CLASSES and isinstance(parent := call.value(0), _Scope):
            return parent.open_class(call)
        if call.name == "setattr" and isinstance(owner := call.value(0), _Scope):
            owner.set_attribute(call.text(1).value, call, 2)
            return Unknown()
        if call.name in _CONVERSIONS and len(call.arguments) == 1 and not call.types:
            value = call.value(0)
            is_kept = isinstance(value, (Text, int, float)) and isinstance(value, _CONVERSIONS[call.name])
            return value if is_kept else Unknown()
        return call.value(0) if call.name in ("doc", "PyDoc_STR") else None


class _Scope(Builder):
    """A module or class that is being filled."""

    def __init__(self, symbol: Symbol, known: _Bindings, parent: "_Scope | None" = None) -> None:
        self.symbol = symbol
        self.members: dict[str, Symbol | _Scope] = {}
        self._known = known
        self._parent = parent

    def method(self, call: Call) -> Value:
        if call.name == "def_submodule":
            name = call.text(0).value
            symbol = _described(Symbol(f"{self.symbol.module}.{name}", "", "module", call.position), call, 1)
            found = self.members.setdefault(name, _Scope(symbol, self._known)) if name.isidentifier() else None
            return found if isinstance(found, _Scope) else Unknown()
        if call.name in ("doc", "attr"):
            return _Attribute(self, call.text(0).value if call.name == "attr" else "__doc__")
        if call.name in ("def", "def_static"):
            self._function(call)
        elif kind := _PROPERTY.fullmatch(call.name):
            symbol = self.new(call.text(0).value, "property", call, None if kind[1] else "writable")
            annotation = property_type(call, self._known.classes, self._known.names)
            self.add(_described(replace(symbol, annotation=annotation), call, 2))
        elif call.name == "add_object":
            self.set_attribute(call.text(0).value, call, 1)
        elif call.name == "value":
            self.add(_described(self.new(call.text(0).value, "attribute", call), call, 2))
        elif call.name == "export_values" and self._parent:
            for member in self.members.values():
                if isinstance(member, Symbol) and member.kind == "attribute":
                    self._parent.add(replace(self._parent.new(member.name, "attribute", call), doc=member.doc))
        return self

    def new(self, name: str, kind: Kind, call: Call, trait: Trait | None = None) -> Symbol:
        qualname = f"{self.symbol.qualname}.{name}".lstrip(".") if name.isidentifier() else ""
        last = call.arguments[-1][-1] if call.arguments and call.arguments[-1] else call.token
        end = max(last.position.line + last.text.count("\n"), call.position.line)
        return Symbol(self.symbol.module, qualname, kind, call.position, end_line=end, traits=(trait,) if trait else ())

    def add(self, symbol: Symbol) -> None:
        if symbol.qualname:
            self.members[symbol.name] = symbol

    def set_attribute(self, name: str, call: Call, index: int) -> None:
        """Adds an attribute, whose value is one of a call's arguments."""
        self.add(replace(self.new(name, "attribute", call), value=python_value(call.value(index), call.written(index))))

    def open_class(self, call: Call) -> Value:
        symbol = self.new(call.text(1).value, "class", call, "native")
        if not symbol.qualname:
            return Unknown()
        own, *others = call.types or [()]
        given = [call.value(index) for index in range(2, len(call.arguments))]
        bases = list(filter(None, (bound_class(base, self._known.classes) for base in others)))
        bases += [value.symbol.qualname for value in given if isinstance(value, _Scope)]
        bases += re.findall(r"PyExc_(\w+)", call.written(2))
        if call.name.endswith("exception") and not bases:
            bases.append("Exception")
        self._known.classes[cpp_name(own)] = symbol.qualname
        doc_start = 3 if call.name == "native_enum" else 2
        symbol = _described(replace(symbol, bases=tuple(bases)), call, doc_start)
        self.members[symbol.name] = scope = _Scope(symbol, self._known, self)
        return scope

    def modules(self) -> Iterator[Module]:
        """This module and its submodules. Each is marked dynamic, as code that was not followed may add names."""
        inner = [
            member for member in self.members.values() if isinstance(member, _Scope) and member.symbol.kind == "module"
        ]
        symbol = self._finished()
        yield Module(symbol, bool(inner), tuple(Binding("definition", name) for name in symbol.members), dynamic=True)
        yield from (module for submodule in inner for module in submodule.modules())

    def _finished(self) -> Symbol:
        members = {
            name: member._finished() if isinstance(member, _Scope) else member for name, member in self.members.items()
        }
        return replace(
            self.symbol, members={name: member for name, member in members.items() if member.kind != "module"}
        )

    def _function(self, call: Call) -> None:
        special = (
            special_methods(call.arguments[0], self.symbol.qualname, self._known.classes) if call.arguments else {}
        )
        for name, stated in special.items():
            self._overload(_described(replace(self.new(name, "method", call), signature=stated), call, 1))
        if special:
            return
        is_constructor = bool(call.arguments) and any(
            group[0].text in _CONSTRUCTORS for group in groups(call.arguments[0])
        )
        name, start = ("__init__", 0) if is_constructor else (call.text(0).value, 1)
        is_static, in_class = call.name == "def_static", self.symbol.kind == "class"
        symbol = self.new(name, "method" if in_class else "function", call, "staticmethod" if is_static else None)
        signature = read_signature(call, start, self._known.classes, has_self=in_class and not is_static)
        self._overload(_described(replace(symbol, signature=signature), call, start + 1))

    def _overload(self, symbol: Symbol) -> None:
        """Adds a function, or one more signature to that of its name."""
        if isinstance(known := self.members.get(symbol.name), Symbol):
            signatures = (*(known.overloads or [known.signature]), symbol.signature)
            symbol = replace(
                known,
                doc=_joined(known.doc, symbol.doc),
                doc_complete=known.doc_complete and symbol.doc_complete,
                signature=known.signature if all(signatures) else None,
                overloads=tuple(filter(None, signatures)) if all(signatures) else (),
            )
        self.add(symbol)


class _Attribute(Builder):
    """What ``m.attr("name")`` and ``m.doc()`` give, to be assigned to."""

    def __init__(self, scope: _Scope, name: str) -> None:
        self._scope = scope
        self._name = name

    def method(self, call: Call) -> Value:
        if call.name == "=" and self._name == "__doc__":
            self._scope.symbol = _described(self._scope.symbol, call, 0)
        elif call.name == "=":
            self._scope.set_attribute(self._name, call, 0)
        return Unknown()


def _described(symbol: Symbol, call: Call, start: int) -> Symbol:
    """The symbol with the first string among some arguments as its docstring."""
    values = [wrapped(call, start, "for_getter"), *map(call.value, range(start, len(call.arguments)))]
    if (text := next((value for value in values if isinstance(value, Text)), None)) is None:
        return symbol
    return replace(symbol, doc=description(text), doc_complete=HOLE not in text.value)


def _joined(first: Text | None, second: Text | None) -> Text | None:
    if not first or not second or second.value in first.value:
        return first or second
    return Text.join([first, Text.derived("\n\n", second.position(0)), second])
