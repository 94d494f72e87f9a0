"""``refwright coverage``."""

from refwright.cli.console import report, warn, working, write
from refwright.commands.coverage import measure_project
from refwright.model.coverage import Tally
from refwright.pipeline.context import Context
from refwright.render.coverage import coverage_json, coverage_markdown, coverage_text

_WRITERS = {"text": coverage_text, "json": coverage_json, "markdown": coverage_markdown}


def coverage(context: Context, format_: str) -> int:
    """Prints the coverage. The status is 1 if it is under the threshold."""
    with working(context):
        symbols, diagnostics, lacks_pages = measure_project(context)
    report(diagnostics)
    if lacks_pages:
        warn("note: a tool that refwright does not run makes more reference pages, so too little counts as published")
    write(_WRITERS[format_](symbols))
    total = Tally.of(symbols)
    if total.documented * 100 >= context.settings.fail_under * total.public:
        return 0
    warn(f"{total.share(total.documented)}% is documented, which is under {context.settings.fail_under:g}%")
    return 1
