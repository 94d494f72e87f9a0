"""``nitpick_ignore`` and ``nitpick_ignore_regex``: references that a project knows to lead nowhere."""

from collections.abc import Iterator

from refwright.markup.roles import PYTHON_ROLES
from refwright.model.options import DocsOptions
from refwright.model.tree import Ref, RefRole
from refwright.pages.library import Library
from refwright.resolve.configuration import configuration_file, position_of
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_PATTERNS = "nitpick_ignore_regex"
_LONGEST_MATCH = 1.0
"""In seconds. The patterns are the project's."""
_LABEL_TYPES = ("std:ref", "ref", "std:numref", "numref")
_CPP_ROLES = ("any", "class", "concept", "enum", "enumerator", "func", "identifier", "member", "struct", "type", "var")
_TYPES = {
    RefRole.ADDRESS: ("myst",),
    RefRole.ANY: ("any", "myst"),
    RefRole.CPP: tuple(f"{domain}:{role}" for domain in ("c", "cpp") for role in _CPP_ROLES),
    RefRole.DOC: ("std:doc", "doc"),
    RefRole.EQUATION: ("math:eq", "eq"),
    RefRole.EXTERNAL_DOC: ("std:doc", "doc"),
    RefRole.EXTERNAL_LABEL: _LABEL_TYPES,
    RefRole.EXTERNAL_TERM: ("std:term", "term"),
    RefRole.FILE: ("myst",),
    RefRole.LABEL: _LABEL_TYPES,
    RefRole.MODULE: ("py:mod",),
    RefRole.OBJECT: tuple(f"py:{role}" for role in sorted(PYTHON_ROLES)),
    RefRole.SITE_CITATION: ("citation:ref",),
    RefRole.TERM: ("std:term", "term"),
}
"""What Sphinx may call a reference of each role."""


def is_waived(options: DocsOptions, ref: Ref) -> bool:
    """Whether the configuration lists a reference, with its type."""
    is_exact = ref.role is RefRole.OBJECT and ref.written_role
    types = (f"py:{ref.written_role}",) if is_exact else _TYPES.get(ref.role, ())
    targets = {ref.target, ref.otherwise or ref.target.lstrip(".")}
    if ref.role is RefRole.LABEL:
        targets.add(ref.target.lower())
    if any(kind in types and target in targets for kind, target in _pairs(options, "nitpick_ignore")):
        return True
    return any(
        any(_matches(kind, name) for name in types) and any(_matches(target, name) for name in targets)
        for kind, target in _pairs(options, _PATTERNS)
    )


def unusable_patterns(library: Library) -> Iterator[Diagnostic]:
    """A note for each pattern that is no regular expression. It waives nothing."""
    for pattern in (pattern for pair in _pairs(library.options, _PATTERNS) for pattern in pair):
        import regex  # Slow to import.

        try:
            regex.compile(pattern)
        except regex.error as error:
            position = position_of(library.files, configuration_file(library), _PATTERNS, pattern)
            message = f"'{pattern}' in {_PATTERNS} is no regular expression: {error}"
            yield Diagnostic.of(position, Cause.UNKNOWN_SETTING_VALUE, message, name=_PATTERNS, hint="correct it")


def _pairs(options: DocsOptions, setting: str) -> Iterator[tuple[str, str]]:
    entries = options.values.get(setting)
    for entry in entries if isinstance(entries, (list, tuple, set, frozenset)) else ():
        match entry:
            case [str(kind), str(target)]:
                yield kind, target


def _matches(pattern: str, text: str) -> bool:
    import regex  # Slow to import.

    try:
        return bool(regex.fullmatch(pattern, text, timeout=_LONGEST_MATCH))
    except (regex.error, TimeoutError):
        return False
