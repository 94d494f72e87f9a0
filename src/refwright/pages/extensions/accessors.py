"""sphinx-autosummary-accessors: pages for names such as ``Frame.plot.line``, whose middle part is an accessor."""

from functools import partial

from msgspec.structs import replace

from refwright.model.tree import Directive, Nodes
from refwright.pages.directives.autodoc import auto_object
from refwright.pages.draft import Draft
from refwright.pages.extensions.extension import Extension

_LIKE = {"": "automethod", "attribute": "autoattribute", "callable": "automethod", "method": "automethod"}
"""The directive of autodoc that each is read as, by the end of its name."""


def _accessor(usual: str, draft: Draft, directive: Directive) -> Nodes:
    return auto_object(draft, replace(directive, name=usual))


EXTENSION = Extension(
    names=("sphinx_autosummary_accessors",),
    effect="Entries and pages for the members of an accessor",
    directives={f"autoaccessor{ending}": partial(_accessor, usual) for ending, usual in _LIKE.items()},
    is_always_understood=True,
)
