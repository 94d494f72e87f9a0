"""Joins the declarations of a project's headers, and looks names up as C++ does."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from msgspec.structs import replace

from refwright.api.cpp.names import bare, enclosing
from refwright.api.cpp.overloads import choose_overload, parameters_of
from refwright.model.cpp import CLASS_KINDS, SCOPE_KINDS, CommentOptions, CppParameter, CppSymbol, Headers, Remark
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

HIDDEN: tuple[str, ...] = ("detail", "details", "impl", "internal", "*_detail", "*_details", "*_internal")
HIDDEN += ("detail_*", "detail[0-9]", "internal_*", "*_internal_*")
_ACCESS = lazy_regex(r"^(?:(?:public|protected|private|virtual|typename)\s+)+")
_OVERRIDES = lazy_regex(r"\b(override|final)\b")
_SEPARATOR = lazy_regex(r"::(?!.*\boperator\b.*::)")
_MAX_HOPS = 8


class CppApi:
    """All the symbols of the headers.

    Args:
        headers: What was read.
        hidden: Patterns for the names that are not public. Each is tried on the whole name and on its last part.
    """

    def __init__(self, headers: Headers | None = None, hidden: Sequence[str] = HIDDEN) -> None:
        self.headers = headers = headers or Headers()
        self.hidden = hidden
        self.symbols: dict[str, CppSymbol] = {}
        """By id, in the order of the source."""
        self.by_name: dict[str, list[CppSymbol]] = {}
        self._members: dict[str, list[CppSymbol]] = {}
        self._last_names: set[str] = set()
        self._usings: dict[tuple[str, str], list[str]] = {}
        self._found: dict[tuple[str, str], str | None] = {}
        self._bases: dict[str, list[CppSymbol | None]] = {}
        self._is_public: dict[str, bool] = {}
        for scope, local, target in headers.usings:
            self._usings.setdefault((scope, local), []).append(target)
        for symbol in headers.symbols:
            if not symbol.is_declaration and not symbol.is_in_source:
                self._merge(symbol.id, symbol)
        self._index()
        named = {remark.target.rpartition("::")[2] for remark in headers.remarks}
        for symbol in headers.symbols:
            if symbol.is_in_source:
                self._merge_source(symbol)
            elif symbol.is_declaration and symbol.kind in CLASS_KINDS and symbol.local in named:
                self.symbols.setdefault(symbol.id, symbol)  # An opaque type, which a `\struct` describes.
                self._merge_declaration(symbol)
            elif symbol.is_declaration:
                self._merge_declaration(symbol)
        for remark in headers.remarks:
            self._merge_remark(remark)
        self._index()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """What could not be read, unless it is in a scope that is hidden anyway."""
        return [
            replace(diagnostic, subject="")
            for diagnostic in self.headers.diagnostics
            if self._is_open(diagnostic.subject)
        ]

    def key_of(self, symbol: CppSymbol) -> str | None:
        """Where a symbol is in :attr:`symbols`. Its id is not enough: constrained templates may share one."""
        return self._keys.get(id(symbol))

    @cached_property
    def _keys(self) -> dict[int, str]:
        return {id(symbol): key for key, symbol in self.symbols.items()}

    def file_comments(self, name: str) -> list[Text]:
        """What the headers whose path ends in a name say of themselves."""
        return [text for text in self.headers.file_comments if f"/{text.position(0).file}".endswith(f"/{name}")]

    @property
    def options(self) -> CommentOptions:
        """What the Doxyfile says of comments and pages."""
        return self.headers.options

    def is_guide(self, name: str) -> bool:
        """Whether a file is Markdown that the Doxyfile gives to Doxygen."""
        return name in self.headers.guides

    def inherits_constructors(self, cls: CppSymbol, base: CppSymbol) -> bool:
        """Whether a class has ``using Base::Base``."""
        return (cls.name, base.local.partition("<")[0]) in self._usings

    def has_file(self, name: str) -> bool:
        """Whether a file whose path ends in a name was read."""
        return any(f"/{file}".endswith(f"/{name}") for file in self.headers.files)

    def specialisation(self, written: str, scope: str) -> list[CppSymbol]:
        """The class that a name with template arguments means, however it is spaced."""
        qualifier, _, last = bare(written).rpartition("::")
        owners = [symbol.name for symbol in self.lookup(qualifier, scope)] if qualifier else [*enclosing(scope), ""]
        spelt = written[written.rfind(last, 0, written.find("<") + 1) :].replace(" ", "")
        members = (member for owner in owners if written.endswith(">") for member in self.members(owner))
        return [member for member in members if member.local.replace(" ", "") == spelt][:1]

    def member_group_text(self, scope: str, title: str) -> Text | None:
        """The comment that opens a member group."""
        return next(
            (group.doc for group in self.headers.member_groups if (group.scope, group.title) == (scope, title)), None
        )

    def members(self, scope: str) -> list[CppSymbol]:
        """What is declared directly in a scope. Macros and groups are in none."""
        return self._members.get(scope, [])

    def in_group(self, name: str) -> list[CppSymbol]:
        """The public members of a group."""
        return self._in_groups.get(name, [])

    @cached_property
    def _in_groups(self) -> dict[str, list[CppSymbol]]:
        found: dict[str, list[CppSymbol]] = {}
        for symbol in self.public:
            for name in symbol.groups:
                if symbol.id != f"group {name}":
                    found.setdefault(name, []).append(symbol)
        return found

    def scope_of(self, name: str) -> CppSymbol | None:
        """The namespace, class or enumeration of a name."""
        for symbol in self.by_name.get(name, ()):  # Every lookup comes here, and a generator would double the time.
            if symbol.kind in SCOPE_KINDS:
                return symbol
        return None

    def namespace_around(self, name: str) -> str:
        """The innermost namespace that a name is, or is in. Empty for the global one."""
        scopes = map(self.scope_of, enclosing(name))
        return next((scope.name for scope in scopes if scope and scope.kind == "namespace"), "")

    def is_public(self, symbol: CppSymbol) -> bool:
        """Whether a user is meant to see a symbol."""
        # A namespace is opened in many places, so marking one of them internal does not hide the others.
        is_internal = symbol.is_internal and symbol.kind != "namespace"
        if symbol.access == "private" or is_internal or symbol.is_foreign or symbol.local[0] == "(":
            return False
        if symbol.is_in_source:
            return False
        if symbol.needs_doc:
            return symbol.doc is not None and self._is_open(symbol.scope)
        return self._is_open(symbol.name if symbol.kind in SCOPE_KINDS else symbol.scope)

    @cached_property
    def public(self) -> list[CppSymbol]:
        """The public symbols, without the namespaces that hold none."""
        found = [symbol for symbol in self.symbols.values() if self.is_public(symbol)]
        scopes = {symbol.scope for symbol in found if symbol.kind != "namespace"}
        used = {outer for scope in scopes for outer in enclosing(scope)}
        return [symbol for symbol in found if symbol.kind != "namespace" or symbol.name in used]

    def is_shown(self, symbol: CppSymbol) -> bool:
        """Whether a symbol is among :attr:`public`."""
        return symbol.name in self._used_namespaces if symbol.kind == "namespace" else self.is_public(symbol)

    def is_in_class(self, symbol: CppSymbol) -> bool:
        """Whether a symbol is a member of a class."""
        return self._is_class(symbol.scope)

    @cached_property
    def _used_namespaces(self) -> set[str]:
        return {symbol.name for symbol in self.public if symbol.kind == "namespace"}

    def lookup(self, written: str, scope: str = "") -> list[CppSymbol]:
        """What a name means in a scope: one symbol, a function's overloads, or nothing."""
        key = written, scope
        if key not in self._found:
            self._found[key] = None
            self._found[key] = self._lookup(bare(written), scope, 0)
        return self.by_name.get(self._found[key] or "", [])

    def bases(self, cls: CppSymbol) -> list[CppSymbol | None]:
        """The class for each of a class's bases. None for one that was not read, or is a template's parameter."""
        if cls.id not in self._bases:
            self._bases[cls.id] = []
            own = {parameter.name for parameter in cls.template or ()}
            names = (bare(_ACCESS.sub("", written)) for written in cls.bases)
            found = (None if name in own else self._as_scope(self._lookup(name, cls.scope, 0), 0) for name in names)
            self._bases[cls.id] = [
                base if base and base.kind in CLASS_KINDS and base is not cls else None for base in found
            ]
        return self._bases[cls.id]

    def ancestors(self, cls: CppSymbol, *, only_public: bool = False) -> list[CppSymbol]:
        """The classes that a class derives from, nearest first."""
        found = [cls]
        for derived in found:
            for written, base in zip(derived.bases, self.bases(derived), strict=False):
                if base is None or (only_public and not _is_public_base(written, derived)):
                    continue
                if not any(base is known for known in found):
                    found.append(base)
        return found[1:]

    @cached_property
    def subclasses(self) -> dict[str, list[CppSymbol]]:
        """The public classes that derive directly from each class, by its name."""
        found: dict[str, list[CppSymbol]] = {}
        for cls in (symbol for symbol in self.public if symbol.bases):
            for base in filter(None, self.bases(cls)):
                found.setdefault(base.name, []).append(cls)
        return found

    @cached_property
    def specialisations(self) -> dict[str, list[CppSymbol]]:
        """The public specialisations of each template, by its name."""
        found: dict[str, list[CppSymbol]] = {}
        for symbol in (symbol for symbol in self.public if "<" in symbol.local and symbol.kind != "group"):
            template = replace(symbol, local=symbol.local.partition("<")[0])
            found.setdefault(template.name, []).append(symbol)
        return found

    def described_by(self, symbol: CppSymbol) -> CppSymbol:
        """The symbol whose comment applies: itself, one of its member group, or the nearest that it overrides."""
        if symbol.shares_doc_of and not symbol.doc:
            return self.symbols.get(symbol.shares_doc_of, symbol)
        owner = self.scope_of(symbol.scope) if symbol.kind == "function" and not symbol.doc else None
        for base in self.ancestors(owner) if owner and owner.bases else ():
            others = self.by_name.get(f"{base.name}::{symbol.local}", [])
            signature = symbol.id.removeprefix(symbol.scope)
            candidates = [other for other in others if other.id.removeprefix(base.name) == signature]
            if not candidates and _OVERRIDES.search(symbol.suffix):
                # A base that is a template spells the same types with its own parameters, so go by their number.
                alike = [other for other in others if len(other.parameters or ()) == len(symbol.parameters or ())]
                candidates = alike if len(alike) == 1 else []
            for other in candidates:
                if other.doc and ("virtual" in other.prefix or _OVERRIDES.search(f"{other.suffix} {symbol.suffix}")):
                    return other
        return symbol

    def _is_open(self, scope: str) -> bool:
        """Whether the members of a scope can be public: neither it nor any scope around it is hidden."""
        if scope and scope not in self._is_public:
            owner = self.scope_of(scope)
            self._is_public[scope] = (
                owner is not None and not self._is_hidden(scope, owner) and self._is_open(owner.scope)
            )
        return not scope or self._is_public[scope]

    def _is_hidden(self, scope: str, owner: CppSymbol) -> bool:
        if owner.access == "private" or owner.local[0] == "(" or owner.is_foreign or scope == "std":
            return True
        if owner.kind != "namespace" and (
            owner.is_internal or owner.is_in_source or (owner.needs_doc and not owner.doc)
        ):
            return True
        if owner.kind == "namespace":
            return any(fnmatchcase(name, pattern) for pattern in self.hidden for name in (scope, owner.local))
        # The default patterns are conventions for namespaces. They must not hide a class that happens to fit.
        return any(fnmatchcase(scope, pattern) for pattern in self.hidden if pattern not in HIDDEN)

    def _lookup(self, name: str, scope: str, hops: int) -> str | None:
        first, *rest = _SEPARATOR.split(name.removeprefix("::"))
        if first not in self._last_names:  # As `int64_t` is not. Looking for it would go through every scope and base.
            return None
        for outer in [""] if name.startswith("::") else [*enclosing(scope), ""]:
            found = self._member(outer, first, hops)
            # In a class, its own name means the class and not a constructor.
            is_own_name = bool(found) and outer.rpartition("::")[2] == first
            if is_own_name and (rest or (found == f"{outer}::{first}" and self._is_class(outer))):
                found = outer
            for part in rest:
                owner = self._as_scope(found, hops)
                found = self._member(owner.name, part, hops) if owner else None
            if found:
                return found
        return None

    def _is_class(self, name: str) -> bool:
        return any(symbol.kind in CLASS_KINDS for symbol in self.by_name.get(name, ()))

    def _member(self, scope: str, local: str, hops: int) -> str | None:
        if (name := f"{scope}::{local}" if scope else local) in self.by_name:
            return name
        if hops > _MAX_HOPS:
            return None
        owner = self.scope_of(scope)
        for base in self.ancestors(owner) if owner and owner.bases else ():
            if (name := f"{base.name}::{local}") in self.by_name:
                return name
        # `using a::b` is followed further. `using namespace` is followed one step only, as those can form cycles.
        for target in self._usings.get((scope, local), ()):
            if target != local and (found := self._lookup(target, scope, hops + 1)) in self.by_name:
                return found
        for target in self._usings.get((scope, "*"), ()):
            for outer in (*enclosing(scope), ""):
                if (name := f"{outer}::{target}::{local}".removeprefix("::")) in self.by_name:
                    return name
        return None

    def _as_scope(self, name: str | None, hops: int) -> CppSymbol | None:
        """The scope that a name stands for, through aliases."""
        first = next(iter(self.by_name.get(name or "", ())), None)
        if first and first.kind == "alias" and hops < _MAX_HOPS:
            target = self._lookup(bare(_ACCESS.sub("", first.value)), first.scope, hops + 1)
            return self._as_scope(target, hops + 1) if target != name else None
        return self.scope_of(name or "")

    def _index(self) -> None:
        self.by_name, self._members, self._found, self._bases = {}, {}, {}, {}
        for symbol in self.symbols.values():
            self.by_name.setdefault(symbol.name, []).append(symbol)
            if symbol.kind not in ("macro", "group"):
                self._members.setdefault(symbol.scope, []).append(symbol)
        self._last_names = {name.rpartition("::")[2] for name in self.by_name} | {local for _, local in self._usings}
        self._last_names.update(symbol.local for symbol in self.symbols.values())

    def _merge(self, identity: str, symbol: CppSymbol) -> None:
        known = self.symbols.get(identity)
        if known and symbol.kind == "function" and not symbol.is_declaration and _differ_in_constraint(known, symbol):
            number = len([taken for taken in self.symbols if taken.startswith(identity)])
            self.symbols[f"{identity}#{number}"] = symbol
        elif known is None or (known.kind == "alias" and symbol.kind in SCOPE_KINDS):
            self.symbols[identity] = symbol
        elif known.is_internal and symbol.doc and not (symbol.is_internal or symbol.is_foreign or symbol.is_in_source):
            self.symbols[identity] = symbol  # The real declaration is hidden, and this one is written for readers.
        elif not symbol.is_foreign and (symbol.doc or symbol.parameters):
            names = tuple(parameter.name for parameter in (*(symbol.parameters or ()), *(symbol.template or ())))
            self.symbols[identity] = replace(
                _with_doc(known, symbol.doc, symbol.groups),
                other_names=known.other_names + names,
                value=known.value or symbol.value,
                access=symbol.access if symbol.access == "private" and symbol.doc else known.access,
            )

    def _merge_declaration(self, symbol: CppSymbol) -> None:
        """A member that is defined outside its class, or a class that is only named, may have a comment too."""
        if symbol.kind in SCOPE_KINDS:
            if symbol.doc or (symbol.id not in self.symbols and self._is_class(symbol.scope)):
                self._merge(symbol.id, symbol)
            if symbol.template and (known := self.symbols.get(symbol.id)):
                self.symbols[symbol.id] = _with_template_defaults(known, symbol.template)
        elif symbol.doc and (chosen := choose_overload(self._declarations_of(symbol), parameters_of(symbol))):
            self._merge(chosen.id, symbol)

    def _merge_source(self, symbol: CppSymbol) -> None:
        """A definition in a source file describes what a header declares. Else only a directive can show it."""
        declared = [
            known
            for known in self._declarations_of(symbol)
            if known.kind == symbol.kind and len(known.parameters or ()) == len(symbol.parameters or ())
        ]
        is_local = not symbol.is_declaration and "static" in symbol.prefix.split()
        if is_local or (symbol.is_internal and not symbol.doc):
            return
        if chosen := choose_overload(declared, parameters_of(symbol)):
            if symbol.doc and not symbol.is_internal:
                self._merge(chosen.id, symbol)
        elif not symbol.is_declaration:
            self.symbols.setdefault(symbol.id, symbol)

    def _declarations_of(self, definition: CppSymbol) -> list[CppSymbol]:
        parts = definition.name.split("::")
        names = (("::".join(parts[:cut]), "::".join(parts[cut:])) for cut in range(len(parts) - 1))
        candidates = (self.lookup(name, scope) for scope, name in names)
        return self.by_name.get(definition.name) or next(filter(None, candidates), [])

    def _merge_remark(self, remark: Remark) -> None:
        name, bracket, rest = remark.target.partition("(")
        found = (
            self.lookup(name, remark.scope) or [symbol for symbol in self.symbols.values() if symbol.local == name][:1]
        )
        if chosen := choose_overload(found, bracket + rest) if bracket else next(iter(found), None):
            known = self.symbols[chosen.id]
            self.symbols[chosen.id] = replace(
                _with_doc(known, remark.doc, remark.groups),
                is_internal=known.is_internal or (remark.is_internal and not known.doc),
                access=remark.access or known.access,
            )


def _is_public_base(written: str, cls: CppSymbol) -> bool:
    """Whether a base is inherited publicly. That is the default in a struct, but not in a class."""
    if written.startswith(("public", "virtual public")):
        return True
    return cls.kind != "class" and not written.startswith("pr")


def _differ_in_constraint(first: CppSymbol, second: CppSymbol) -> bool:
    """Whether two templates with the same function parameters are still separate overloads."""

    def shape(symbol: CppSymbol) -> object:
        words = re.findall(r"\w+", f"{symbol.prefix} {symbol.suffix}")
        significant = [word for word in words if word not in ("inline", "static", "friend", "extern")]
        return len(symbol.template or ()), significant

    return first.template is not None and bool(first.template or second.template) and shape(first) != shape(second)


def _with_template_defaults(symbol: CppSymbol, declared: tuple[CppParameter, ...]) -> CppSymbol:
    """Copies template defaults from a forward declaration, which is often the only place that has them."""
    if len(own := symbol.template or ()) != len(declared):
        return symbol
    names = {other.name: parameter.name for parameter, other in zip(own, declared, strict=True) if parameter.name}
    defaults = (
        re.sub(r"(?<![\w:])\w+", lambda word: names.get(word[0], word[0]), parameter.default) for parameter in declared
    )
    merged = (
        replace(parameter, default=parameter.default or default)
        for parameter, default in zip(own, defaults, strict=True)
    )
    return replace(symbol, template=tuple(merged))


def _with_doc(symbol: CppSymbol, doc: Text | None, groups: tuple[str, ...]) -> CppSymbol:
    if doc and symbol.doc and doc.value not in symbol.doc.value:
        doc = Text.join([symbol.doc, Text.derived("\n\n", doc.position(0)), doc])
    elif symbol.doc:
        doc = symbol.doc
    return replace(symbol, doc=doc, groups=symbol.groups or groups)
