"""Says when a C++ name that a comment or page refers to is certainly not there."""

import re
from functools import cached_property

from refwright.api.cpp.lookup import CppApi, bare
from refwright.model.cpp import CLASS_KINDS
from refwright.source.diagnostics import suggestion
from refwright.source.files import Files

_COMMENT = re.compile(rb"//.*|/\*(?s:.*?)\*/")
_REFERENCE = re.compile(r"[\\@](?:ref|subpage)\s+([A-Za-z_][\w-]*)(?![\w:(#])")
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
            is_whole = all(None not in api.bases(each) for each in family) and not owner.is_declaration
            if not is_whole or any(self._is_in_code(last, file) for file in {each.position.file for each in family}):
                return ""
        elif (not qualifier and self._has_other_manual) or any(
            self._is_in_code(last, each) for each in api.headers.files
        ):
            return ""
        known = (each.local for each in (api.members(owner.name) if owner else api.public))
        return f"'{name}' is not in the headers{suggestion(last, set(known), f'{qualifier}::' * bool(qualifier))}"

    def _is_in_code(self, word: str, file: str) -> bool:
        data = self._files.read_bytes(file)
        return word.encode() in data and bool(re.search(rb"\b%b\b" % word.encode(), _COMMENT.sub(b"", data)))

    @cached_property
    def _has_other_manual(self) -> bool:
        """Whether many plain names lead nowhere, which shows that they are the labels of pages that were not read."""
        api = self._api
        known = {*api.headers.labels, *(each.local for each in api.symbols.values())}
        names = {name for each in api.symbols.values() if each.doc for name in _REFERENCE.findall(each.doc.value)}
        return len(names - known) >= _MANY_LABELS
