"""What C, C++ and CUDA headers declare."""

from functools import lru_cache
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from refwright.source.diagnostics import Diagnostic
from refwright.source.recording import record_reads, unrecorded_field
from refwright.source.text import Position, Text

CppKind = Literal[
    "alias",
    "class",
    "concept",
    "enum",
    "enumerator",
    "function",
    "group",  # Doxygen's `\defgroup`, or its `\page`, which has no members.
    "macro",
    "namespace",
    "option",  # The accessors and the field that one macro call makes.
    "struct",
    "union",
    "variable",
]
Access = Literal["public", "protected", "private"]
CLASS_KINDS = ("class", "struct", "union")
SCOPE_KINDS = (*CLASS_KINDS, "namespace", "enum")
MAIN_PAGE = "mainpage"
"""The name of the group that ``\\mainpage`` makes."""
KEYWORDS = frozenset(
    """alignas alignof asm auto bool break case catch char char8_t char16_t char32_t class const const_cast consteval
    constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit extern false float
    for friend goto if inline int long mutable namespace new noexcept nullptr operator private protected public register
    reinterpret_cast return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t
    while""".split()  # noqa: SIM905
)
TEMPLATE_PARAMETERS = "Template parameters"
"""The title that tells their table from that of a function's parameters."""


class CppParameter(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A parameter of a function, template or macro."""

    name: str
    """Empty if it has none."""
    text: str
    """As written, with its name and without its default."""
    default: str = ""
    type: str = ""
    """Without its name or any space, for telling overloads apart."""


class CppSymbol(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One declaration. Each overload is a symbol of its own.

    A declaration reads: ``template``, ``prefix``, the name, any ``parameters``, ``suffix``, and ``= value``.
    """

    scope: str
    """The name of the namespace, class or scoped enumeration that it is in."""
    local: str
    """Its own name. That of a specialisation has its arguments."""
    kind: CppKind
    position: Position
    end_line: int = 0
    doc: Text | None = None
    access: Access = "public"
    template: tuple[CppParameter, ...] | None = None
    prefix: str = ""
    parameters: tuple[CppParameter, ...] | None = None
    suffix: str = ""
    value: str = ""
    """An initialiser, what an alias stands for, or the title of a group."""
    bases: tuple[str, ...] = ()
    """As written, with their access."""
    owner: str = ""
    """For an enumerator, the id of its enumeration."""
    groups: tuple[str, ...] = ()
    header: str = ""
    """What to ``#include`` for it."""
    deprecated: str | None = None
    is_declaration: bool = False
    """Whether it only names a class, or adds to a member that is declared in its class."""
    is_internal: bool = False
    is_foreign: bool = False
    """Whether it was read only because it is a base."""
    other_names: tuple[str, ...] = ()
    """The names that other declarations of the same function give to its parameters."""
    member_group: str = ""
    """The title of the ``\\name`` that it stands under."""
    shares_doc_of: str = ""
    """The id of an earlier member of its group, whose comment is meant for it too."""
    unnamed_type: str = ""
    """For a variable whose struct or union is written in its declaration, the scope of that one's members."""
    has_c_linkage: bool = False
    is_in_source: bool = False
    """Whether it stands in a source file. It then only describes what a header declares."""

    @property
    def name(self) -> str:
        """The qualified name."""
        return f"{self.scope}::{self.local}" if self.scope else self.local

    @property
    def file(self) -> str:
        """Where it is written. Unlike reading :attr:`position`, this does not make cached work depend on its lines."""
        file: str = _position(self).file
        return file

    @property
    def has_doc(self) -> bool:
        """Unlike reading :attr:`doc`, this does not make cached work depend on the comment's words."""
        return _doc(self) is not None

    @property
    def is_page(self) -> bool:
        """Whether it is a ``\\page`` or the ``\\mainpage``."""
        return self.kind == "group" and self.prefix == "page"

    @property
    def needs_doc(self) -> bool:
        """Whether it is public only if described, as most macros and specialisations are not meant for users."""
        return self.kind in ("macro", "group") or (self.local.endswith(">") and self.kind in CLASS_KINDS)

    @property
    def id(self) -> str:
        """Tells overloads apart too."""
        if self.kind != "function":
            return f"{self.kind} {self.name}" if self.kind in ("group", "macro") else self.name
        return f"{self.name}({','.join(map(_TYPE, self.parameters or ()))}){_qualifiers(self.suffix)}"


_TYPE = attrgetter("type")


@lru_cache(maxsize=256)
def _qualifiers(suffix: str) -> str:
    return "".join(word for word in suffix.partition("->")[0].replace("&", " & ").split() if word in ("const", "&"))


CPP_SYMBOL_PARTS = {"doc": ("doc",), "place": ("position", "end_line")}
"""As for a Python symbol, cached work depends on these only if it reads them. It then does so for all overloads."""
record_reads(CppSymbol, "cpp-symbol", CPP_SYMBOL_PARTS, attrgetter("scope", "local"))
_position, _doc = unrecorded_field(CppSymbol, "position"), unrecorded_field(CppSymbol, "doc")
_IN_PARTS = [field for fields in CPP_SYMBOL_PARTS.values() for field in fields]
cpp_outline = attrgetter("file", "has_doc", *(field for field in CppSymbol.__struct_fields__ if field not in _IN_PARTS))
"""Gives the rest of a symbol, as a tuple."""


class Remark(Struct, frozen=True):
    """A comment that names what it describes, with ``\\class`` or the like, and may stand anywhere."""

    scope: str
    target: str
    doc: Text
    groups: tuple[str, ...] = ()
    is_internal: bool = False
    access: Access | None = None


class MemberGroup(Struct, frozen=True):
    """The comment of a ``\\name``, which gathers some members of a scope under a title."""

    scope: str
    title: str
    doc: Text


class CommentOptions(Struct, frozen=True):
    """The settings of a Doxyfile that change what comments say, and what is shown."""

    aliases: tuple[tuple[str, str], ...] = ()
    """``name`` or ``name{count}``, and the text that it stands for."""
    enabled_sections: tuple[str, ...] = ()
    """The labels that are true in ``\\if`` and ``\\cond``."""
    shows_internal: bool = False
    shares_in_groups: bool = False
    """Whether a comment also describes the members of its member group that follow without one."""
    hides_bare_members: bool = False
    hides_bare_classes: bool = False
    """Whether the generated pages leave out those that have no comment."""
    example_folders: tuple[str, ...] = ()
    image_folders: tuple[str, ...] = ()


class Headers(Struct, frozen=True):
    """All that a project's headers say, in the order in which they say it."""

    symbols: tuple[CppSymbol, ...] = ()
    remarks: tuple[Remark, ...] = ()
    usings: tuple[tuple[str, str, str], ...] = ()
    """A scope, a name that it takes from elsewhere or ``*`` for all, and from where."""
    labels: tuple[str, ...] = ()
    """The pages, sections and anchors that comments define."""
    files: tuple[str, ...] = ()
    """Every file that was read."""
    file_comments: tuple[Text, ...] = ()
    """The comments that describe their own file, with ``\\file``."""
    member_groups: tuple[MemberGroup, ...] = ()
    guides: tuple[str, ...] = ()
    """The Markdown files of the Doxyfile's input."""
    lacks_input: bool = False
    """Whether some of the Doxyfile's input is not in the project, as when a build makes it."""
    options: CommentOptions = CommentOptions()
    diagnostics: tuple[Diagnostic, ...] = ()
    """The subject of each is the scope that it is in."""


class HeaderOptions(Struct, frozen=True):
    """Which headers to read, and how. Files and folders are named from the project's root."""

    files: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    """``NAME``, ``NAME=value`` or ``NAME(a, b)=body``."""
    hidden: tuple[str, ...] = ()
    """Patterns for the names of namespaces and classes that are no API."""
    excluded: tuple[str, ...] = ()
    """Patterns for names of any kind that are no API."""
    text_files: tuple[str, ...] = ()
    """The files that hold only comments, such as ``.dox`` files."""
    source_files: tuple[str, ...] = ()
    """The files whose definitions may have the comments that the headers lack."""
    guides: tuple[str, ...] = ()
    """The Markdown files of the Doxyfile's input."""
    lacks_input: bool = False
    """Whether some of the Doxyfile's input is not in the project, as when a build makes it."""
    comments: CommentOptions = CommentOptions()

    @property
    def named_files(self) -> set[str]:
        """The files that are read for their own sake, and not because another includes them."""
        return {*self.files, *self.text_files, *self.source_files}
