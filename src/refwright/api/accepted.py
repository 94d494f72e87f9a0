"""The strings that a parameter accepts, going by the checks that its value meets in the project's code.

The answer may lack a value, but should not hold one that is refused: where checks disagree, only
what passes all of them counts.
"""

import ast
import re
from functools import lru_cache, partial

from refwright.api.constructors import constructor
from refwright.api.lookup import Api
from refwright.extract.python.bodies import Bodies
from refwright.extract.python.options import Handed, Uses, find_uses, table_strings
from refwright.extract.python.syntax import dotted, literal_value
from refwright.model.symbols import Parameter, Symbol
from refwright.source.lazy_regex import lazy_regex
from refwright.source.recording import Memo

_MAX_CALLS = 4
"""How many calls deep a value is followed."""
_MAX_VISITS = 200
_MOST_VALUES = 40
"""A larger table is a registry, which no parameter's description would list."""
_TRUTH_WORDS = {"true", "t", "yes", "y", "on", "1", "false", "f", "no", "n", "off", "0"}
_STRING_TYPE = lazy_regex(r"\b(str|AnyStr|Literal)\b")
_CONTAINER = lazy_regex(r"\b(?!Optional|Union|Literal|Annotated)\w+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]")
_PLACE_TYPE = lazy_regex(r"Path|\bdevice\b")
"""Beside one of these, a string names a file or a device, and is no option."""
_USED_AS_STRING = lazy_regex(
    r"""(?:\.\w+\(\))? (?:[=!]= ["']|not in [(\[{A-Z_s]|in [(\[{A-Z_])|\.(?:lower|upper)\(|(?<=[a-z]{3})\]"""
    r"""|(?: \(| ?: ).*(?:\bstr|["'`]\w)"""
)
_MAY_BE_CHECKED = lazy_regex(r"self\.(?=([\w.]+?)(?:\.(?:lower|upper)\(|[,)\]:\n]| [=!]=| (?:not )?in ))")


class Accepted:
    """Follows values through assignments to ``self``, changes of case, and calls."""

    def __init__(self, api: Api, bodies: Bodies, memo: Memo) -> None:
        self._api = api
        self._bodies = bodies
        self._visits = 0
        self._memo = memo
        self._seen: list[Uses] = []

    def refused(self, symbol: Symbol, name: str) -> set[str]:
        """The strings for which a function or constructor itself only raises, or warns of deprecation."""
        function = constructor(self._api, symbol).method if symbol.kind == "class" else symbol
        uses = self._uses_in(function, name, self._class_of(function)) if function else None
        return uses.refused if uses else set()

    def aliases(self, symbol: Symbol, name: str) -> list[set[str]]:
        """The sets of strings that mean the same for a parameter, as no check that it meets tells them apart."""
        function = constructor(self._api, symbol).method if symbol.kind == "class" else symbol
        self._visits, self._seen = 0, []
        if function:
            self._in_function(function, name, symbol if symbol.kind == "class" else self._class_of(symbol), 0)
        branches = [set(strings) for uses in self._seen for strings in uses.told_apart]
        alike = (set(strings) for uses in self._seen for strings in uses.alike if len(strings) > 1)
        return [strings for strings in alike if all(strings <= other or not strings & other for other in branches)]

    def of_callable(self, symbol: Symbol) -> dict[str, list[str]]:
        """The strings for each parameter of a function or class that has a closed set of them."""
        # An inherited method may be shown under hundreds of classes.
        return self._memo.get(("accepted", symbol.id, symbol.kind), lambda: self._of_callable(symbol))

    def _of_callable(self, symbol: Symbol) -> dict[str, list[str]]:
        is_class = symbol.kind == "class"
        signatures, function = constructor(self._api, symbol) if is_class else ((), symbol)
        signature = function.signature if function else next(iter(signatures), None)
        cls = symbol if is_class else self._class_of(symbol)
        found = {}
        for parameter in signature.parameters if signature else ():
            if not self._may_be_string(parameter, symbol, function) or self._is_validated(parameter, symbol):
                continue
            self._visits = 0
            try:
                if function:
                    strings = self._in_function(function, parameter.name, cls, 0)
                else:
                    strings = self._in_attribute(symbol, parameter.name, symbol, 0)
            except RecursionError:
                continue
            default = _string(parameter.default)
            # If the checks would refuse the default, then some accepted values were missed.
            is_whole = not default or not strings or default.lower() in map(str.lower, strings)
            if strings is not None and len(strings) <= _MOST_VALUES and is_whole and not _spell_a_truth(strings):
                found[parameter.name] = strings
        return found

    def _in_function(self, function: Symbol, name: str, cls: Symbol | None, depth: int) -> list[str] | None:
        self._visits += 1
        uses = self._uses_in(function, name, cls) if depth <= _MAX_CALLS and self._visits <= _MAX_VISITS else None
        if uses is None:
            return None
        self._seen.append(uses)
        checks = list(uses.always)
        if not uses.always:
            if uses.sometimes:
                checks.append([string for strings in uses.sometimes for string in strings])
            further = [self._in_call(handed, function, cls, depth + 1) for handed in uses.handed]
            if cls and not name.startswith("self."):
                further += [self._in_attribute(cls, attribute, function, depth + 1) for attribute in uses.stored]
            checks += [strings for strings in further if strings is not None]
        if not checks:
            return None
        candidates = dict.fromkeys([*_common(checks), *uses.early])
        return [string for string in candidates if string and string not in uses.refused]

    def _uses_in(self, function: Symbol, name: str, cls: Symbol | None) -> Uses | None:
        def find() -> Uses | None:
            node, lines = self._bodies.function(function), self._bodies.lines(function)
            tables = partial(self._table, scope=function, cls=cls, depth=0)
            return find_uses(node, lines, name, tables) if node else None

        return self._memo.get(("uses", function.id, name, cls.id if cls else ""), find)

    def _may_be_string(self, parameter: Parameter, symbol: Symbol, function: Symbol | None) -> bool:
        """A quick filter, because following every parameter would take longer than all the rest of a build."""
        if parameter.kind in ("variadic", "keywords") or _string(parameter.default) is not None:
            return parameter.default is not None
        if parameter.annotation or parameter.default not in (None, "None"):
            outer = _CONTAINER.sub("", parameter.annotation or "")
            return bool(_STRING_TYPE.search(outer)) and not _PLACE_TYPE.search(outer)
        # With nothing else to go by: a docstring's type or quotes, or a comparison with strings.
        text = self._bodies.text(symbol) + (self._bodies.text(function) if function and function is not symbol else "")
        starts = (found.end() for found in re.finditer(parameter.name, text) if not text[found.start() - 1].isalnum())
        return f"match {parameter.name}:" in text or any(_USED_AS_STRING.match(text, start) for start in starts)

    def _in_attribute(self, cls: Symbol, attribute: str, setter: Symbol, depth: int) -> list[str] | None:
        name = f"self.{attribute}"
        methods = [
            member.symbol for member in self._api.members(cls).values() if member.symbol.kind in ("method", "property")
        ]
        found = [
            self._in_function(method, name, cls, depth)
            for method in methods
            if method.id != setter.id and attribute in _checked_attributes(self._bodies.text(method))
        ]
        checks = [strings for strings in found if strings is not None]
        return _common(checks) if checks else None

    def _in_call(self, handed: Handed, caller: Symbol, cls: Symbol | None, depth: int) -> list[str] | None:
        callee, cls, skipped = self._callee(handed.callee, caller, cls)
        if callee and callee.kind == "class":
            if self._api.is_enum(callee):
                values = [_string(member.value) for member in self._api.enum_members(callee)]
                return [value for value in values if value] or None
            cls, callee = callee, constructor(self._api, callee).method
        if not callee or not callee.signature:
            return None
        parameters = callee.signature.parameters
        names = [parameter.name for parameter in parameters if parameter.kind.startswith("positional")]
        if isinstance(handed.argument, int):
            name = names[handed.argument - skipped] if 0 <= handed.argument - skipped < len(names) else ""
        else:
            name = handed.argument if any(parameter.name == handed.argument for parameter in parameters) else ""
        return self._in_function(callee, name, cls, depth) if name else None

    def _callee(self, node: ast.expr, caller: Symbol, cls: Symbol | None) -> tuple[Symbol | None, Symbol | None, int]:
        """What is called, the class of its ``self``, and how many of the call's arguments are that ``self``."""
        api, owner = self._api, self._class_of(caller)
        match node:
            case ast.Attribute(ast.Call(ast.Name("super")), name) if cls and owner:
                order = api.mro(cls)
                after = next((at + 1 for at, base in enumerate(order) if base is owner), len(order))
                for base in order[after:]:
                    if not isinstance(base, Symbol) or name in base.members:
                        return base.members[name] if isinstance(base, Symbol) else None, cls, 0
            case ast.Attribute(ast.Name("self" | "cls"), name) if cls:
                member = api.members(cls).get(name)
                return member.symbol if member else None, cls, 0
            case _ if isinstance(found := api.resolve(dotted(node) or "?", caller), Symbol):
                is_unbound = found.kind == "method" and not {"staticmethod", "classmethod"} & set(found.traits)
                return (found, cls, 1) if is_unbound else (found, self._class_of(found), 0)
        return None, None, 0

    def _table(self, name: str, scope: Symbol, cls: Symbol | None, depth: int) -> list[str] | None:
        first, *rest = name.split(".")
        is_member = first in ("self", "cls") and cls is not None
        found = self._api.descend(cls, rest) if is_member else self._api.resolve(name, scope)
        if not isinstance(found, Symbol) or found.kind != "attribute" or depth > _MAX_CALLS:
            return None
        statement = self._bodies.statement(found)
        value = statement.value if isinstance(statement, (ast.Assign, ast.AnnAssign)) else None
        # A table that is filled later, as a registry is, has more than its literal shows.
        module = self._bodies.text(self._api.modules[found.module].symbol)
        changed_later = rf"\b{found.name}(\[[^\n]*\] *=[^=]|\.(add|append|extend|update|setdefault)\(| *[+|]=)"
        if value is None or re.search(changed_later, module):
            return None
        return table_strings(value, lambda inner: self._table(inner, found, cls, depth + 1))

    def _class_of(self, symbol: Symbol) -> Symbol | None:
        parent = self._api.parent(symbol)
        return parent if parent and parent.kind == "class" else None

    def _is_validated(self, parameter: Parameter, symbol: Symbol) -> bool:
        """Whether a table in a decorator, a class or its bases may allow fewer values than the checks do."""
        tables = [argument for call in symbol.decorators for argument in (*call.arguments, *call.keywords.values())]
        for cls in self._api.mro(symbol) if symbol.kind == "class" else ():
            if isinstance(cls, Symbol):
                tables += [member.value or "" for name, member in cls.members.items() if "constraint" in name]
        return any(table == "..." or re.search(rf"""["']{parameter.name}["']:""", table) for table in tables)


@lru_cache(maxsize=256)
def _checked_attributes(code: str) -> set[str]:
    """The attributes of ``self`` that some code may compare or pass on."""
    return set(_MAY_BE_CHECKED.findall(code))


def _string(code: str | None) -> str | None:
    return value if code and code[0] in "'\"" and isinstance(value := literal_value(code), str) else None


def _spell_a_truth(strings: list[str]) -> bool:
    """Whether they are only the ways to write true and false, as a helper such as ``strtobool`` takes them."""
    words = set(map(str.lower, strings))
    return {"true", "false", "yes", "no"} <= words <= _TRUTH_WORDS


def _common(checks: list[list[str]]) -> list[str]:
    return [string for string in checks[0] if all(string in other for other in checks[1:])]
