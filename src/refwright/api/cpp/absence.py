"""Says when a C++ name that a comment or page refers to is certainly not there."""

import re
from collections.abc import Iterable
from functools import cached_property

from refwright.api.cpp.lookup import CppApi
from refwright.api.cpp.names import bare
from refwright.model.cpp import CLASS_KINDS
from refwright.source.diagnostics import suggestion
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex

_COMMENT = lazy_regex(rb"//.*|/\*(?s:.*?)\*/")
_REFERENCE = lazy_regex(r"[\\@](?:ref|subpage)\s+([A-Za-z_][\w-]*)(?![\w:(#])")
_MANY_LABELS = 5


class Absence:
    """Namespaces are open and headers may be left out, so a name is missing only if no code that was read has it."""

    def __init__(self, api: CppApi, files: Files) -> None:
        self._api = api
        self._files = files

    def explain(self, name: str, scope: str) -> str:
        """The message for a name that was not found. Empty if it may exist."""
        api = self._api
        qualifier, _, last = bare(name).rpartition("::")
        owner = next(iter(api.lookup(qualifier, scope)), None) if qualifier else None
        if not api.symbols or name in api.headers.labels or (qualifier and not owner) or not last.isidentifier():
            return ""
        if owner and owner.kind in CLASS_KINDS:
            family = [owner, *api.ancestors(owner)]
            has_unread_base = any(None in api.bases(cls) for cls in family)
            if has_unread_base or owner.is_declaration:
                return ""
            files: Iterable[str] = {cls.position.file for cls in family}
        elif api.headers.lacks_input or (not qualifier and self._has_other_manual):
            return ""
        else:
            files = api.headers.files
        if any(self._is_in_code(last, file) for file in files):
            return ""
        known = {symbol.local for symbol in (api.members(owner.name) if owner else api.public)}
        prefix = f"{qualifier}::" if qualifier else ""
        return f"'{name}' is not in the headers{suggestion(last, known, prefix)}"

    def _is_in_code(self, word: str, file: str) -> bool:
        data = self._files.read_bytes(file)
        return word.encode() in data and bool(re.search(rb"\b%b\b" % word.encode(), _COMMENT.sub(b"", data)))

    @cached_property
    def _has_other_manual(self) -> bool:
        """Whether many plain names lead nowhere, which shows that they are the labels of pages that were not read."""
        api = self._api
        known = {*api.headers.labels, *(symbol.local for symbol in api.symbols.values())}
        names = {name for symbol in api.symbols.values() if symbol.doc for name in _REFERENCE.findall(symbol.doc.value)}
        return len(names - known) >= _MANY_LABELS
