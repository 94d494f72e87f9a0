"""A script's expressions, where they differ from a docstring's: paths, sets, stand-ins and partly known lists."""

import ast
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from refwright.api.namespaces import Unknown
from refwright.evaluate.calls import TRANSPARENT, Calls
from refwright.evaluate.data import items_of, known, set_of
from refwright.evaluate.scripts.classes import ScriptClass, ScriptObject, decorator_names
from refwright.evaluate.scripts.disk import Disk, path_text
from refwright.evaluate.scripts.library import ScriptStandard, is_comparable, version_attribute, version_order
from refwright.evaluate.scripts.losses import Losses
from refwright.evaluate.scripts.modules import ScriptWorld
from refwright.evaluate.scripts.partly_known import Rest, is_incomplete
from refwright.evaluate.strings import HOLE, is_plain
from refwright.evaluate.values import OPAQUE, Abort, Function, Named, Partial, Scope, SetValue, StandIn, outside_name
from refwright.extract.python.syntax import Source
from refwright.model.symbols import Symbol
from refwright.source.causes import Cause
from refwright.source.text import Position

_MAKERS_OF_CONTENT = "sphinx.ext."
"""Code that replaces a function or a class of these changes what pages say. Other patches mostly change their looks."""


class Operations(Calls):
    """The layer of a script's evaluator that handles expressions and assignments."""

    world: ScriptWorld
    standard: ScriptStandard

    def __init__(self, world: ScriptWorld, disk: Disk, losses: Losses) -> None:
        super().__init__(world)
        self.standard = ScriptStandard(self, world, disk)
        self.disk, self.losses = disk, losses
        self.written_at: dict[tuple[int, str], Position] = {}
        """The statement that last set each top-level variable, by the id of its table and its name."""
        self.declared: dict[Scope, dict[str, Scope]] = {}
        """For a call, where its ``global`` and ``nonlocal`` names live."""

    def rest(self) -> Rest:
        """Stands for what the current statement leaves unknown."""
        return Rest(self.losses.place)

    def source(self, scope: Scope) -> Source:
        source = self.world.source(scope.module)
        if source is None:
            raise Abort
        return source

    def package(self, scope: Scope) -> str:
        module = self.world.modules.get(scope.module)
        if module is None:
            return ""
        return module.name if module.folder else module.name.rpartition(".")[0]

    def edits_docs(self, callee: Any) -> bool:
        return False

    def abandon(self, function: Function, scope: Scope) -> None:
        """Each statement of a script that cannot be followed has already marked what it changes."""

    def compute(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Constant(bytes() as data) if data.isascii():
                return data.decode()
            case ast.SetComp(item, loops):
                return set_of(self._comprehension(item, loops, scope))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return self._comprehension(item, loops, scope)
        return super().compute(node, scope)

    def variable(self, name: str, scope: Scope) -> Any:
        current: Scope | None = scope
        while current and name not in current.variables:
            current = current.parent
        if current is None:
            return self.world.global_value(scope.module, name)
        if current.parent is None and name in self.world.volatile.get(current.module, ()):
            return OPAQUE
        return current.variables[name]

    def attribute(self, value: Any, name: str, default: Any = OPAQUE) -> Any:
        name = str(name)
        if isinstance(value, StandIn):
            result = self.world.trusted(value.attribute(name))
            is_bound = isinstance(value, ScriptObject) and isinstance(result, Partial)
            if is_bound and isinstance(result.callee, Function) and "property" in decorator_names(result.callee):
                return self.call(result, [], {})
            return result
        if (part := version_attribute(value, name)) is not None:
            return part
        if isinstance(value, (str, PurePosixPath)) and (method := self.standard.method(value, name)) is not OPAQUE:
            return method
        if isinstance(value, str) and HOLE in value:
            return OPAQUE
        if isinstance(value, Named) and isinstance(value.found, Symbol):
            # A decorator may have set any attribute.
            if any(decorator.name.rpartition(".")[2] not in TRANSPARENT for decorator in value.found.decorators):
                default = OPAQUE
            is_class = value.found.kind == "class" and not name.startswith("__")
            if is_class and name not in value.attributes and not self.world.api.descend(value.found, [name]):
                return default
        return super().attribute(value, name, default)

    def set_attribute(self, value: Any, name: str, new: Any) -> None:
        if isinstance(value, StandIn):
            value.set_attribute(name, new)
        elif isinstance(value, Named) and value.found == Unknown("sys") and name == "path":
            self.world.search_path[:] = new if isinstance(new, list) else self.world.search_path
        elif not isinstance(value, Named):
            super().set_attribute(value, name, new)
        elif outside_name(value).startswith(_MAKERS_OF_CONTENT) and isinstance(new, (Function, ScriptClass)):
            replaced = f"{outside_name(value)}.{name}"
            self.losses.add(Cause.UNFOLLOWED_HOOK, replaced, f"the change to '{replaced}' is not honoured")

    def item(self, container: Any, key: Any) -> Any:
        if isinstance(container, StandIn):
            return container.item(key)
        if isinstance(container, dict) and is_incomplete(container):
            return container.get(known(key), OPAQUE)
        if is_incomplete(container) and key != slice(None):
            certain = next(index for index, item in enumerate(container) if isinstance(item, Rest))
            return container[key] if isinstance(key, int) and 0 <= key < certain else OPAQUE
        return super().item(container, key)

    def binary(self, kind: ast.operator, left: Any, right: Any) -> Any:
        if isinstance(left, PurePosixPath) or isinstance(right, PurePosixPath):
            if isinstance(kind, ast.Div):
                return self.standard.functions["pathlib.Path"](left, right)
            if isinstance(kind, ast.Add):  # Sphinx's own paths can be added to strings.
                return super().binary(kind, path_text(left), path_text(right))
        if isinstance(left, SetValue):
            return super().binary(kind, left, right)
        if isinstance(kind, (ast.Add, ast.BitOr)):
            left, right = self.or_rest(left, like=right), self.or_rest(right, like=left)
        if isinstance(left, list) and isinstance(right, (tuple, dict)):
            right = list(right)  # Python allows this only for `+=`.
        return super().binary(kind, left, right)

    def or_rest(self, value: Any, *, like: Any) -> Any:
        """The value, or if it is unknown, a container of unknown items that is of the same type as ``like``."""
        if not is_unknown(value):
            return value
        if isinstance(like, dict):
            return {self.rest(): OPAQUE}
        return type(like)([self.rest()]) if isinstance(like, (list, tuple)) else value

    def compare(self, kind: ast.cmpop, left: Any, right: Any) -> Any:
        if isinstance(kind, (ast.In, ast.NotIn)):
            is_in = self._contains(right, left)
            return is_in if is_in is OPAQUE else is_in == isinstance(kind, ast.In)
        if isinstance(kind, (ast.Is, ast.IsNot)) and any(map(_may_be_anything, (left, right))) and left is not right:
            is_type_test = isinstance(left, Named) and isinstance(right, Named)
            return super().compare(kind, left, right) if is_type_test else OPAQUE
        if not isinstance(kind, (ast.Is, ast.IsNot)):
            if (order := version_order(left, right)) is not None:
                return super().compare(kind, order, 0)
            if not (is_comparable(left) and is_comparable(right)):
                return OPAQUE
        return super().compare(kind, left, right)

    def sequence(self, items: Sequence[ast.expr], scope: Scope) -> list[Any]:
        values: list[Any] = []
        for item in items:
            if isinstance(item, ast.Starred):
                values += items_of(self.or_rest(self.value(item.value, scope), like=values))
            else:
                values.append(self.value(item, scope))
        self.spend(len(values) // 20)
        return values

    def mapping(
        self, pairs: list[tuple[Any, bool, ast.expr]], scope: Scope, is_lenient: bool = False
    ) -> dict[Any, Any]:
        values: dict[Any, Any] = {}
        for key, is_spread, node in pairs:
            value = self.value(node, scope)
            if is_spread and isinstance(value, dict):
                values.update(value)
            elif not is_spread and _is_known_key(key):
                values[key] = value
            elif not is_lenient:
                values[self.rest()] = OPAQUE
        return values

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value, scope)
            case ast.Attribute(inner, name):
                self.set_attribute(self.value(inner, scope), name, value)
            case ast.Subscript(inner, key):
                self._set_item(self.value(inner, scope), self.value(key, scope), value)
            case _:
                super().assign(target, OPAQUE if is_incomplete(value) else value, scope)

    def bind(self, name: str, value: Any, scope: Scope) -> None:
        """Sets a variable."""
        scope = self.declared.get(scope, {}).get(name, scope)
        scope.variables[name] = value
        if scope.parent is None:
            self.written_at[id(scope.variables), name] = self.losses.place

    def _set_item(self, container: Any, key: Any, value: Any) -> None:
        if isinstance(container, StandIn):
            container.set_item(key, value)
        elif (isinstance(container, dict) and _is_known_key(key)) or (
            isinstance(container, list) and isinstance(key, int) and not is_incomplete(container)
        ):
            container[key] = value
        elif isinstance(container, list) and isinstance(key, slice) and is_plain((key.start, key.stop, key.step)):
            container[key] = items_of(self.or_rest(value, like=container))
        else:
            self.world.poison(container)

    def _contains(self, container: Any, item: Any) -> Any:
        if isinstance(container, StandIn):
            return container.contains(item)
        if isinstance(container, str) and isinstance(item, str) and HOLE not in item and item in container:
            return True
        if isinstance(container, (list, tuple, dict)) and _is_known_key(item):
            self.spend(len(container) // 50)
            if item in container:
                return True
        return super().compare(ast.In(), item, container)

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension], scope: Scope) -> list[Any]:
        """An item that may or may not be there is left out, and the list is then incomplete."""
        inner = Scope(scope.module, scope)
        values: list[Any] = []
        for element in items_of(self.or_rest(self.value(loops[0].iter, scope), like=values)):
            self.spend(1)
            self.assign(loops[0].target, element, inner)
            is_wanted = None if stands_for_rest(element) else self._all_hold(loops[0].ifs, inner)
            if is_wanted is None:
                values.append(self.rest())
            elif is_wanted:
                values += self._comprehension(item, loops[1:], inner) if loops[1:] else [self.value(item, inner)]
        return values

    def _all_hold(self, tests: list[ast.expr], scope: Scope) -> bool | None:
        for test in tests:
            if not (holds := self.holds(test, scope)):
                return holds
        return True


def is_unknown(value: Any) -> bool:
    """Whether nothing is known of a value, but perhaps its name in another library."""
    return value is OPAQUE or (isinstance(value, Named) and isinstance(value.found, Unknown))


def stands_for_rest(item: Any) -> bool:
    """Whether an item of a loop stands for any number of unknown ones, alone or as ``enumerate`` pairs it."""
    return isinstance(item, Rest) or (isinstance(item, tuple) and is_incomplete(item))


def _may_be_anything(value: Any) -> bool:
    """An imported top-level module is certainly not None. An attribute of one may be."""
    return (isinstance(value, Named) and isinstance(value.found, Unknown) and "." in value.found.name) or value == HOLE


def _is_known_key(key: Any) -> bool:
    return is_plain(key) and not (isinstance(key, str) and HOLE in key)
