"""Accessors, as in ``Series.str.lower``: descriptors that stand for a class of further methods."""

import ast
from collections.abc import Callable

from refwright.api.locating import Located
from refwright.api.lookup import Api
from refwright.api.namespaces import Found
from refwright.extract.python.bodies import Bodies
from refwright.extract.python.imports import import_bindings
from refwright.extract.python.syntax import dotted
from refwright.model.symbols import Symbol


def through_accessors(api: Api, bodies: Bodies, locate: Callable[[str], Located], name: str) -> Located:
    """What ``locate`` finds for a name. An accessor stands for its class, as it does for Sphinx."""
    located = locate(name)
    if isinstance(located.found, Symbol):
        cls = None if located.found.has_doc else _accessor_class(api, bodies, located.found)
        return located._replace(found=cls, cls=None) if cls else located
    start, _, last = name.rpartition(".")
    if located.found is None or "." not in start:
        return located
    owner = locate(start)
    if not isinstance(owner.found, Symbol) or not (cls := _accessor_class(api, bodies, owner.found)):
        return located
    return Located(owner.module, f"{owner.qualname}.{last}", api.descend(cls, [last]), cls)


def _accessor_class(api: Api, bodies: Bodies, attribute: Symbol) -> Symbol | None:
    """The class that an attribute gives when it is looked up on its owner. None if it is no accessor."""
    call = attribute.call if attribute.kind == "attribute" and "." in attribute.qualname else None
    descriptor = api.resolve(call.name, attribute) if call else None
    if not call or not isinstance(descriptor, Symbol) or descriptor.kind != "class":
        return None
    getter = api.members(descriptor).get("__get__")
    function = bodies.function(getter.symbol) if getter else None
    returned = _returned_without_instance(function) if function else ""
    if not getter or not function or not returned:
        return None
    if returned.startswith("self."):  # The class was given to the descriptor.
        found = [api.resolve(argument, attribute) for argument in (*call.arguments, *call.keywords.values())]
    else:
        found = [api.resolve(returned, getter.symbol) or _imported_inside(api, function, getter.symbol, returned)]
    classes = [each for each in found if isinstance(each, Symbol) and each.kind == "class"]
    return classes[0] if len(classes) == 1 else None


def _returned_without_instance(function: ast.AST) -> str:
    """The name in ``if instance is None: return name``."""
    for node in ast.walk(function):
        match node:
            case ast.If(ast.Compare(ast.Name(), [ast.Is()], [ast.Constant(None)]), [*_, ast.Return(value)]) if value:
                return dotted(value) or ""
    return ""


def _imported_inside(api: Api, function: ast.AST, scope: Symbol, name: str) -> Found | None:
    """What a name means that the function imports itself, to avoid a cycle."""
    first, *rest = name.split(".")
    package = api.modules[scope.module].package
    statements = (node for node in ast.walk(function) if isinstance(node, (ast.Import, ast.ImportFrom)))
    for binding in (binding for statement in statements for binding in import_bindings(statement, package)):
        if binding.name == first:
            return api.lookup(".".join(filter(None, (binding.module, binding.attribute, *rest))))
    return None
