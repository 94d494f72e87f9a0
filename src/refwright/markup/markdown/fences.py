"""Fenced and indented code, with the options that superfences and markdown-exec write after the language."""

import re

from msgspec.structs import replace

from refwright.markup.directives.code import listing
from refwright.markup.lines import Lines, joined, starts_of
from refwright.markup.markdown.outputs import marked_test
from refwright.markup.reader import Reader
from refwright.markup.sessions import is_session
from refwright.model.tree import Code, Nodes, Paragraph
from refwright.source.lazy_regex import lazy_regex

_OPTION = lazy_regex(r"""\b(\w++)=(?:"([^"]*)"|'([^']*)'|([^\s}]+))""")
_FALSE = ("", "0", "no", "off", "false")


def is_on(value: str) -> bool:
    """Whether markdown-exec takes an option's value for true."""
    return value.lower() not in _FALSE


def read_code(reader: Reader, info: str, lines: Lines, at: int) -> Nodes:
    """The nodes for a block of code.

    Args:
        reader: Records its faults.
        info: What follows the opening fence.
        lines: The code.
        at: Where the block starts.
    """
    language = next(iter(re.findall(r"[\w+#-]+", _OPTION.sub("", info))), "").lower()
    text = joined(lines).rstrip("\n")
    start = lines[0].at if lines else at
    if language == "math":
        return (Paragraph((reader.math(text.strip(), start, display=True),), start),)
    written = {name: "".join(forms) for name, *forms in _OPTION.findall(info)}
    options = {"emphasize-lines": written.get("hl_lines", "").replace(" ", ",")}
    if "linenums" in written:
        options["lineno-start"] = written["linenums"].partition(" ")[0]
    caption = (written["title"],) if written.get("title") else ()
    starts = starts_of(lines[: text.count("\n") + 1])
    code = listing(Code(text, language, start, line_starts=starts), options, caption)
    if "exec-fences" in reader.extensions and (is_on(written.get("exec", "")) or language == "pyodide"):
        code = replace(code, exec_options={"exec": "true", **written})
    if not (test := marked_test(info)):
        return (code,)
    return (replace(code, test=replace(test, kind="session") if is_session(code.text) else test),)
