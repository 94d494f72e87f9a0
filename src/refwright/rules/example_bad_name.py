"""The rule ``example-bad-name``."""

import re
from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import PYTHON_SUFFIXES
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = """
Usage
=====

.. code-block:: python

   from pkg import Trainer

   Trainer().%s()
"""
ABOUT = About(
    name="example-bad-name",
    severity="error",
    summary="An example imports or uses a name of the project that does not exist.",
    reason="The example raises an `ImportError` or `AttributeError`. Most often the object was renamed or moved.",
    exceptions="Names of other libraries, and names that the example never binds. Attributes of a class with "
    "`__getattr__` or a base from another library, of a module that may be filled at run time, or that any code sets "
    "from outside. Code that is shown to raise, or that a comment calls wrong or old. A placeholder such as "
    "`my_task` or `SomeLoss`, or a name that a guide has its reader add. Release notes and proposals.",
    hint="use the name that the code has now",
    example=Example(
        _EXAMPLE % "train",
        _EXAMPLE % "fit",
        "docs/index.rst",
        {"pkg/__init__.py": "class Trainer:\n    def fit(self): ...\n"},
    ),
)
_READERS_OWN = lazy_regex(r"(my|your|some)_|(My|Your|Some)[A-Z]|(sub)?(module|package)$|([Ff]oo|[Xx]xx?|XXX?)(?![a-z])")
"""Stands for something that the reader is to add or to choose."""
_TITLE_LINES = 12
"""A guide says within this many lines that its reader will add something."""


def check(case: Case) -> Iterator[Diagnostic]:
    """Reports the absent names that nothing may make at run time."""
    for trace in case.traces:
        for owner, name, position in trace.absent:
            if owner is None:
                message = case.surface.explain_misspelt_package(name)
            elif not case.doubts.may_have(owner, name) and not _is_readers_own(case, name, position.file):
                message = case.surface.explain_missing(f"{case.surface.name(owner)}.{name}")
            else:
                continue
            if message:
                yield Diagnostic(position, "example-bad-name", message, trace.owner.id if trace.owner else "", name)


def _is_readers_own(case: Case, name: str, file: str) -> bool:
    """Whether it is a placeholder, or something that the page has its reader add to the project."""
    if _READERS_OWN.match(name):
        return True
    added = re.compile(rf"^ *({name} = |(class|def) {name}\b)|/{name}\.py\b")
    lines = () if file.endswith(PYTHON_SUFFIXES) else case.library.files.lines(file)
    is_guide = any(
        re.search(r"(?i)\b(add(ing)?|creat(e|ing)) (a|an|your|new)\b", line) for line in lines[:_TITLE_LINES]
    )
    return is_guide and any(map(added.search, lines))
