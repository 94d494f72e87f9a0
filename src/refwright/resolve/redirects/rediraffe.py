"""sphinxext-rediraffe: ``rediraffe_redirects`` is a table of source files, or names a file with a pair on each line."""

from refwright.resolve.configuration import configuration_file, position_of
from refwright.resolve.redirects.request import Addresses, Request, Requests, pairs_in
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable, join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_SETTING = "rediraffe_redirects"
_NAME = lazy_regex(r"\"[^\"]*\"|'[^']*'|\S+")


def requests(site: Addresses) -> Requests:
    """The extension's redirects. None takes the place of a page."""
    library = site.library
    if not library.options.uses("rediraffe"):
        return
    value, conf = library.options.values.get(_SETTING), configuration_file(library)
    for old, new in pairs_in(value):
        yield _request(site, old, new, position_of(library.files, conf, _SETTING, old, is_key=True))
    if not isinstance(value, str):
        return
    if library.files.is_own_file(file := join(library.docs, value)):
        yield from _listed(site, file)
    else:
        position = position_of(library.files, conf, _SETTING, value)
        message = f"the list of redirects '{value}' is not in the project"
        yield Diagnostic.of(position, Cause.BROKEN_REDIRECT, message, name=value, hint="correct the path")


def _listed(site: Addresses, file: str) -> Requests:
    try:
        lines = site.library.files.read_text(file).value.split("\n")
    except Unreadable as error:
        yield error.diagnostic
        return
    for number, line in enumerate(map(str.strip, lines), start=1):
        if not line or line.startswith("#"):
            continue
        position, names = Position(file, number), [name.strip("\"'") for name in _NAME.findall(line)]
        if len(names) == 2:
            yield _request(site, names[0], names[1], position)
        else:
            message = "a line of redirects must hold the old file and the new one"
            yield Diagnostic.of(
                position, Cause.BROKEN_REDIRECT, message, name=line, hint="quote a name that has spaces"
            )


def _request(site: Addresses, old: str, new: str, position: Position) -> Request:
    if not is_remote(new):
        file, mark, anchor = new.replace("\\", "/").partition("#")
        new = site.url_of(site.page_in(file)) + mark + anchor
    return Request(site.path_of(site.page_in(old.replace("\\", "/"))), new, position)
