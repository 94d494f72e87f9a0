"""Why a diagnostic was made. Code tells diagnostics apart by their cause, and never by their message."""

from enum import StrEnum
from typing import Literal, Self

ReadingRule = Literal["bad-markup", "bad-math", "broken-reference", "unreadable-source", "unsupported-directive"]
"""The rules whose diagnostics come from reading a project, before any check runs."""

_NOTE: ReadingRule = "unsupported-directive"


class Cause(StrEnum):
    """One reason for a diagnostic, with the public rule that reports it.

    Each docstring ends by saying what the diagnostic's ``name`` holds, if it holds anything.
    """

    rule: ReadingRule

    def __new__(cls, value: str, rule: ReadingRule) -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.rule = rule
        return member

    @property
    def is_note(self) -> bool:
        """Whether it is a limit of refwright's, and so no fault of the project."""
        return self.rule == _NOTE

    # Notes about markup that is not understood.
    UNKNOWN_DIRECTIVE = "unknown-directive", _NOTE
    """Only its readable content is kept. Names the directive."""
    UNKNOWN_ROLE = "unknown-role", _NOTE
    """Its text is shown without a link. Names the role."""
    UNKNOWN_EMOJI = "unknown-emoji", _NOTE
    """It is shown by its name. Names the emoji."""
    UNCONVERTED_FORMULA = "unconverted-formula", _NOTE
    """It may be valid LaTeX, and is shown as source. Names the command or character at which converting stopped."""
    FORMULA_LIMIT = "formula-limit", _NOTE
    """A formula is too large to convert. Names its first words."""
    PARAGRAPH_LIMIT = "paragraph-limit", _NOTE
    """A paragraph is too long to parse, and is shown as written. Names its first words."""
    UNEVALUATED_CONDITION = "unevaluated-condition", _NOTE
    """A condition cannot be evaluated, so its content is shown. Names the condition."""
    UNREAD_RAW_SOURCE = "unread-raw-source", _NOTE
    """A ``raw`` directive takes its HTML from elsewhere. Names the file or address."""
    UNREAD_STANDARD_INCLUDE = "unread-standard-include", _NOTE
    """An ``include`` asks for one of docutils' own files. Names the file."""
    UNEXPANDED_SNIPPET = "unexpanded-snippet", _NOTE
    """A snippet or an include of Markdown names an address or a pattern. Names that."""

    UNSUPPORTED_OPTION = "unsupported-option", _NOTE
    """An option that would add content has no effect. Names the option."""
    UNDRAWN_DIAGRAM = "undrawn-diagram", _NOTE
    """A diagram is shown as its source. Names its language."""
    UNRUN_CODE = "unrun-code", _NOTE
    """A figure or an output would come from running code. Names the directive or the fence."""
    FAILED_CODE = "failed-code", _NOTE
    """The stored run of some code failed, so outputs are missing. Names the directive or the kind of page."""
    REMOTE_IMAGE = "remote-image", _NOTE
    """An image on another host is shown as a link. Names the host."""
    REMOVED_HTML = "removed-html", _NOTE
    """Raw HTML that a reader would see or use was removed as unsafe. Names the tag."""

    # Notes about the configuration of the pages.
    UNSUPPORTED_EXTENSION = "unsupported-extension", _NOTE
    """An extension or a plugin has no effect. Names it."""
    UNFOLLOWED_HOOK = "unfollowed-hook", _NOTE
    """A function that the configuration registers is not applied. Names the event, file or patch."""
    UNFOLLOWED_STATEMENT = "unfollowed-statement", _NOTE
    """A statement that may write pages or change settings cannot be evaluated. Names what it calls or tests."""
    UNKNOWN_SETTING_VALUE = "unknown-setting-value", _NOTE
    """A setting's value cannot be computed, so its default applies. Names the setting."""
    CONFIGURATION_LIMIT = "configuration-limit", _NOTE
    """A statement goes beyond a limit of the evaluator. Names the file."""
    UNRENDERED_PAGE = "unrendered-page", _NOTE
    """A page, or a part of it, is a template that cannot be rendered. Names the page."""
    UNLOADED_STYLE_SHEET = "unloaded-style-sheet", _NOTE
    """A style sheet of the configuration is on another host, or is not in the project. Names it."""
    UNREAD_CONFIGURATION = "unread-configuration", _NOTE
    """The pages are configured for a tool that is not supported. Names its file."""
    OTHER_DOC_SET = "other-doc-set", _NOTE
    """The project has another folder of pages, which is not built. Names the folder."""

    # Notes about code that was not read, or not followed.
    NO_HEADERS = "no-headers", _NOTE
    """A directive needs C++ headers, and none were read. Names the directive."""
    NO_SCHEMAS = "no-schemas", _NOTE
    """A directive needs operator schemas, and none were read. Names the directive."""
    UNREAD_OBJECT = "unread-object", _NOTE
    """A page asks for an object that is native, made at run time or another library's. Names the object."""
    UNREAD_PUBLIC_NAME = "unread-public-name", _NOTE
    """A module offers such objects, which its generated page only lists. Names the first of them."""
    UNREAD_BASE = "unread-base", _NOTE
    """A page asks for inherited members, and a base is another library's. Names the base."""
    UNREAD_CPP_OBJECT = "unread-cpp-object", _NOTE
    """A page asks for something in a header that was not read. Names the object."""
    UNMATCHED_OVERLOAD = "unmatched-overload", _NOTE
    """A page asks for an overload by parameters that fit none, so all are shown. Names the function."""
    UNREAD_SIGNATURE = "unread-signature", _NOTE
    """No name can be found in a C or C++ declaration that a page writes out. Names the declaration."""
    UNREAD_HEADER = "unread-header", _NOTE
    """A header has faults, and the written pages show only other headers. Names the file."""
    UNREAD_DEFINITIONS = "unread-definitions", _NOTE
    """A statement of TableGen that repeats or chooses definitions is not followed. Names its keyword."""
    UNFOUND_DOXYGEN_FILE = "unfound-doxygen-file", _NOTE
    """An example or a picture that a comment names is in none of the Doxyfile's folders. Names the file."""
    UNSHOWN_DOXYGEN_FILE = "unshown-doxygen-file", _NOTE
    """A comment takes in a file by a command that is not supported. Names the command."""
    UNDEFINED_MACRO = "undefined-macro", _NOTE
    """What a call of an unknown macro declares is left out. Names the macro."""
    COMPUTED_DOCSTRING = "computed-docstring", _NOTE
    """A page shows a docstring of which a part cannot be evaluated. Names the object."""
    COMPUTED_MEMBERS = "computed-members", _NOTE
    """A page asks for all that a module exports, and a part of ``__all__`` cannot be evaluated. Names the module."""
    EVALUATOR_LIMIT = "evaluator-limit", _NOTE
    """Evaluation stopped at a limit, so computed docstrings are incomplete. Names the module."""

    # Notes about pages and files that are absent for a good reason. Each names the page or file.
    PAGE_FROM_EXTENSION = "page-from-extension", _NOTE
    """An extension or a script would write the page."""
    PAGE_IN_OTHER_FORMAT = "page-in-other-format", _NOTE
    """The page is a notebook or a script."""
    PAGE_NOT_IN_ARCHIVE = "page-not-in-archive", _NOTE
    """The project is a source archive, which may leave the page out."""
    FILE_FROM_SCRIPT = "file-from-script", _NOTE
    """An extension or a script may make the file."""
    FILE_NOT_IN_ARCHIVE = "file-not-in-archive", _NOTE
    """The project is a source archive, which may leave the file out."""
    IN_SUBMODULE = "in-submodule", _NOTE
    """The page or file would lie in a git submodule that is not checked out."""
    UNCHECKED_LINK = "unchecked-link", _NOTE
    """A relative link leads to nothing in the site, but something unread may supply it. Names the address."""
    UNRESOLVED_REFERENCE = "unresolved-reference", _NOTE
    """A label, term or page may come from something that was not read, and is shown as text. Names it."""
    FILE_OF_UNREAD_MANUAL = "file-of-unread-manual", _NOTE
    """A docstring asks for a file, and the manual that would hold it was not read."""

    # Problems after which a page lacks content.
    UNREADABLE_SOURCE = "unreadable-source", "unreadable-source"
    """A page, module or other file, or a part of one, cannot be read. Names the file."""
    MISSING_PAGE = "missing-page", "broken-reference"
    """A toctree or a link leads to no page. Names the page."""
    MISSING_INCLUDE = "missing-include", "broken-reference"
    """Names the file."""
    MISSING_INCLUDE_PART = "missing-include-part", "broken-reference"
    """An included file lacks the marker, lines or object that was asked for. Names the file."""
    MISSING_IMAGE = "missing-image", "broken-reference"
    """Names the file."""
    MISSING_DOWNLOAD = "missing-download", "broken-reference"
    """Names the file."""
    FILE_OUTSIDE_PROJECT = "file-outside-project", "broken-reference"
    """An include, image or download leads out of the project. Names the file."""
    MISSING_TEMPLATE = "missing-template", "broken-reference"
    """An autosummary template, or one that it builds on, does not exist. Names the template."""
    BROKEN_TEMPLATE = "broken-template", "bad-markup"
    """A template cannot be rendered. Names the file in which it failed, or the directive or role that it is for."""
    MISSING_OBJECT = "missing-object", "broken-reference"
    """A directive asks for an object or operator that the code lacks. Names it."""
    ENDLESS_INCLUDE = "endless-include", "bad-markup"
    """A file includes itself, or includes go beyond the limit. Names the file."""
    ENDLESS_DEFINITION = "endless-definition", "bad-markup"
    """A substitution or link target is defined by itself, or goes beyond the limit. Names it."""

    UNBUILT_VERSION = "unbuilt-version", "unreadable-source"
    """A tag or a branch cannot be built, and is left out of the site. Names it."""
    BROKEN_REDIRECT = "broken-redirect", "broken-reference"
    """A redirect leads to no page, or in a circle. Names the old address."""
    MISSING_CITATION = "missing-citation", "broken-reference"
    """A bibliography, or a work that is cited, does not exist. Names the file or the key."""

    # Problems that leave the content in place.
    BROKEN_LINK = "broken-link", "broken-reference"
    """A cross-reference leads nowhere, and is shown as text."""
    MALFORMED_MARKUP = "malformed-markup", "bad-markup"
    """Any fault of markup that has no cause of its own."""
    IRREGULAR_INDENTATION = "irregular-indentation", "bad-markup"
    """The indentation is wrong for reST, though plain text is free to have it."""
    CONTROL_CHARACTER = "control-character", "bad-markup"
    """A backslash in a docstring that is not raw made a control character."""
    CONTROL_CHARACTER_IN_FORMULA = "control-character-in-formula", "bad-math"
    """A formula does not convert because of such a character."""
    UNBALANCED_FORMULA = "unbalanced-formula", "bad-math"
    """Its braces, ``\\left`` or ``\\begin`` do not pair up."""

    # Slips that a build passes over, and that only `check` reports.
    MARKUP_SLIP = "markup-slip", "bad-markup"
    """The text parses, but a backtick or a letter shows that something else was meant."""
    MARKDOWN_IN_RST = "markdown-in-rst", "bad-markup"
    """A fence, a link or a list is written as in Markdown, which only matters where Sphinx shows the text."""
    UNDEFINED_MEMBER = "undefined-member", "broken-reference"
    """A reference names a member that neither a class nor its ancestors define. Names it in full."""
    FORMULA_SLIP = "formula-slip", "bad-math"
    """A command lacks its backslash or a formula its role, or a ``$`` is left in it."""
    OPEN_PARENTHESIS = "open-parenthesis", "bad-math"
    """A formula opens a parenthesis that neither it nor a later one closes."""
    REFUSED_BY_KATEX = "refused-by-katex", "bad-math"
    """MathJax sets the formula, and KaTeX does not."""
