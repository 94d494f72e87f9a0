"""Compares values that docs state with those of the code, as a reader would."""

import math
import re

from refwright.api.lookup import Api
from refwright.extract.python.syntax import literal_value
from refwright.model.symbols import Symbol

_WORDS = {"true": True, "false": False, "none": None}


def default_value(api: Api, code: str, module: str) -> object:
    """A default that is a literal, or names a constant that is one. ``NotImplemented`` for any other."""
    if re.fullmatch(r"[A-Z_][A-Z\d_]+", code) and module in api.modules:
        found = api.resolve(code, api.modules[module].symbol)
        code = found.value or "" if isinstance(found, Symbol) and found.kind == "attribute" else ""
    value = literal_value(code)
    return NotImplemented if value is ... else value


def are_alike(written: object, real: object) -> bool:
    """Whether two values say the same: ``1`` and ``(1, 1)``, ``1e-2`` and ``0.01``, ``"true"`` and ``True``."""
    if isinstance(written, (tuple, list)) and isinstance(real, (tuple, list)):
        are_same_names = all(isinstance(item, str) for item in (*written, *real)) and set(written) == set(real)
        return len(written) == len(real) and (are_same_names or all(map(are_alike, written, real)))
    for many, single in ((written, real), (real, written)):
        if isinstance(many, (tuple, list)) and many:
            return all(are_alike(element, single) for element in many)
    if isinstance(written, str) and isinstance(real, str):
        # A docstring that is not raw has lost the backslash of its "\n".
        return _plain(written) == _plain(real) or written == repr(real)[1:-1]
    for text, other in ((written, real), (real, written)):
        if isinstance(text, str):
            value = _WORDS.get(text.lower(), literal_value(text))
            return not isinstance(value, str) and value is not NotImplemented and are_alike(value, other)
    if isinstance(written, float) and isinstance(real, float):
        return math.isclose(written, real, rel_tol=1e-3)
    return written == real


def _plain(text: str) -> str:
    return text.strip("` ").lower().rstrip("/")
