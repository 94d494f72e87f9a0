"""The rule ``untested-example``."""

from collections.abc import Iterator

from refwright.model.findings import About, Example
from refwright.rules.evidence.case import Case
from refwright.source.diagnostics import Diagnostic
from refwright.survey.runnable import example_state, is_example

_EXAMPLE = '''
def double(x):
    """Gives twice a number.

    Example::

        %s
    """
    return 2 * x
'''
ABOUT = About(
    name="untested-example",
    severity="note",
    summary="A docstring shows an example, and none of its code is ever run.",
    reason="An example that is not run goes stale unnoticed. Code is run if it has `>>>` prompts and is not skipped, "
    "or stands in a `testcode` or `doctest` directive.",
    exceptions="A docstring that has at least one runnable example.",
    hint="add `>>>` prompts and the output, or use the testcode directive",
    example=Example(_EXAMPLE % "double(2)", _EXAMPLE % ">>> double(2)\n        4"),
    is_default=False,
)


def check(case: Case) -> Iterator[Diagnostic]:
    """Reports the first example of each docstring that has none that runs."""
    for symbol in case.symbols:
        blocks = case.survey.docstring(symbol).blocks
        if example_state(blocks) == "shown":
            message = f"the example of '{case.surface.name(symbol)}' is shown but never run"
            yield Diagnostic(
                next(filter(is_example, blocks)).text.position(0), "untested-example", message, symbol.id, symbol.name
            )
