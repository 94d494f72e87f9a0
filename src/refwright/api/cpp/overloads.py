"""Chooses the overload that a list of parameters means, however it is spelt."""

from collections.abc import Callable, Iterator, Sequence

from refwright.model.cpp import KEYWORDS, CppSymbol
from refwright.source.lazy_regex import lazy_regex

_Type = tuple[str, ...]
_WORD = lazy_regex(r"\w+|::|\.\.\.|->|&&|\S")
_BEFORE_TYPE = {"const", "volatile", "struct", "class", "enum", "union", "typename"}
_NOISE = {"struct", "class", "enum", "union", "typename", "restrict", "__restrict", "__restrict__"}


def parameters_of(symbol: CppSymbol) -> str:
    """A function's parameters and qualifiers, as :func:`choose_overload` takes them."""
    return f"({', '.join(parameter.text for parameter in symbol.parameters or ())}) {symbol.suffix}"


def choose_overload(overloads: Sequence[CppSymbol], written: str) -> CppSymbol | None:
    """The function whose parameters are written like ``(int, const T& x = {}) const``.

    If none has just those types, namespaces are overlooked, and then ``const``. The last resort is the only one with
    as many parameters.
    """
    if len(overloads) < 2:
        return next(iter(overloads), None)
    types, qualifiers = _read(written)
    alike = [(overload, *_read(parameters_of(overload))) for overload in overloads]
    alike = [(overload, own, after) for overload, own, after in alike if len(own) == len(types)]
    alike.sort(key=lambda candidate: candidate[2] != qualifiers)
    loosenings: tuple[Callable[[_Type], _Type], ...] = (tuple, _without_namespaces, _without_const)
    for loosened in loosenings:
        for overload, own, _ in alike:
            if list(map(loosened, own)) == list(map(loosened, types)):
                return overload
    alike = [candidate for candidate in alike if candidate[2] == qualifiers] or alike
    return alike[0][0] if len(alike) == 1 else None


def _read(written: str) -> tuple[list[_Type], list[str]]:
    """The types in the brackets, and the qualifiers after them."""
    words = _WORD.findall(written)
    parameters: list[list[str]] = [[]]
    depth, is_default, after = 0, False, list[str]()
    for index, word in enumerate(words[1:], start=1):
        if word == ")" and not depth:
            after = words[index + 1 :]
            break
        if word == "," and not depth:
            parameters.append([])
            is_default = False
            continue
        if word in "([{<":
            depth += 1
        elif word in ")]}>":
            depth = max(depth - 1, 0)
        is_default |= word == "=" and not depth
        if not is_default:
            parameters[-1].append(word)
    types = [_type_of(parameter) for parameter in parameters if parameter not in ([], ["void"])]
    end = next((index for index, word in enumerate(after) if word in ("->", "(", "requires")), len(after))
    return types, [word for word in after[:end] if word in ("const", "&", "&&")]


def _type_of(parameter: list[str]) -> _Type:
    """A parameter's words without any name, and with ``T const`` as ``const T``."""
    words = list(_without_names([word for word in parameter if word not in _NOISE]))
    pointer = next((index for index, word in enumerate(words) if word in ("*", "&", "&&", "(", "[")), len(words))
    base = [word for word in words[:pointer] if word != "const"]
    is_const = len(base) < pointer < len(words)  # That of a copy is no part of the function's type.
    return ("const", *base, *words[pointer:]) if is_const else (*base, *words[pointer:])


def _without_names(words: list[str]) -> Iterator[str]:
    """A name is a word that ends a parameter whose type has been given, in a function pointer's own list too."""
    has_type = False
    for before, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        is_plain = word.isidentifier() and word not in KEYWORDS and before != "::"
        if not (has_type and is_plain and following in ("", ",", ")", "[")):
            yield word
        if word in (",", "<") or (word == "(" and following not in ("*", "&")):
            has_type = False
        elif word in (">", ")") or (word.isidentifier() and word not in _BEFORE_TYPE):
            has_type = True


def _without_namespaces(words: _Type) -> _Type:
    followed = zip(words, [*words[1:], ""], strict=False)
    return tuple(word for word, following in followed if word != "::" and (following != "::" or word == "const"))


def _without_const(words: _Type) -> _Type:
    return tuple(word for word in _without_namespaces(words) if word != "const")
