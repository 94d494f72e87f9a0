"""Asks the hooks of ``conf.py`` about a page's text, about autodoc's members and about its own roles."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from refwright.api.lookup import Api
from refwright.model.symbols import Symbol
from refwright.model.tree import Nodes
from refwright.pages.library import Library
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files
from refwright.source.text import Text

if TYPE_CHECKING:  # The evaluator is imported only when it is needed, which a build from the cache avoids.
    from refwright.evaluate.scripts.interpreter import Interpreter
    from refwright.evaluate.scripts.sphinx import Conf

GALLERY_ORDER = "gallery-order"
"""Followed by a space and a key of ``sphinx_gallery_conf``, it is the hook for an order that is given as code."""
ROLE = "role"
"""Followed by a space and a name, it is the hook for a role that is a function."""


def follow_conf(api: Api, files: Files, docs: str, environment: Mapping[str, str] | None = None) -> "Conf":
    """Follows the ``conf.py`` in a folder, with its ``setup`` and its first hooks."""
    from refwright.evaluate.scripts.sphinx import Conf

    conf = Conf(api, files, docs, render_template, environment)
    conf.start()
    return conf


def hooked_source(library: Library, name: str, text: Text) -> tuple[Text, list[Diagnostic]]:
    """A page's text after the ``source-read`` hooks, and what of them could not be followed."""
    if "source-read" not in library.options.hooks:
        return text, []
    return _conf(library).read_source(name, text)


def is_skipped(
    library: Library, owner: Symbol, name: str, member: Symbol, *, skip: bool
) -> tuple[bool, list[Diagnostic]]:
    """Whether autodoc leaves out a member, once the ``autodoc-skip-member`` hooks have had their say on ``skip``."""
    if "autodoc-skip-member" not in library.options.hooks:
        return skip, []
    what = "exception" if owner.kind == "class" and library.api.is_exception(owner) else owner.kind
    # An inherited member comes up under every class, and the hooks are not told which that is.
    key = ("skipped", what, name, member.id, member.kind, skip)
    return library.memo.get(key, lambda: _conf(library).skips_member(what, name, member, skip=skip))


def own_role(library: Library, name: str, text: str, at: int) -> Nodes | None:
    """What the project's function for a role gives. None if there is none, or its result is unknown."""
    return _conf(library).apply_role(name, text, at) if f"{ROLE} {name}" in library.options.hooks else None


def gallery_sort_keys(library: Library, setting: str, folder: str, names: list[str]) -> list[Any] | None:
    """What the project's own code for the order of a gallery gives for each name. None if that is unknown."""
    from refwright.evaluate.scripts.gallery_order import sort_keys

    conf = _conf(library)
    return sort_keys(conf.interpreter, conf.variables.get("sphinx_gallery_conf"), setting, folder, names)


def _conf(library: Library) -> "Conf":
    assert library.conf, "the options name a hook only where conf.py was followed"
    return library.conf.get()


def render_template(interpreter: "Interpreter", text: str, values: Mapping[str, Any], options: dict[str, Any]) -> Any:
    """Renders Jinja for a script. A text with no Jinja in it is its own output."""
    if options.keys() <= {"load"} and not any(start in text for start in ("{{", "{%", "{#")):
        return text
    from refwright.pages.script_templates import render  # This brings in Jinja.

    return render(interpreter, text, values, options)
