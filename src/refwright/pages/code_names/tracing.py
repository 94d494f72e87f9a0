"""Follows imports and plain assignments through parsed code. A name that may mean two things means nothing."""

import ast
import builtins
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from refwright.extract.python.functions import Function
from refwright.model.pages import Meaning
from refwright.model.tree import Line

CALL = "()"
"""The step of a meaning's path that stands for calling."""
_BUILTINS = frozenset(dir(builtins))
_LONGEST_PATH = 200
_BRANCHING = (ast.If, ast.For, ast.AsyncFor, ast.While, ast.Match, ast.Try, ast.TryStar)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Tracer:
    """Reads the statements of one script in order.

    Args:
        names: What is bound at the start. None stands for something that cannot be followed.
        stars: The modules from which ``*`` has been imported.
        attributes: The attributes that the script sets itself, and which are therefore not the library's.
    """

    def __init__(self, names: dict[str, Meaning | None], stars: tuple[str, ...], attributes: frozenset[str]) -> None:
        self.names = names
        self.stars = stars
        self.found: list[tuple[int, int, Meaning, bool]] = []
        self.imports: list[tuple[str, str]] = []
        self._attributes = attributes
        self._lines: Sequence[Line] = ()

    def read(self, tree: ast.Module, lines: Sequence[Line]) -> None:
        """Reads the tree that was parsed from some lines."""
        self._lines = lines
        self._visit_all(tree.body)

    def forget(self, names: Iterable[str]) -> None:
        """Makes some names mean nothing."""
        self.names.update(dict.fromkeys(names))

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None and type(node) is not ast.Constant:
                self._visit(node)

    def _visit(self, node: ast.AST) -> Meaning | None:
        match node:  # The commonest come first.
            case ast.Name():
                return self._name(node)
            case ast.Call():
                callee = self._visit(node.func)
                self._visit_all(node.args)
                self._visit_all([keyword.value for keyword in node.keywords])
                return _step(callee, CALL)
            case ast.Attribute():
                return self._attribute(node)
            case ast.List() | ast.Tuple():
                self._visit_all(node.elts)
            case ast.Expr():
                self._visit(node.value)
            case ast.Assign():
                self._assign(node.targets, node.value)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.AnnAssign():
                self._visit(node.annotation)
                self._assign([node.target], node.value)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(node, None)
            case ast.ClassDef():
                self._class(node)
            case ast.Lambda():
                self._inside([node.args, node.body])
            case ast.arg():
                self._visit_all([node.annotation])
                self.names[node.arg] = None
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                self.names[name] = None
                self._visit_all(ast.iter_child_nodes(node))
            case _ if isinstance(node, _COMPREHENSIONS):
                results = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
                self._inside([*node.generators, *results])
            case _ if isinstance(node, _BRANCHING):
                self._branches(node)
            case _:
                self._visit_all(ast.iter_child_nodes(node))
        return None

    def _name(self, node: ast.Name) -> Meaning | None:
        name = node.id
        if type(node.ctx) is not ast.Load:
            self.names[name] = None
            return None
        if name in self.names:
            meaning = self.names[name]
        else:
            meaning = None if name in _BUILTINS else Meaning(name, is_free=True, stars=self.stars)
        if meaning and CALL not in meaning.path:  # A variable that holds an instance is no link itself.
            self._mark(node.lineno, node.col_offset, name, meaning)
        return meaning

    def _attribute(self, node: ast.Attribute) -> Meaning | None:
        owner = self._visit(node.value)
        if owner is None or (node.attr in self._attributes and owner.path.endswith(CALL)):
            return None
        if meaning := _step(owner, node.attr):
            column = (node.end_col_offset or 0) - len(node.attr.encode())
            self._mark(node.end_lineno or node.lineno, column, node.attr, meaning)
        return meaning

    def _assign(self, targets: list[ast.expr], value: ast.expr | None) -> None:
        meaning = self._visit(value) if value else None
        for target in targets:
            if isinstance(target, ast.Name):
                self.names[target.id] = meaning if meaning and _is_lasting(target.id, meaning) else None
            else:
                self._visit(target)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            bound = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                written = alias.name
                full = written if alias.asname else bound
            elif alias.name == "*":
                self.stars += ("." if node.level else node.module or "",)
                continue
            elif node.level:
                self.names[bound] = None
                continue
            else:
                written = full = f"{node.module}.{alias.name}"
            self.names[bound] = Meaning(full)
            self.imports.append((bound, full))
            self._mark(alias.lineno, alias.col_offset, alias.name, Meaning(written), is_import=True)

    def _inside(self, nodes: Iterable[ast.AST]) -> dict[str, Meaning | None]:
        """Visits nodes in a scope of their own, and returns it."""
        outer, self.names = self.names, dict(self.names)
        self._visit_all(nodes)
        inner, self.names = self.names, outer
        return inner

    def _branches(self, node: ast.stmt) -> None:
        """Afterwards a name keeps its meaning only if every branch that binds it agrees."""
        others: list[list[ast.stmt] | list[ast.AST]] = [
            [branch] for branch in (*getattr(node, "handlers", ()), *getattr(node, "cases", ()))
        ]
        others += filter(None, [getattr(node, "orelse", None)])
        elsewhere = {id(child) for branch in others for child in branch}
        first = [child for child in ast.iter_child_nodes(node) if id(child) not in elsewhere]
        for scope in [self._inside(branch) for branch in (first, *others)]:
            for name, meaning in scope.items():
                self.names[name] = meaning if self.names.get(name, meaning) == meaning else None

    def _function(self, node: Function, instance: Meaning | None) -> None:
        self._visit_all([*node.decorator_list, node.returns])
        outer, self.names = self.names, {**self.names, node.name: None}
        self._visit(node.args)
        if instance and node.args.args and node.args.args[0].arg == "self":
            self.names["self"] = instance
        self._visit_all(node.body)
        self.names = outer
        self.names[node.name] = None

    def _class(self, node: ast.ClassDef) -> None:
        """In a class with one base, ``self`` has that base's members."""
        self._visit_all([*node.decorator_list, *node.keywords])
        bases = [self._visit(base) for base in node.bases]
        self.names[node.name] = None
        outer, attributes = self.names, self._attributes
        variables = (child for child in node.body if isinstance(child, (ast.Assign, ast.AnnAssign)))
        self._attributes |= {name.id for child in variables for name in ast.walk(child) if isinstance(name, ast.Name)}
        for child in node.body:
            self.names = dict(outer)  # A method does not see the names of its class's body.
            if isinstance(child, Function):
                self._function(child, _step(bases[0], CALL) if len(bases) == 1 else None)
            else:
                self._visit(child)
        self.names, self._attributes = outer, attributes

    def _mark(self, line: int, byte_column: int, name: str, meaning: Meaning, *, is_import: bool = False) -> None:
        if line > len(self._lines):  # Python also ends a line at a lone carriage return.
            return
        text, at = self._lines[line - 1].text, self._lines[line - 1].at
        column = byte_column if text.isascii() else len(text.encode()[:byte_column].decode(errors="ignore"))
        if text.startswith(name, column):
            self.found.append((at + column, at + column + len(name), meaning, is_import))


def _is_lasting(variable: str, meaning: Meaning) -> bool:
    """Whether an assignment makes an instance or an alias. After ``f = jnp.sin``, a loop may well rebind ``f``."""
    return meaning.path.rpartition(".")[2] in (CALL, variable) or variable[0].isupper()


def _step(meaning: Meaning | None, step: str) -> Meaning | None:
    if meaning is None or len(meaning.path) > _LONGEST_PATH:
        return None
    return replace(meaning, path=f"{meaning.path}.{step}")
