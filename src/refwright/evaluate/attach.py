"""Puts docstrings and names that were found elsewhere into the modules, creating native objects as needed."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from refwright.api.lookup import Api
from refwright.api.signatures import split_docstring
from refwright.model.symbols import Binding, Kind, Module, Signature, Symbol
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_EXPORTER = lazy_regex(r"(.*[._])?export")
_DOTTED_STRING = lazy_regex(r"""['"]([^\W\d]\w*(?:\.[^\W\d]\w*)*)['"]""")
_SOUNDS_CALLABLE = lazy_regex(r":(func|meth):|^(Args|Returns):", re.M)


class Attachment(Struct, frozen=True):
    """A docstring for a symbol, or for a native object that has no symbol yet."""

    target: str
    """A symbol's id, or else a dotted name."""
    position: Position
    doc: Text | None
    """None keeps the docstring that is written."""
    is_complete: bool = True
    kind: str = ""
    """``class``, ``function`` or ``property``, if the object is known to be one."""
    signature: Signature | None = None
    instance_of: str = ""
    """For a variable, the id of the class whose docstring its value has."""


class Computed(Struct, frozen=True):
    """The result of evaluating a project's code."""

    attachments: tuple[Attachment, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    def still_for(self, api: Api) -> tuple[Attachment, ...]:
        """The attachments, without those of the modules that a later state of the code lacks."""
        targets = ((each, *each.target.partition(":")) for each in self.attachments)
        return tuple(each for each, module, is_symbol, _ in targets if not is_symbol or module in api.modules)


def attach(api: Api, attachments: Iterable[Attachment]) -> dict[str, Module]:
    """The modules that the attachments and any export decorators change or add, by name."""
    editor = _Editor(api)
    for attachment in attachments:
        editor.attach(attachment)
    for symbol, name in _exports(api):
        editor.export(symbol, name)
    return editor.changed


def is_made_static(variable: Symbol) -> bool:
    """Whether it is written as ``name = staticmethod(function)``, so that no instance fills a parameter."""
    return variable.call is not None and variable.call.name == "staticmethod"


def _exports(api: Api) -> Iterator[tuple[Symbol, str]]:
    """The public names that decorators such as ``@api_export("math.add")`` give."""
    for module in api.modules.values():
        top = module.symbol.module.partition(".")[0]
        for symbol in module.symbol.members.values():
            calls = (decorator for decorator in symbol.decorators if _EXPORTER.fullmatch(decorator.name))
            for name in (
                name for call in calls for argument in call.arguments for name in _DOTTED_STRING.findall(argument)
            ):
                yield symbol, name if name.startswith(f"{top}.") else f"{top}.{name}"


class _Editor:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.changed: dict[str, Module] = {}

    def attach(self, attachment: Attachment) -> None:
        module, is_symbol, qualname = attachment.target.partition(":")
        if not is_symbol:
            parts = attachment.target.split(".")
            length = next((at for at in range(1, len(parts)) if self._is_class(parts[: at + 1])), len(parts) - 1)
            module, qualname = ".".join(parts[:length]), ".".join(parts[length:])
            if not self._api.is_own(module) or not attachment.doc or not all(map(str.isidentifier, parts)):
                return
        current = self._module(module, attachment.position, is_native=True)
        path = qualname.split(".") if qualname else []
        symbol = _edited(current.symbol, path, attachment.position, lambda target: _described(target, attachment))
        is_new = bool(path) and path[0] not in current.symbol.members
        added = (Binding("definition", path[0]),) if is_new else ()
        self.changed[module] = replace(current, symbol=symbol, bindings=current.bindings + added)

    def export(self, symbol: Symbol, name: str) -> None:
        module, _, last = name.rpartition(".")
        if not self._api.is_own(module) or self._api.lookup(name) is symbol or self._is_class(module.split(".")):
            return
        current = self._module(module, symbol.position, is_native=False)
        binding = Binding("import", last, symbol.module, symbol.name, explicit=True)
        exports = None if current.exports is None else (*current.exports, last)
        self.changed[module] = replace(current, bindings=(*current.bindings, binding), exports=exports)

    def _is_class(self, parts: list[str]) -> bool:
        name = ".".join(parts)
        if name in self._api.modules:
            return False
        found = self._api.lookup(name)
        # A private name in capitals, such as `_C`, is a native module.
        return found.kind == "class" if isinstance(found, Symbol) else bool(re.match(r"_*[A-Z]\w*[a-z]", parts[-1]))

    def _module(self, name: str, position: Position, *, is_native: bool) -> Module:
        if name not in self.changed and name not in self._api.modules:
            self._module(name.rpartition(".")[0], position, is_native=is_native)
            self.changed[name] = Module(Symbol(name, "", "module", position), is_package=True, dynamic=is_native)
        return self.changed.get(name) or self._api.modules[name]


def _edited(symbol: Symbol, path: list[str], position: Position, change: Callable[[Symbol], Symbol]) -> Symbol:
    if not path:
        return change(symbol)
    qualname = f"{symbol.qualname}.{path[0]}".lstrip(".")
    kind: Kind = "class" if len(path) > 1 else "attribute"
    member = symbol.members.get(path[0]) or Symbol(
        symbol.module, qualname, kind, position, position.line, traits=("native",)
    )
    if len(path) > 1 and member.kind == "attribute":
        member = replace(member, kind="class", traits=("native",), value=None)
    return replace(symbol, members={**symbol.members, path[0]: _edited(member, path[1:], position, change)})


def _described(symbol: Symbol, attachment: Attachment) -> Symbol:
    if attachment.instance_of:
        return replace(symbol, instance_of=attachment.instance_of)
    symbol = replace(symbol, doc=attachment.doc or symbol.doc, doc_complete=attachment.is_complete)
    if symbol.kind != "attribute" or not (attachment.kind or "native" in symbol.traits):
        return symbol
    written = split_docstring(symbol)[0]
    in_class = "." in symbol.qualname
    kind: Kind = "method" if in_class else "function"
    if attachment.kind == "class" or (not attachment.kind and not in_class and symbol.name[0].isupper()):
        kind = "class"
    elif in_class and attachment.kind != "function":
        is_callable = not attachment.kind and (
            written or _SOUNDS_CALLABLE.search(symbol.doc.value if symbol.doc else "")
        )
        kind = "method" if is_callable else "property"
    signature = next(iter(written), attachment.signature) if kind in ("function", "method") else None
    overloads = written if len(written) > 1 and signature else ()
    traits = (*symbol.traits, "staticmethod") if is_made_static(symbol) else symbol.traits
    return replace(symbol, kind=kind, signature=signature, overloads=overloads, traits=traits, value=None, call=None)
