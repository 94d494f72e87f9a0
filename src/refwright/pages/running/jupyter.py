"""jupyter-sphinx: ``jupyter-execute`` is a notebook's cell on a page, and ``jupyter-kernel`` starts a new namespace."""

from refwright.markup.directives.code import listing
from refwright.model.nodes import of_kind
from refwright.model.runs import RunCell
from refwright.model.tree import Code, Directive, Nodes
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension
from refwright.pages.nodes.code import written_code
from refwright.pages.nodes.outputs import output_nodes
from refwright.pages.running.sessions import Part, join_session, session_name
from refwright.pages.running.store import CellResult
from refwright.source.causes import Cause


def jupyter_execute(draft: Draft, directive: Directive) -> Nodes:
    """The code of the body, or of the file that the argument names, and its outputs."""
    options, at = directive.options, directive.at
    if body := of_kind(Code, directive.children):
        source, code = written_code(draft, body[0]), draft.expand((listing(body[0], options),))
    elif directive.argument and (read := draft.read_file(directive.argument, at)):
        source, code = read, (listing(Code(read.value.strip("\n"), "python"), options),)
    else:
        return ()
    session, _ = session_name(draft, "jupyter", restarts=False)
    is_seen = "hide-output" not in options

    def show(results: list[CellResult]) -> Nodes:
        is_done = all(result.is_done for result in results)
        shown = () if "hide-code" in options and (is_done or not is_seen) else code
        outputs = tuple(node for result in results for node in output_nodes(draft, result.outputs or (), at) if is_seen)
        return (*outputs, *shown) if "code-below" in options else (*shown, *outputs)

    if session.endswith(" in another language"):
        return code
    cell = RunCell(source, may_fail="raises" in options)
    part = Part("notebook", [cell], directive.name, at, is_seen=is_seen, folder=draft.library.docs)
    return join_session(draft, session, part, show)


def jupyter_kernel(draft: Draft, directive: Directive) -> Nodes:
    """Starts a session. The cells for a kernel of another language are only shown."""
    session, _ = session_name(draft, "jupyter", restarts=True)
    if (kernel := directive.argument) and "python" not in kernel.lower():
        session += " in another language"
        draft.report(directive.at, Cause.UNSUPPORTED_OPTION, f"cells for the kernel '{kernel}' are never run", kernel)
    part = Part("notebook", [], "jupyter-execute", directive.at, folder=draft.library.docs)
    return join_session(draft, session, part, lambda _: ())


EXTENSION = Extension(
    names=("jupyter_sphinx", "jupyter_sphinx.execute"),
    effect="`jupyter-execute`, whose outputs [`--run`](running.md) makes",
    directives={"jupyter-kernel": jupyter_kernel},
)
