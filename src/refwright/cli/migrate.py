"""``refwright migrate``."""

from argparse import Namespace

from refwright.cli.arguments import given_path
from refwright.cli.build import tell_passed_over, what_was_read
from refwright.cli.console import counted, note, working, write
from refwright.commands.migrate import plan_migration
from refwright.config.suggestions import add_settings, settings_text
from refwright.model.migration import Migration
from refwright.pipeline.context import Context
from refwright.render.migration import broken_text, losses_text, migration_json
from refwright.render.terminal import printable


def migrate(context: Context, arguments: Namespace) -> int:
    """Prints every loss, and what to do. It is a report, so the status is 0."""
    against = given_path(context.root, arguments.against) if arguments.against else None
    with working(context):
        migration, sources = plan_migration(context, against)
    tell_passed_over(sources)
    if arguments.format == "json":
        write(migration_json(migration))
    else:
        sections = [f"{what_was_read(sources)}\n", losses_text(migration.losses), broken_text(migration.broken or [])]
        if suggested := settings_text(migration.suggestions):
            sections.append(f"Suggested settings, which --write adds:\n\n{suggested}")
        print(printable("\n".join([*filter(None, sections), _summary(migration)])))
    if arguments.write:
        changed = add_settings(sources.files, context.settings.config, migration.suggestions)
        note(f"the suggested settings are added to {changed}" if changed else "there is no setting to add")
    return 0


def _summary(migration: Migration) -> str:
    sentences = [f"{counted(len(migration.losses), 'loss')}." if migration.losses else "Nothing is left out."]
    if migration.broken:
        sentences.append(f"{counted(len(migration.broken), 'address')} would break.")
    elif migration.broken is not None:
        sentences.append("Every old address keeps working.")
    if migration.other_problems:
        sentences.append(f"`refwright build` also reports {counted(migration.other_problems, 'other problem')}.")
    return " ".join(sentences)
