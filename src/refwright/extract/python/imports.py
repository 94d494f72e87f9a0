"""The bindings that imports make, both the statements and the tables of lazy modules."""

import ast
from collections.abc import Iterator

from refwright.extract.python.flow import every_statement
from refwright.extract.python.syntax import last_name, literal_string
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
            words = [word for item in value.elts if (word := literal_string(item))]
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
