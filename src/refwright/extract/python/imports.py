"""The bindings that imports make, both the statements and the tables of lazy modules."""

import ast
from collections.abc import Iterator, Mapping

from refwright.extract.python.flow import every_statement
from refwright.extract.python.syntax import dotted, last_name, literal_string
from refwright.model.symbols import Binding


def import_bindings(statement: ast.Import | ast.ImportFrom, package: str) -> Iterator[Binding]:
    """What a statement binds. ``package`` is where its relative imports start."""
    for alias in statement.names:
        explicit = alias.asname == alias.name
        if isinstance(statement, ast.ImportFrom):
            module = _absolute("." * statement.level + (statement.module or ""), package)
            yield Binding("import", alias.asname or alias.name, module, alias.name, explicit)
        elif alias.asname:
            yield Binding("import", alias.asname, alias.name, explicit=explicit)
        else:
            top = alias.name.partition(".")[0]
            yield Binding("import", top, top)


def lazy_bindings(tree: ast.Module, package: str) -> Iterator[Binding]:
    """Guesses at what a module's ``__getattr__`` or lazy loader provides.

    Tables come in many shapes, so each entry gives a binding for every way to read it. Name lookup keeps only
    the bindings that lead to something real.
    """
    tables: dict[str, list[ast.Dict]] = {}
    values: dict[str, ast.expr] = {}
    users: list[ast.AST] = []
    for statement, _ in every_statement(tree.body):
        match statement:
            case ast.Assign([ast.Name(name)], ast.Dict() as table) | ast.AnnAssign(
                ast.Name(name), _, ast.Dict() as table
            ):
                tables.setdefault(name, []).append(table)
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value) if name in tables:
                tables[name].append(ast.Dict([key], [value]))
            case ast.FunctionDef("__getattr__"):
                users.append(statement)
            case ast.Assign(_, ast.Call() as call) if _is_lazy_loader(call):
                users.append(call)
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                values[name] = value
    nodes = [node for user in users for node in ast.walk(user)]
    words = set(map(literal_string, nodes))
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            for binding in import_bindings(node, package):
                if binding.name in words:  # Any other import is for the function's own use.
                    yield Binding("lazy", binding.name, binding.module, binding.attribute)
        elif isinstance(node, (ast.Name, ast.Dict)):
            for table in [node] if isinstance(node, ast.Dict) else tables.pop(node.id, []):
                yield from _table_bindings(table, package)
        elif isinstance(node, ast.If):
            yield from _branch_bindings(node, values, package)


def doubtful_bindings(tree: ast.Module, package: str) -> set[Binding]:
    """The project's own imports under ``TYPE_CHECKING``, if ``__getattr__`` chooses a backend at run time.

    They usually tell what ``__getattr__`` gives. Here they show just one of the choices.
    """
    if not any(map(_chooses_backend, tree.body)):
        return set()
    branches = [each for each in tree.body if isinstance(each, ast.If) and last_name(each.test) == "TYPE_CHECKING"]
    imports = [each for branch in branches for each in branch.body if isinstance(each, ast.ImportFrom)]
    bindings = [binding for statement in imports for binding in import_bindings(statement, package)]
    return {binding for binding in bindings if binding.module.partition(".")[0] == package.partition(".")[0]}


def _chooses_backend(function: ast.stmt) -> bool:
    """Whether it is a ``__getattr__`` that asks ``a if setting else b``, where the setting is not the wanted name."""
    if not isinstance(function, ast.FunctionDef) or function.name != "__getattr__":
        return False
    nodes = list(ast.walk(function))
    values = {dotted(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
    for node in nodes:
        match node:
            case ast.Call(ast.Name("getattr"), [written, ast.Name(wanted), *_]):
                holder = values.get(written.id) if isinstance(written, ast.Name) else written
                if isinstance(holder, ast.IfExp) and not _mentions(holder.test, wanted):
                    return True
    return False


def _mentions(expression: ast.expr, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(expression))


def _branch_bindings(branch: ast.If, values: Mapping[str, ast.expr], package: str) -> Iterator[Binding]:
    """For ``if name in NAMES:``, where the branch imports a module and takes the name from that with ``getattr``."""
    match branch.test:
        case ast.Compare(ast.Name(), [ast.In() | ast.Eq()], [tested]):
            names = _words(values.get(dotted(tested) or "", tested))
        case _:
            return
    nodes = [node for statement in branch.body for node in ast.walk(statement)]
    if any(isinstance(node, ast.Call) and last_name(node) == "getattr" for node in nodes):
        modules = [module for node in nodes for module in _imported_modules(node, package)]
        yield from (Binding("lazy", name, module, name) for name in names for module in modules)


def _imported_modules(node: ast.AST, package: str) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{binding.module}.{binding.attribute}" for binding in import_bindings(node, package)]
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.Call) and last_name(node) == "import_module" and node.args:
        return [_absolute(name, package) for name in _words(node.args[0])]
    return []


def _words(node: ast.expr) -> list[str]:
    """A string, or those in a display such as ``{"a", "b"}``, which may stand in a call such as ``frozenset``."""
    if isinstance(node, ast.Call) and last_name(node) in ("frozenset", "set", "tuple") and node.args:
        node = node.args[0]
    items = node.elts if isinstance(node, (ast.List, ast.Set, ast.Tuple)) else [node]
    return [word for item in items if (word := literal_string(item))]


def _is_lazy_loader(call: ast.Call) -> bool:
    name = last_name(call).lower()
    return name == "attach" or "lazy" in name


def _table_bindings(table: ast.Dict, package: str) -> Iterator[Binding]:
    for key_node, value in zip(table.keys, table.values, strict=True):
        if not (key := literal_string(key_node)):
            continue
        readings = []
        if (path := literal_string(value)) is not None:
            module, _, attribute = path.replace(":", ".").rpartition(".")
            readings = [(key, path, key), (key, module or ".", attribute)]
        elif isinstance(value, (ast.List, ast.Tuple, ast.Set)):
            words = _words(value)
            readings = [(word, key, word) for word in words]
            if len(words) == 2:
                readings.append((key, words[0], words[1]))
        for name, module, attribute in readings:
            if name.isidentifier():
                yield Binding("lazy", name, _absolute(module, package), attribute)
                if not module.startswith("."):
                    yield Binding("lazy", name, f"{package}.{module}", attribute)


def _absolute(module: str, package: str) -> str:
    name = module.lstrip(".")
    if not (level := len(module) - len(name)):
        return module
    parents = package.split(".")
    return ".".join([*parents[: max(len(parents) - level + 1, 0)], *filter(None, [name])])
