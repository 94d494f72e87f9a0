"""The rule ``example-undefined-name``."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.scripts import Piece, Script
from refwright.source.diagnostics import Diagnostic, suggestion

_EXAMPLE = '''
class Oven:
    """Heats things.

    >>> from pkg import Oven
    >>> oven = Oven()
    >>> print(%s)
    """
'''
ABOUT = About(
    name="example-undefined-name",
    severity="warning",
    summary="An example that is otherwise complete uses a name which nothing binds.",
    reason="The example raises a `NameError`. Most often a variable was renamed in one place and not in the other, "
    "so it is reported where one name is undefined, and a variable that was assigned before it is never used.",
    exceptions="An example with no import, with `...` or a star import, or with several undefined names, as it is a "
    "sketch. A name that goes into the making of something else, such as `model` or `data`, unless it is spelt like "
    "the unused one. Names of the docstring's module, of the project's setup code and of `conftest.py`.",
    hint="use the name that the example defines, or define this one",
    example=Example(_EXAMPLE % "stove", _EXAMPLE % "oven"),
    is_default=False,
)
_ALWAYS_THERE = {*dir(builtins), "_", "__file__", "display", "get_ipython", "self"}


def check(case: Case) -> Iterator[Diagnostic]:
    """Compares the names that each script reads with those that it binds anywhere."""
    for script in case.scripts:
        if _is_complete(script):
            yield from _undefined(case, script)


def _is_complete(script: Script) -> bool:
    if not all(isinstance(piece.tree, ast.Module) and not piece.may_fail for piece in script.pieces):
        return False
    code = "\n".join(piece.text.value for piece in script.pieces)
    return bool(re.search(r"(?m)^(from [\w.]+ )?import ", code)) and not re.search(
        r"(?m)import \*|\.\.\.|^ *[%!]", code
    )


def _undefined(case: Case, script: Script) -> Iterator[Diagnostic]:
    nodes = [
        (piece, node) for piece in script.pieces if isinstance(piece.tree, ast.Module) for node in ast.walk(piece.tree)
    ]
    setup = (node for statement in case.surroundings.setup(script) for node in ast.walk(statement))
    known = {*_bound(node for _, node in nodes), *_bound(setup), *_ALWAYS_THERE, *case.api.modules}
    known.update(case.api.namespaces[script.owner.module].names if script.owner else ())
    read = [(piece, node) for piece, node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    undefined = [(piece, node) for piece, node in read if node.id not in known]
    if len({node.id for _, node in undefined}) != 1:
        return
    piece, name = undefined[0]
    unused = _assigned_before(script, piece, name) - {node.id for _, node in read}
    near = suggestion(name.id, unused)
    if near or (len(unused) == 1 and _is_only_shown(piece, name)):
        position = piece.position(name.lineno, name.col_offset)
        message = f"the example never defines '{name.id}'{near}"
        yield Diagnostic(position, "example-undefined-name", message, script.owner.id if script.owner else "", name.id)


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.MatchAs(name=str(name)):
                yield name
            case ast.alias(name, asname):
                yield asname or name.partition(".")[0]
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.ExceptHandler(name=str(name)) | ast.MatchStar(str(name)):
                yield name


def _assigned_before(script: Script, last: Piece, name: ast.Name) -> set[str]:
    """The variables of the top level that are given a value in the same block, before a name is read."""
    assigned: set[str] = set()
    for piece in script.pieces[: script.pieces.index(last) + 1]:
        for statement in piece.tree.body if piece.block is last.block and isinstance(piece.tree, ast.Module) else ():
            is_earlier = piece is not last or (statement.end_lineno or 0) < name.lineno
            if is_earlier and isinstance(statement, ast.Assign):
                assigned.update(target.id for target in statement.targets if isinstance(target, ast.Name))
    return assigned


def _is_only_shown(piece: Piece, name: ast.Name) -> bool:
    """Whether a name is printed, or has a method called on it, where the unused variable would be expected."""
    for statement in piece.tree.body if isinstance(piece.tree, ast.Module) else ():
        match statement:
            case ast.Expr(ast.Call(ast.Name("print"), [shown]) | ast.Call(ast.Attribute(shown)) | shown) if (
                shown is name
            ):
                return name.id.islower() and len(name.id) > 3
    return False
