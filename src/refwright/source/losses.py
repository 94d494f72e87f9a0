"""What a site lacks, compared with what its sources ask for.

The log, the notices on pages, ``--fail-on-loss`` and ``migrate`` all read this one list. To report a loss, make a
diagnostic whose cause has a remedy here.
"""

from collections.abc import Iterable

from msgspec import Struct

from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position

_MAKE_IT = "run the script or extension that makes it, and name the result in [extra-pages]"
_CORRECT_PATH = "correct the path, or add the file"
_USE_CHECKOUT = "build from a checkout of the repository"

REMEDIES: dict[Cause, str] = {
    Cause.UNKNOWN_DIRECTIVE: "map it to a template in [directives]",
    Cause.UNKNOWN_ROLE: "map it to a template in [roles]",
    Cause.UNKNOWN_EMOJI: "write the character itself",
    Cause.UNCONVERTED_FORMULA: "define the command as a macro in the MathJax or KaTeX settings, or spell it out",
    Cause.FORMULA_LIMIT: "split the formula",
    Cause.PARAGRAPH_LIMIT: "split the paragraph",
    Cause.UNEVALUATED_CONDITION: "test a setting whose value can be computed, or use 'only' with a tag",
    Cause.UNREAD_RAW_SOURCE: "keep the HTML in a file of the project, or write it into the page",
    Cause.UNREAD_STANDARD_INCLUDE: "define the substitutions that the page uses, or write their characters",
    Cause.UNEXPANDED_SNIPPET: "keep the text in a file of the project, and name that file",
    Cause.UNSUPPORTED_OPTION: "write what the option would add into the page",
    Cause.UNDRAWN_DIAGRAM: "draw it beforehand, and show the picture as an image",
    Cause.UNRUN_CODE: "build with --run, and keep the outputs folder",
    Cause.FAILED_CODE: "mend the code or install what it needs, and build with --run again",
    Cause.REMOTE_IMAGE: "set remote-images = true, or keep a copy in the project",
    Cause.REMOVED_HTML: 'set raw-html = "trust" if the pages and docstrings can be trusted',
    Cause.UNSUPPORTED_EXTENSION: "map its markup in [directives] and [roles], and name its pages in [extra-pages]",
    Cause.UNFOLLOWED_HOOK: "make its change in the sources, or name what it writes in [extra-pages]",
    Cause.UNFOLLOWED_STATEMENT: "run it beforehand, and name what it writes in [extra-pages]",
    Cause.UNKNOWN_SETTING_VALUE: "give it a value that does not need the environment or another library",
    Cause.CONFIGURATION_LIMIT: "run it beforehand, and name what it writes in [extra-pages]",
    Cause.UNRENDERED_PAGE: "render it beforehand, and name the result in [extra-pages]",
    Cause.UNLOADED_STYLE_SHEET: "keep a copy in the project, and name it in 'extra-css'",
    Cause.UNCHECKED_LINK: "correct the address, or name what it leads to in [extra-pages]",
    Cause.UNRESOLVED_REFERENCE: "correct the name, or link to its address",
    Cause.UNREAD_CONFIGURATION: "list the pages in a toctree on the front page",
    Cause.OTHER_DOC_SET: "build it alone with --docs, or list every set in [docs]",
    Cause.NO_HEADERS: "name the headers with --headers",
    Cause.NO_SCHEMAS: "name the schemas with --operators",
    Cause.UNREAD_OBJECT: "install its library, name its package with --package, or use --inspect if it is native",
    Cause.UNREAD_PUBLIC_NAME: "use --inspect, or add a stub file",
    Cause.UNREAD_BASE: "install that library in the project's environment, or name the environment with --python",
    Cause.UNREAD_CPP_OBJECT: "name its header with --headers",
    Cause.UNMATCHED_OVERLOAD: "write the parameters' types as the header does",
    Cause.UNREAD_SIGNATURE: "correct the declaration, or take the macros out of it",
    Cause.UNREAD_HEADER: "set the macros that it needs in 'defines', or leave it out with 'exclude'",
    Cause.UNREAD_DEFINITIONS: "write a 'def' for each operator",
    Cause.UNSHOWN_DOXYGEN_FILE: "show code with \\include or \\snippet, and a diagram with \\image",
    Cause.UNFOUND_DOXYGEN_FILE: "name its folder in the Doxyfile, or run what makes the file",
    Cause.UNDEFINED_MACRO: "name the macro's folder with --include-dir, or set it in 'defines'",
    Cause.COMPUTED_DOCSTRING: "use --inspect, or write the text out",
    Cause.COMPUTED_MEMBERS: "name the members in the directive, or write __all__ out",
    Cause.EVALUATOR_LIMIT: "use --inspect",
    Cause.PAGE_FROM_EXTENSION: _MAKE_IT,
    Cause.PAGE_IN_OTHER_FORMAT: "convert it to Markdown or reST, and name the result in [extra-pages]",
    Cause.PAGE_NOT_IN_ARCHIVE: _USE_CHECKOUT,
    Cause.FILE_FROM_SCRIPT: _MAKE_IT,
    Cause.FILE_NOT_IN_ARCHIVE: _USE_CHECKOUT,
    Cause.IN_SUBMODULE: "run `git submodule update --init`",
    Cause.FILE_OF_UNREAD_MANUAL: "name the docs folder with --docs",
    Cause.UNREADABLE_SOURCE: "mend the file, or leave it out with 'exclude'",
    Cause.MISSING_PAGE: "correct the name, or add the page",
    Cause.MISSING_INCLUDE: _CORRECT_PATH,
    Cause.MISSING_INCLUDE_PART: "correct the marker, the lines or the name of the object",
    Cause.MISSING_IMAGE: _CORRECT_PATH,
    Cause.MISSING_DOWNLOAD: _CORRECT_PATH,
    Cause.FILE_OUTSIDE_PROJECT: "move the file into the project",
    Cause.MISSING_TEMPLATE: "correct the name, or add the template",
    Cause.BROKEN_TEMPLATE: "mend the template",
    Cause.MISSING_OBJECT: "correct the name, or take it off the page",
    Cause.ENDLESS_INCLUDE: "break the circle of includes",
    Cause.ENDLESS_DEFINITION: "break the circle of definitions",
    Cause.UNBUILT_VERSION: "leave it out of 'versions'",
    Cause.BROKEN_REDIRECT: "point it at a page of the site",
    Cause.MISSING_CITATION: "correct the name, or add the work to the bibliography",
}
"""What a maintainer can do about each cause. A cause that is not here loses nothing."""


class Loss(Struct, frozen=True, order=True):
    """One thing that was left out or not understood."""

    kind: Cause
    name: str
    """The directive, role, extension, file, page or object."""
    place: Position
    message: str
    remedy: str


def is_loss(diagnostic: Diagnostic) -> bool:
    """Whether the site lacks something because of what a diagnostic reports."""
    return diagnostic.cause in REMEDIES


def losses_among(diagnostics: Iterable[Diagnostic]) -> list[Loss]:
    """The losses, each once, in order of kind, name and place. A diagnostic's own hint replaces the usual remedy."""
    losses = {
        Loss(
            kind=diagnostic.cause,
            name=diagnostic.name,
            place=diagnostic.position,
            message=diagnostic.message,
            remedy=diagnostic.hint or REMEDIES[diagnostic.cause],
        )
        for diagnostic in diagnostics
        if diagnostic.cause is not None and is_loss(diagnostic)
    }
    return sorted(losses)
