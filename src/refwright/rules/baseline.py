"""The baseline: findings that a project knows of, and that do not fail ``check``."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from refwright.model.findings import Finding
from refwright.source.decoding import Unreadable, decode, marked_encoding
from refwright.source.diagnostics import UsageError

FORMAT = 1
Left = TypeVar("Left")
Right = TypeVar("Right")


class Known(Struct, frozen=True, order=True, omit_defaults=True):
    """One finding, without its line or its wording, which may both change."""

    file: str
    rule: str
    symbol: str = ""
    subject: str = ""

    @classmethod
    def of(cls, finding: Finding) -> "Known":
        """The entry for a finding."""
        return cls(finding.position.file, finding.rule, finding.symbol or "", finding.subject)

    @property
    def identity(self) -> tuple[str, str, str]:
        """What an entry and a finding must share to match."""
        return self.rule, self.symbol or self.file, self.subject

    def __str__(self) -> str:
        return f"{self.file}: {self.rule}: {': '.join(filter(None, (self.symbol, self.subject)))}"


class _Versioned(Struct):
    format: int


class _File(_Versioned):
    findings: list[Known]


def read_baseline(name: str, data: bytes) -> list[Known]:
    """The entries of a file.

    Raises:
        UsageError: If it is not a baseline, or is one of a later format.
    """
    try:
        # JSON is UTF-8 whatever the `encoding` setting says, but PowerShell saves it as UTF-16 with a mark.
        data = decode(data, name, marked_encoding(data) or "utf-8").value.encode()
    except Unreadable as error:
        raise UsageError(f"{error.diagnostic.position}: {error}; save the baseline as UTF-8") from error
    if not data.strip():
        return []
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).format) != FORMAT:
            raise UsageError(f"{name}: the baseline has format {version}, which needs a newer refwright")
        return msgspec.json.decode(data, type=_File).findings
    except (msgspec.DecodeError, RecursionError) as error:
        byte = str(error).partition("(byte ")[2].rstrip(")")
        line = data.count(b"\n", 0, int(byte)) + 1 if byte.isdecimal() else 1
        raise UsageError(f"{name}:{line}: not a baseline of refwright's: {error}") from error


def write_baseline(entries: Iterable[Known]) -> bytes:
    """The file, with one sorted line for each entry, so that its diffs are small and merge well."""
    lines = [b"  " + msgspec.json.format(msgspec.json.encode(entry), indent=0) for entry in sorted(entries)]
    body = b",\n".join(lines) + b"\n" if lines else b""
    return b'{"format": %d, "findings": [\n%b]}\n' % (FORMAT, body)


def sift(findings: Sequence[Finding], entries: Sequence[Known]) -> tuple[list[Finding], list[Known]]:
    """The findings that no entry covers, and the entries that cover none. Each entry covers one."""
    return _unmatched(findings, entries, attrgetter("identity"))


def _unmatched(
    left: Sequence[Left], right: Sequence[Right], key: Callable[[Any], object]
) -> tuple[list[Left], list[Right]]:
    """What remains of each side once the items with equal keys are paired off."""
    unpaired = Counter(map(key, right))
    only_left = []
    for left_item in left:
        unpaired[key(left_item)] -= 1
        if unpaired[key(left_item)] < 0:
            only_left.append(left_item)
    only_right = []
    for right_item in right:
        if unpaired[key(right_item)] > 0:
            only_right.append(right_item)
        unpaired[key(right_item)] -= 1
    return only_left, only_right


def brought_by_change(findings: Sequence[Finding], earlier: Sequence[Finding]) -> set[Finding]:
    """The findings that were not there before. If its object or file was renamed, a finding is known by its line."""

    def by_line(finding: Finding) -> object:
        return finding.rule, finding.subject, finding.line.strip()

    new, gone = _unmatched(findings, earlier, attrgetter("identity"))
    return set(_unmatched(new, gone, by_line)[0])
