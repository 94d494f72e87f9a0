"""MyST's directives, which are those of reST written in a fence."""

import re

from refwright.markup.directives.dispatch import read_directive
from refwright.markup.lines import Lines, dedented, tail
from refwright.markup.reader import Reader
from refwright.model.tree import Line, Nodes
from refwright.source.lazy_regex import lazy_regex

DIRECTIVE = lazy_regex(r"(?<![`~:])[`~:]{3,}+ *+\{([\w:-]+)\}")


def read_fenced_directive(reader: Reader, opening: Line, body: Lines) -> Nodes:
    """The nodes for a fence whose first line matches :data:`DIRECTIVE`."""
    match = DIRECTIVE.search(opening.text)
    assert match
    if match[1] == "eval-rst":
        from refwright.markup.rst.reader import RstReader  # Brings in docutils, which Markdown seldom needs.

        inner = RstReader(reader.macros)
        inner.mapped_directives, inner.mapped_roles = reader.mapped_directives, reader.mapped_roles
        inner.faults = reader.faults
        return inner.blocks(dedented(body))
    if (
        match[1] == "code-cell"
    ):  # One that lies inside other markup is no cell of the notebook, and only shows its code.
        if not any(line.text and not line.text.startswith(":") for line in body):
            return ()
        return read_directive(reader, "code-block", _lines(Line("python", opening.at), body), opening.at)
    return read_directive(reader, match[1], _lines(tail(opening, match.end()), body), opening.at + match.start())


def _lines(argument: Line, body: Lines) -> list[Line]:
    """The directive as reST would have it: options as fields, and a blank line before the body."""
    texts = [line.text for line in body]
    if texts[:1] == ["---"] and "---" in texts[1:]:
        end = texts.index("---", 1)
        options = [Line(f":{line.text}", line.at) if line.text[:1].isalpha() else line for line in body[1:end]]
        end += 1
    else:
        end = next((index for index, text in enumerate(texts) if not re.match(r":[\w-]+:(\s|$)", text)), len(texts))
        options = list(body[:end])
    # Values are YAML, in which a string may be quoted.
    options = [Line(re.sub(r"""^(:[\w-]+: +)(["'])(.*)\2$""", r"\1\3", line.text), line.at) for line in options]
    return [argument, *options, Line("", argument.at), *body[end:]]
