"""The unit of comparison: an object with a public name, in one shape for Python, C++ and operators."""

from dataclasses import dataclass, field

from refwright.model.operators import Operator
from refwright.model.symbols import Signature
from refwright.source.text import Position

DEMANDS = {"abstract", "async", "deleted", "explicit", "final", "frozen"}
"""The traits that break callers when they are added. All other traits break callers when they are removed."""


@dataclass
class Lenience:
    """The calls that work although the signature does not show them, and the parameters that are deprecated."""

    takes_positions: str = ""
    """The decorator that lets keyword-only parameters be passed by position."""
    old_names: dict[str, str] = field(default_factory=dict)
    """Each keyword that a decorator still takes, with the parameter that it becomes. Empty if it is dropped."""
    deprecated: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Item:
    """One object of one state of a project."""

    language: str
    kind: str
    names: list[str]
    """Its public names, the preferred one first."""
    position: Position
    doc: list[str]
    """The words of its description."""
    is_public: bool = True
    signatures: tuple[Signature, ...] = ()
    traits: set[str] = field(default_factory=set)
    """What callers may rely on or must respect, such as ``const`` or ``abstract``."""
    bases: set[str] = field(default_factory=set)
    """The short names of the public classes that it derives from, directly or not."""
    is_deprecated: bool = False
    is_published: bool = True
    lenience: Lenience = field(default_factory=Lenience)
    home: str = ""
    """In Python, the name of its definition."""
    facts: dict[str, str] = field(default_factory=dict)
    """In C++, its ``type``, ``default`` or ``value``."""
    template: tuple[Signature, ...] = ()
    variables: tuple[str, ...] = ()
    """The template parameters that are in scope, which can be renamed without changing the API."""
    fields: tuple[str, ...] = ()
    """The fields of a C++ aggregate, in the order of brace initialisation."""
    lacks_only_doc: bool = False
    """Whether a comment would make it public, so that losing or gaining one changes only the docs."""
    versions: tuple[Operator, ...] = ()
    """An operator's versions, the newest first."""

    @property
    def name(self) -> str:
        """The preferred name."""
        return self.names[0]
