"""The code of single functions and classes. The model does not keep it, so it is parsed when it is asked for."""

import ast
from functools import lru_cache

from refwright.extract.python.functions import Function
from refwright.extract.python.syntax import parse_quietly
from refwright.model.symbols import Symbol
from refwright.source.files import Files


class Definitions:
    """Cuts definitions out of their files. Cached work that asks here depends on those lines, and not on the file."""

    def __init__(self, files: Files) -> None:
        self._files = files

    def text(self, symbol: Symbol) -> str:
        """The lines of a module, or of a definition without its decorators. Empty for what is native."""
        if "native" in symbol.traits or not symbol.position.file.endswith(".py"):
            return ""
        lines = self._files.lines(symbol.position.file)
        return "\n".join(lines[symbol.position.line - 1 : symbol.end_line or None])


class Bodies:
    """Parses definitions from their own lines, which is far quicker than parsing their files again."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions

    def text(self, symbol: Symbol) -> str:
        """The lines of a symbol, as :meth:`Definitions.text` gives them."""
        return self._definitions.text(symbol)

    def statement(self, symbol: Symbol) -> ast.stmt | None:
        """The statement that defines a symbol."""
        return _statement(self.text(symbol))

    def lines(self, symbol: Symbol) -> list[str]:
        """The source lines that the line numbers in :meth:`statement` refer to."""
        return _parsable(self.text(symbol)).split("\n")

    def function(self, symbol: Symbol) -> Function | None:
        """The ``def`` of a function, method or property."""
        return node if isinstance(node := self.statement(symbol), Function) else None


@lru_cache(maxsize=64)
def _statement(text: str) -> ast.stmt | None:
    tree = parse_quietly(_parsable(text))
    body = tree.body if isinstance(tree, ast.Module) else []
    if text[:1].isspace() and body and isinstance(body[0], ast.If):
        body = body[0].body  # Unwraps the `if 1:` that `_parsable` added.
    return body[0] if body else None


def _parsable(text: str) -> str:
    """Wraps indented code in ``if 1:``. Dedenting would fail on a string or a comment that starts further left."""
    return f"if 1:\n{text}" if text[:1].isspace() else text
