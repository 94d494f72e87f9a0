"""Decides how far to follow a name into another library. Each step costs a module, so it goes by hints in the text."""

import re
import sys
from functools import cache

from refwright.api.installed import is_foreign
from refwright.api.lookup import Api
from refwright.api.namespaces import Found, Unknown
from refwright.model.symbols import Symbol
from refwright.source.lazy_regex import lazy_regex

_SOUNDS_LIKE_TEXT = lazy_regex(r"(?i:doc)|^_?[A-Z][A-Z_]+$")


class Libraries:
    """The other libraries of the project's environment."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.definition = cache(self._find_definition)

    def is_standard(self, name: str) -> bool:
        """Whether a module or a dotted name belongs to Python's own library, whose code is never followed."""
        top = name.partition(".")[0]
        return (top in sys.stdlib_module_names or top == "typing_extensions") and top not in self._api.modules

    def code_of(self, found: Found) -> Found:
        """The definition that an unknown name has in another library, if its code may be followed. Else ``found``."""
        if not isinstance(found, Unknown) or "." not in found.name or self.is_standard(found.name):
            return found
        symbol = self.definition(str(found.name))
        return symbol if symbol and not self.is_standard(symbol.module) else found

    def text_of(self, found: Unknown) -> Found:
        """Like :meth:`code_of`, but only for a name such as ``SHARED_NOTE`` or ``copy_doc``."""
        return self.code_of(found) if _SOUNDS_LIKE_TEXT.search(found.name.rpartition(".")[2]) else found

    def _find_definition(self, name: str) -> Symbol | None:
        found = self._api.follow(Unknown(name))
        return found if isinstance(found, Symbol) and is_foreign(found) else None


def is_shown_as_decorator(symbol: Symbol) -> bool:
    """Whether a function's docstring has an example in which it decorates another."""
    use = rf"@(?:[\w.]*partial\()?(?:[\w.]+\.)?{re.escape(symbol.name)}(?:[ \t]*$|,)"
    return symbol.doc is not None and bool(re.search(use, symbol.doc.value, re.M))
