"""sphinxemoji, which defines a substitution such as ``|:rocket:|`` for each emoji."""

from refwright.model.tree import Nodes, Ref
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_NAME = lazy_regex(r":[\w+-]+:")

EXTENSION = Extension(names=("sphinxemoji.sphinxemoji",), effect="The character for a substitution such as `:rocket:`")


def emoji_for(draft: Draft, substitution: Ref) -> Nodes:
    """What a substitution that the page does not define stands for. Empty if it is no emoji."""
    name = substitution.target
    if EXTENSION.names[0] not in draft.library.options.extensions or not _NAME.fullmatch(name):
        return ()
    from rich.emoji import Emoji  # Slow to import.

    if (emoji := Emoji.replace(name)) != name:
        return (emoji,)
    if substitution.origin and (position := substitution.origin.position):
        message = f"the emoji '{name}' is not known, and is shown by its name"
        draft.diagnostics.append(Diagnostic.of(position, Cause.UNKNOWN_EMOJI, message, name=name))
    return (name,)
