"""The reST reader."""

import re
from collections.abc import Mapping

from refwright.markup.directives.code import literal_block
from refwright.markup.docstring.sections import read_sections
from refwright.markup.lines import Lines, dedented, trimmed
from refwright.markup.reader import MAX_DEPTH, Reader
from refwright.markup.rst.blocks import Converter
from refwright.markup.rst.inline import Anonymous, read_inline
from refwright.markup.rst.machine import structure
from refwright.model.tree import Code, Nodes, Paragraph

# A line that cannot start or continue anything but a paragraph.
_PROSE = re.compile(r"(?!\w+[.)](\s|$))(?:[^\W_]|``\w|:[\w:]+:`).*(?<!::)$")
_FENCE = re.compile(r"```+\s*([\w+#-]*)$")


class RstReader(Reader):
    """Reads one page or docstring."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        super().__init__(macros)
        self._anonymous = Anonymous()
        self._depth = 0

    def blocks(self, lines: Lines) -> Nodes:
        lines = trimmed(lines)
        if not lines:
            return ()
        if all(_PROSE.match(line.text) for line in lines):
            # Most calls are for one parameter's description, which needs no state machine.
            return (Paragraph(self.inline(lines), lines[0].at),)
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                raise RecursionError
            return self._fenced(lines) or self._structured(lines)
        except RecursionError:
            self.report(lines[0].at, "markup is nested too deeply, and is shown as written")
            return (literal_block(lines, "text"),)
        finally:
            self._depth -= 1

    def inline(self, lines: Lines) -> Nodes:
        return read_inline(self, lines, self._anonymous)

    def description(self, lines: Lines) -> Nodes:
        return read_sections(self, lines)

    def _structured(self, lines: Lines) -> Nodes:
        try:
            document = structure([line.text for line in lines])
        except RecursionError:
            raise
        except Exception as error:  # docutils fails in many ways on broken tables; the text must survive.
            self.report(lines[0].at, f"markup cannot be read, and is shown as written ({type(error).__name__})")
            return (literal_block(lines, "text"),)
        return Converter(self, lines, self._anonymous).blocks(document.children)

    def _fenced(self, lines: Lines) -> Nodes:
        """Reads around Markdown's code fences, which docstrings use whatever their markup. Empty if there are none."""
        nodes: Nodes = ()
        taken = index = 0
        while index < len(lines):
            fence = _FENCE.match(lines[index].text)
            # Backticks may also underline or overline a title, but then there are more than three.
            if fence and not lines[index].text.startswith("````"):
                end = next((each for each in range(index + 1, len(lines)) if lines[each].text == "```"), None)
                is_underline = not fence[1] and index and 0 < len(lines[index - 1].text) <= 3
                if end and not is_underline:
                    code = literal_block(dedented(lines[index + 1 : end]))
                    nodes += (*self.blocks(lines[taken:index]), Code(code.text, fence[1].lower(), code.at))
                    taken, index = end + 1, end
            index += 1
        return (*nodes, *self.blocks(lines[taken:])) if nodes else ()
