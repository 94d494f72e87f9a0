"""``plot``, ``ipython`` and ``jupyter-execute``: the code is shown, and what running it would show is a loss."""

from refwright.model.tree import Code, Directive, Nodes, Paragraph
from refwright.pages.draft import Draft
from refwright.source.causes import Cause
from refwright.source.files import Unreadable, join

_WITHOUT_OUTPUT = {"hide-output", "nofigs", "suppress", "verbatim"}


def unrun_code(draft: Draft, directive: Directive) -> Nodes:
    """The code in the body, or in the script that the argument names."""
    if not directive.options.keys() & _WITHOUT_OUTPUT:
        message = f"'{directive.name}' is not run, so its figure or output is not shown"
        draft.report(directive.at, Cause.UNRUN_CODE, message, directive.name)
    script = _script(draft, directive) if directive.name == "plot" and directive.argument else ()
    caption = (Paragraph((directive.options["caption"],)),) if directive.options.get("caption") else ()
    return (*script, *draft.expand(directive.children), *caption)


def _script(draft: Draft, directive: Directive) -> Nodes:
    """The script of a ``plot``. One that is absent is no further loss, since it was there for its figure."""
    library = draft.library
    folder = str(library.options.values.get("plot_basedir") or ".")
    file = join(library.docs, folder, directive.argument.split()[0])
    if not library.files.is_own_file(file):
        return ()
    try:
        text = library.files.read_text(file, "utf-8")
    except Unreadable:
        return ()
    return (Code(text.value.strip("\n"), "python"),)
