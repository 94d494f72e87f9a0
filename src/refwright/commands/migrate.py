"""``migrate``: all that a build leaves out, the settings that would help, and the old addresses that would break."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from refwright.config.suggestions import suggest_settings
from refwright.model.migration import Migration
from refwright.pipeline.context import Context
from refwright.pipeline.passes import build_site
from refwright.pipeline.sources import Sources
from refwright.runtime.old_site import broken_addresses, read_old_site
from refwright.runtime.output import OutputFolder
from refwright.source.losses import is_loss, losses_among


def plan_migration(context: Context, against: Path | None) -> tuple[Migration, Sources]:
    """Builds the site in a temporary folder, and examines it. Nothing of the project is changed.

    Args:
        context: The project's root and settings, the cache and the workers.
        against: The site that is published today, or its ``objects.inv``.
    """
    old = read_old_site(against) if against else None
    context.settings = replace(context.settings, full_text_search=False)
    with tempfile.TemporaryDirectory(prefix="refwright-") as folder:
        built = build_site(context, OutputFolder(Path(folder)))
        broken = broken_addresses(old, Path(folder)) if old else None
    sources, losses = built.sources, losses_among(built.diagnostics)
    migration = Migration(
        packages=sources.packages,
        doc_sets=[doc_set.folder for doc_set in sources.built_sets],
        passed_over=sources.passed_over,
        losses=losses,
        other_problems=sum(fault.is_problem and not is_loss(fault) for fault in built.diagnostics),
        broken=broken,
        suggestions=suggest_settings(
            context.settings,
            sources.files,
            losses,
            packages=sources.packages,
            passed_over=sources.passed_over,
            docs=sources.docs,
            broken=broken or [],
            places_cpp=built.places_cpp,
        ),
    )
    return migration, sources
