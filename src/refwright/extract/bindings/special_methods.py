"""The special methods that a ``def`` binds without naming them, as ``def(py::self + float())`` does."""

from collections.abc import Mapping

from refwright.extract.bindings.signatures import python_type
from refwright.extract.registrations.pieces import Tokens, groups
from refwright.model.symbols import Parameter, Signature

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod", "&": "and", "|": "or", "^": "xor"}
_ARITHMETIC |= {"<<": "lshift", ">>": "rshift"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_SELF_ON_LEFT = _ARITHMETIC | _COMPARISONS | {f"{sign}=": f"i{name}" for sign, name in _ARITHMETIC.items()}
_SELF_ON_RIGHT = {sign: f"r{name}" for sign, name in _ARITHMETIC.items()}
_SELF_ON_RIGHT |= {"==": "eq", "!=": "ne", "<": "gt", "<=": "ge", ">": "lt", ">=": "le"}
_UNARY = {"-": "neg", "+": "pos", "~": "invert", "!": "bool", "abs": "abs", "hash": "hash", "int_": "int"}
_UNARY |= {"float_": "float"}


def special_methods(tokens: Tokens, owner: str, classes: Mapping[str, str]) -> dict[str, Signature]:
    """The methods that the first argument of a ``def`` stands for. Empty if it is no such expression.

    Args:
        tokens: The argument.
        owner: The Python name of the class.
        classes: The Python name of each bound class, by its C++ one.
    """
    words = _unqualified(tokens)
    if words[:2] == ["pickle", "("]:
        return {"__getstate__": Signature(()), "__setstate__": Signature((Parameter("state", "positional-only"),))}
    if words[1:] in (["self"], ["(", "self", ")"]) and words[0] in _UNARY:
        return {f"__{_UNARY[words[0]]}__": Signature(())}
    if words[:1] == ["self"]:
        rest = tokens[[token.text for token in tokens].index("self") + 1 :]
        count = _sign_length([token.text for token in rest])
        name, other = _SELF_ON_LEFT.get("".join(token.text for token in rest[:count])), rest[count:]
    elif words[-1:] == ["self"] and ")" in words:
        end = max(index for index, token in enumerate(tokens) if token.text == ")") + 1
        name, other = _SELF_ON_RIGHT.get("".join(_unqualified(tokens[end:])[:-1])), tokens[:end]
    else:
        return {}
    # The other operand is `self`, or a value such as `float()` that stands for its type.
    written_type = [token for group in groups(other)[:-1] for token in group]
    kind = owner if _unqualified(other) == ["self"] else python_type(written_type, classes)
    return {f"__{name}__": Signature((Parameter("other", "positional-only", kind),))} if name else {}


def _unqualified(tokens: Tokens) -> list[str]:
    words = [token.text for token in tokens]
    return [word for word, following in zip(words, [*words[1:], ""], strict=False) if "::" not in (word, following)]


def _sign_length(words: list[str]) -> int:
    """How many tokens the operator at the start has. ``>>=`` comes as three."""
    return next((index for index, word in enumerate(words) if word.strip("+-*/%&|^<>!=")), len(words))
