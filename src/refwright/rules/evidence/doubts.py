"""The ways in which code can be other than its definition shows. Where one may apply, the answer is unknown."""

import ast
import posixpath
import re
from collections.abc import Iterator

from refwright.api.namespaces import Unknown
from refwright.extract.python.functions import Function
from refwright.model.symbols import Call, Symbol
from refwright.pages.library import Library
from refwright.rules.evidence.callables import find_word
from refwright.source.lazy_regex import lazy_regex
from refwright.source.searches import Searches

# Decorators of other libraries after which a callable is called as before.
_TRANSPARENT = lazy_regex(
    r"abstract\w+|classmethod|staticmethod|overload|override|final|deprecated|no_type_check|runtime_checkable"
    r"|dataclass|total_ordering|wraps|cache|lru_cache|(async)?contextmanager|singledispatch\w*"
    r"|no_grad|enable_grad|inference_mode|jit|njit|script|export|unused|ignore|beartype|typechecked"
)
_SETS_CONSTRUCTOR = lazy_regex(r"""\.__init__ = |["']__init__["']""")
_OPEN_CLASS = lazy_regex(r"\bsetattr\(|__dict__|__slots__|__getattribute__|\bvars\(")


class Doubts:
    """Searches the source for one name at a time. That is slow, so ask only once a fault seems to be found."""

    def __init__(self, library: Library, searches: Searches) -> None:
        self._library = library
        self._api = library.api
        self._searches = searches

    def may_add_or_fill(self, name: str, *symbols: Symbol | None) -> bool:
        """Whether a decorator may take a parameter that the definition lacks, or supply one that it has."""
        for call, decorator in self._decorators(symbols):
            written = " ".join([*call.arguments, *call.keywords, *call.keywords.values()])
            if decorator is None or find_word(name, written) or find_word(name, self._library.bodies.text(decorator)):
                return True
        return False

    def is_wrapped(self, symbol: Symbol) -> bool:
        """Whether a decorator may change what a callable returns."""
        names = (call.name.rpartition(".")[2] for call in symbol.decorators)
        return any("contextmanager" in name or not _TRANSPARENT.fullmatch(name) for name in names)

    def may_reshape(self, *symbols: Symbol | None) -> bool:
        """Whether a decorator may change how many arguments there are."""
        statements = (
            decorator and self._library.bodies.statement(decorator) for _, decorator in self._decorators(symbols)
        )
        return not all(isinstance(statement, Function) and _passes_through(statement) for statement in statements)

    def may_construct_otherwise(self, cls: Symbol) -> bool:
        """Whether calling a class may do something else than run its ``__init__`` on a new instance."""
        known = [base for base in self._api.mro(cls) if isinstance(base, Symbol)]
        decorators = (self._api.resolve(call.name, self._api.parent(cls) or cls) for call in cls.decorators)
        own = (decorator for decorator in decorators if isinstance(decorator, Symbol))
        if any(_SETS_CONSTRUCTOR.search(self._library.bodies.text(decorator)) for decorator in own):
            return True
        return self._api.is_enum(cls) or any(
            "__new__" in base.members or not base.keywords.get("metaclass", "ABCMeta").endswith("ABCMeta")
            for base in known
        )

    def may_have(self, owner: Symbol, name: str) -> bool:
        """Whether a module or class may have a name that is not defined in it."""
        library = self._library
        if owner.kind == "class":
            known = (base for base in self._api.mro(owner) if isinstance(base, Symbol))
            if hasattr(type, name) or any(_OPEN_CLASS.search(library.bodies.text(base)) for base in known):
                return True
        else:
            # A compiled module, one that is generated from a template, or a folder that was not read.
            file = owner.position.file
            beside = library.files.children(file if library.files.is_folder(file) else posixpath.dirname(file) or ".")
            stems = (posixpath.basename(path).partition(".")[0] for path in beside)
            if name == "version" or (self._api.modules[owner.module].is_package and name in stems):
                return True
        return self._is_made_somewhere(name)

    def may_add_member(self, cls: Symbol, name: str) -> bool:
        """Like :meth:`may_have`, for the class itself. What ``__getattr__`` gives an instance has no entry anywhere."""
        known = [base for base in self._api.mro(cls) if isinstance(base, Symbol)]
        is_changed = any(
            "native" in base.traits
            or not base.position.file.endswith(".py")
            or "__init_subclass__" in base.members
            or not base.keywords.get("metaclass", "ABCMeta").endswith("ABCMeta")
            or next(self._decorators((base,)), None)
            for base in known
        )
        return is_changed or hasattr(type, name) or self._is_made_somewhere(name)

    def is_keyword_somewhere(self, name: str) -> bool:
        """Whether any code passes or takes an argument of this name, or has it as a key."""
        return self._is_anywhere(name, r"""\b%s(=|["']|: [\w.\[\], |]+ = |,\n)""")

    def is_field_somewhere(self, name: str) -> bool:
        """Whether any code annotates a name, or has it in a string, as an alias is given."""
        return self._is_anywhere(name, r"""\b%s[:"']""")

    def is_in_code(self, name: str) -> bool:
        """Whether any module has a word, other than between backticks."""
        return self._is_anywhere(name, r"(?<![\w`])%s\b")

    def is_called_elsewhere(self, symbol: Symbol) -> bool:
        """Whether the code of another file calls a function, or decorates with it."""
        return self._is_anywhere(symbol.name, r"^[^>#`]*(\b%s\(|@[\w.]*\b%s\b)", except_in=symbol.file)

    def _is_made_somewhere(self, name: str) -> bool:
        """Whether any code sets the name from outside its owner, or has it in a string that might be used so."""
        return self._is_anywhere(name, r"""(?<!self)\.%s *=[^=]|(?<![=>] )(?<![=\[])["'.]%s["']""")

    def _is_anywhere(self, name: str, template: str, except_in: str = "") -> bool:
        """Whether a line of any module matches a pattern, in which ``%s`` stands for the name."""
        return self._searches.is_anywhere(name, template.replace("%s", name), except_in)

    def _decorators(self, symbols: tuple[Symbol | None, ...]) -> Iterator[tuple[Call, Symbol | None]]:
        """The decorators that may matter, each with its definition if that is in the project."""
        for symbol in filter(None, symbols):
            for call in symbol.decorators:
                found = self._api.resolve(call.name, symbol)
                name = found.name if isinstance(found, Unknown) else call.name
                if not _TRANSPARENT.fullmatch(name.rpartition(".")[2]):
                    yield call, found if isinstance(found, Symbol) and found.kind in ("function", "class") else None


def _passes_through(decorator: Function) -> bool:
    """Whether every wrapper that a decorator makes hands ``*args`` and ``**kwargs`` on untouched."""
    makers = (node for node in ast.walk(decorator) if isinstance(node, Function) and node.args.args)
    # What is decorated is among the first parameters: of the decorator, or of the function that a factory returns.
    given = {maker.args.args[0].arg for maker in makers if maker is not decorator} or {
        argument.arg for argument in decorator.args.args
    }
    for wrapper in (node for node in ast.walk(decorator) if isinstance(node, Function) and node is not decorator):
        arguments = wrapper.args
        own = [
            argument.arg for argument in (*arguments.args, *arguments.kwonlyargs) if argument.arg not in ("self", "cls")
        ]
        if not arguments.vararg or not arguments.kwarg:
            if len(own) == 1 and not arguments.vararg:
                continue  # The decorator that a factory returns.
            return False
        code = ast.unparse(wrapper)
        calls = re.findall(rf"\((.*?)\*{arguments.vararg.arg}, (.*?)\*\*{arguments.kwarg.arg}\)", code)
        is_changed = re.search(
            rf"\b({arguments.vararg.arg}|{arguments.kwarg.arg})(\[.*\] = |\.(pop|update|setd)| = )", code
        )
        calls_another = not any(re.search(rf"\b{name}\b", code) for name in given)
        if (
            own
            or is_changed
            or calls_another
            or any(before not in ("", "self, ", "cls, ") or after for before, after in calls)
        ):
            return False
    return True
