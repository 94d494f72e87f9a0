"""Lines that are plainly meant as the entries of parameters, and that no tool reads as such."""

import re
from collections.abc import Iterator
from itertools import pairwise

from refwright.rules.evidence.callables import Documented
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_DASHED = lazy_regex(r"^ +(?P<name>\w+)(?: \([^:\n]*\))?(?P<dash> +(?:[–—]|--?)) +\S", re.M)
_AT_MARGIN = lazy_regex(r"^(?P<name>\w+)(?P<type> \([^:\n]*\))?: +\S.*$", re.M)
_HEADER = lazy_regex(r"^(Args|Arguments|Parameters):\n", re.M)


def malformed_entries(case: Case) -> Iterator[Diagnostic]:
    """At most one for each docstring."""
    for callable_ in case.callables:
        for doc in (source.doc for source in callable_.sources if source.doc):
            fault = _with_dashes(callable_, doc)
            if not fault and not callable_.items and case.is_shown(callable_.symbol):
                fault = _without_header(callable_, doc)
            if fault:
                yield fault


def _with_dashes(callable_: Documented, doc: Text) -> Diagnostic | None:
    header = _HEADER.search(doc.value)
    if not header:
        return None
    end = re.compile(r"^\S|\Z", re.M).search(doc.value, header.end())
    margin = re.compile(" *").match(doc.value, header.end())
    dashed = [
        line
        for line in _DASHED.finditer(doc.value, header.end(), end.start() if end else len(doc.value))
        if line["name"] in callable_.parameters and margin and line.start("name") - line.start() == len(margin[0])
    ]
    if not dashed:
        return None
    edits = (callable_.edit(doc, line.start("dash"), line["dash"], ":", is_safe=True) for line in dashed)
    return Diagnostic(
        position=doc.position(dashed[0].start("name")),
        rule="bad-markup",
        message="an entry needs a colon after its name, and not a dash",
        fix=tuple(edit for replacement in edits for edit in replacement),
    )


def _without_header(callable_: Documented, doc: Text) -> Diagnostic | None:
    """Two such lines in a row are shown as one paragraph."""
    lines = [line for line in _AT_MARGIN.finditer(doc.value) if line["name"] in callable_.parameters]
    for line, following in pairwise(lines):
        if following.start() == line.end() + 1:
            message = "these entries stand under no header, so they are shown as one paragraph"
            return Diagnostic(doc.position(line.start()), "bad-markup", message, hint="indent them under 'Args:'")
    return None
