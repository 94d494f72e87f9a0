"""Fenced and indented code, with the options that superfences and markdown-exec write after the language."""

import re

from msgspec.structs import replace

from refwright.markup.directives.code import listing
from refwright.markup.lines import Lines, joined, starts_of
from refwright.markup.markdown.outputs import marked_test
from refwright.markup.reader import Reader
from refwright.markup.sessions import is_session
from refwright.model.tree import Code, Nodes, Paragraph
from refwright.source.causes import Cause

_OPTION = re.compile(r"""\b(\w++)=(?:"([^"]*)"|'([^']*)'|([^\s}]+))""")
_FALSE = ("", "0", "no", "off", "false")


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
    is_run = written.get("exec", "").lower() not in _FALSE or language == "pyodide"
    if is_run and "exec-fences" in reader.extensions:
        reader.report(at, "this fence is not run, so its output is missing", Cause.UNRUN_CODE, "markdown-exec")
    options = {"emphasize-lines": written.get("hl_lines", "").replace(" ", ",")}
    if "linenums" in written:
        options["lineno-start"] = written["linenums"].partition(" ")[0]
    caption = (written["title"],) if written.get("title") else ()
    starts = starts_of(lines[: text.count("\n") + 1])
    code = listing(Code(text, language, start, line_starts=starts), options, caption)
    if not (test := marked_test(info)):
        return (code,)
    return (replace(code, test=replace(test, kind="session") if is_session(code.text) else test),)
