"""One difference between two versions of an interface, as operator pages and ``refwright diff`` report it."""

from typing import Literal, NamedTuple

DifferenceKind = Literal[
    "base",  # A base class was added or removed.
    "constraint",  # A type variable of an operator admits other types.
    "deprecation",
    "field",  # A field of a C++ aggregate moved.
    "kind",  # The name stands for another kind of object, as when a function becomes a class.
    "lenience",  # A parameter is deprecated, or a decorator no longer takes an old form of call.
    "overload",
    "parameter",  # Anything about a parameter, or an operator's input, output or attribute, except its type.
    "qualifier",  # A C++ qualifier such as `const` or `noexcept`.
    "trait",  # Any other trait, such as `abstract` or `static`.
    "type",  # The type of a parameter, a result, a variable or an alias.
    "value",  # The value of an enumerator, or the default of an option.
    "version",  # A version of an operator was added or removed.
]


class Difference(NamedTuple):
    """A difference. Code goes by its ``kind``; the message is only for people to read."""

    kind: DifferenceKind
    message: str
    """A phrase with code in backticks."""
    is_breaking: bool
    """Whether a use of the old interface may fail with the new one."""
