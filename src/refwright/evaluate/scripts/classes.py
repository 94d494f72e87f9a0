"""The classes that a script defines, and their objects. Those of the package are symbols, as for docstrings."""

import ast
from dataclasses import dataclass
from typing import Any

from refwright.evaluate.values import OPAQUE, Function, Partial, StandIn
from refwright.extract.python.syntax import last_name


@dataclass(eq=False)
class ScriptClass(StandIn):
    """A class. Its attributes are the variables of its body."""

    node: ast.ClassDef
    bases: list[Any]

    def attribute(self, name: str) -> Any:
        return self.node.name if name == "__name__" else self.bound(name, None)

    def find(self, name: str) -> Any:
        """What the class or one of its bases defines under a name."""
        if name in self.attributes:
            return self.attributes[name]
        inherited = (base.find(name) for base in self.bases if isinstance(base, ScriptClass))
        return next((value for value in inherited if value is not OPAQUE), OPAQUE)

    def bound(self, name: str, instance: "ScriptObject | None") -> Any:
        """An attribute as it is seen through the class, or through one of its objects."""
        value = self.find(name)
        if not isinstance(value, Function):
            return value
        decorators = decorator_names(value)
        if "classmethod" in decorators:
            return Partial(value, (self,))
        return Partial(value, (instance,)) if instance and "staticmethod" not in decorators else value


@dataclass(eq=False)
class ScriptObject(StandIn):
    """An object of such a class."""

    cls: ScriptClass

    def attribute(self, name: str) -> Any:
        return self.attributes[name] if name in self.attributes else self.cls.bound(name, self)


def decorator_names(function: Function) -> list[str]:
    """The last part of the name of each decorator."""
    decorators = getattr(function.node, "decorator_list", ())
    return [last_name(node) for node in decorators]
