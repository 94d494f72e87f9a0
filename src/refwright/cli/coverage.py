"""``refwright coverage``."""

from refwright.cli.console import progress_display, report, warn, write
from refwright.coverage.measure import measure
from refwright.model.coverage import Tally
from refwright.pipeline.load import Run, load_project
from refwright.pipeline.surveying import survey_project
from refwright.render.coverage import coverage_json, coverage_markdown, coverage_text
from refwright.runtime.pool import Pool
from refwright.source.diagnostics import UsageError

_WRITERS = {"text": coverage_text, "json": coverage_json, "markdown": coverage_markdown}


def coverage(run: Run, format_: str) -> int:
    """Prints the coverage. The status is 1 if it is under the threshold."""
    with progress_display() as progress:
        run.pool = Pool(run.settings.jobs, progress)
        project = load_project(run)
        if not project.modules and not project.cpp.public and not project.operators.public:
            raise UsageError(
                "coverage starts from the code, and none was read; name it with --package, --headers or --operators"
            )
        survey = survey_project(project, run)
    run.cache.prune()
    run.cache.save()
    report(sorted(project.diagnostics))
    if survey.has_reference and project.options.generates_reference:
        warn("note: a tool that refwright does not run makes more reference pages, so too little counts as published")
    symbols = measure(survey)
    write(_WRITERS[format_](symbols))
    total = Tally.of(symbols)
    if is_short := total.documented * 100 < run.settings.fail_under * total.public:
        warn(f"{total.share(total.documented)}% is documented, which is under {run.settings.fail_under:g}%")
    return int(is_short)
