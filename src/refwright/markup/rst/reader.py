"""The reST reader.

It reads the common constructs itself. docutils reads the others, and is imported only when a text has one.
"""

import re
from collections.abc import Mapping

from refwright.markup.directives.code import literal_block
from refwright.markup.directives.dispatch import read_directive
from refwright.markup.docstring.sections import read_sections
from refwright.markup.lines import Lines, between, dedented, first_words, joined, offset_in, tail, trimmed
from refwright.markup.markdown.outputs import with_outputs_paired
from refwright.markup.reader import MAX_DEPTH, TOO_DEEP, Reader
from refwright.markup.rst.anonymous import Anonymous
from refwright.markup.rst.misses import report_near_misses
from refwright.markup.rst.outline import DIRECTIVE, TARGET, Kind, bullet_items, is_one_paragraph, pieces
from refwright.markup.rst.simple_inline import read_simple_inline
from refwright.markup.rst.slips import report_inline_slips, report_joined_directive
from refwright.model.tree import Heading, Item, Line, List, Nodes, Paragraph, Target
from refwright.source.causes import Cause
from refwright.source.lazy_regex import lazy_regex

MAX_PARAGRAPH = 20_000
"""In characters. The time that docutils takes grows with the square of this."""
_DOLLAR_MATH = lazy_regex(r"``.+?``|`[^`]+`|\\.|(\$\$?)([^$]+)\1", re.S)
_MAY_HAVE_MARKUP = lazy_regex(r"[*`|\\@_:](?<!_(?=\w))(?<!:(?!//))")
_MAY_BE_MORE_THAN_WORDS = lazy_regex(r"[*`|\\@_:$.](?<!_(?=\w))(?<!\.(?!\.))")
_FENCE = lazy_regex(r"```+\s*([\w+#-]*)$")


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
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                raise RecursionError
            text = joined(lines)
            if "```" in text and (fenced := self._fenced(lines)):
                return fenced
            if is_one_paragraph(text):
                return (Paragraph(self.inline(lines), lines[0].at),)
            return tuple([node for kind, part in pieces(lines) for node in self._piece(kind, part)])
        except RecursionError:
            self.report(lines[0].at, TOO_DEEP)
            return (literal_block(lines, "text"),)
        finally:
            self._depth -= 1

    def inline(self, lines: Lines) -> Nodes:
        text = joined(lines)
        if len(text) > MAX_PARAGRAPH:
            message = f"this paragraph is shown as written: it has more than {MAX_PARAGRAPH:,} characters"
            self.report(lines[0].at, message, Cause.PARAGRAPH_LIMIT, first_words(text))
            return (text,)
        if text and not self.finds_slips and not _MAY_BE_MORE_THAN_WORDS.search(text):
            return (text,)
        report_near_misses(self, lines, text)
        if self.finds_slips:
            report_inline_slips(self, lines, text)
        nodes: Nodes = ()
        taken = 0
        for formula in _DOLLAR_MATH.finditer(text) if self.has_dollar_math and "$" in text else ():
            if formula[2]:
                math = self.math(formula[2], offset_in(lines, formula.start()), display=formula[1] == "$$")
                nodes += (*self._marked_up(between(lines, text, taken, formula.start())), math)
                taken = formula.end()
        return nodes + self._marked_up(between(lines, text, taken, len(text)) if taken else lines)

    def description(self, lines: Lines) -> Nodes:
        return read_sections(self, lines)

    def _marked_up(self, lines: Lines) -> Nodes:
        text = joined(lines)
        if not _MAY_HAVE_MARKUP.search(text):
            return (text,) if text else ()
        if (nodes := read_simple_inline(self, lines, text, self._anonymous)) is not None:
            return nodes
        from refwright.markup.rst.inline import read_inline

        return read_inline(self, lines, self._anonymous)

    def _piece(self, kind: Kind, lines: Lines) -> Nodes:
        if kind == "paragraph":
            return (Paragraph(self.inline(lines), lines[0].at),)
        if kind == "heading":
            return (Heading(self.inline(lines[:1]), lines[1].text[0], at=lines[0].at),)
        if kind == "bullets":
            return (List("bullet", tuple(Item(self.blocks(item)) for item in bullet_items(lines))),)
        if kind == "session":
            return (literal_block(lines, "pycon"),)
        if kind == "targets":
            return tuple(map(self._target, lines))
        if kind == "orphan":  # Some templates put it on each of thousands of stubs.
            self.meta.append("orphan")
            return ()
        if kind == "directive" and (match := DIRECTIVE.match(lines[0].text)):
            return read_directive(self, match[1], [tail(lines[0], match.end()), *dedented(lines[1:])], lines[0].at)
        return self._structured(lines)

    def _target(self, line: Line) -> Target:
        name, address = TARGET.findall(line.text)[0]
        return Target(name.lower() or self._anonymous.next("_", "target"), address, at=line.at)

    def _structured(self, lines: Lines) -> Nodes:
        from refwright.markup.rst.blocks import Converter
        from refwright.markup.rst.machine import structure

        if self.finds_slips:
            report_joined_directive(self, lines)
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
                end = next((number for number in range(index + 1, len(lines)) if lines[number].text == "```"), None)
                is_underline = not fence[1] and index and 0 < len(lines[index - 1].text) <= 3
                if end and not is_underline:
                    if self.finds_slips:
                        message = "this fence is Markdown, which Sphinx shows as running text; use '.. code-block::'"
                        self.report(lines[index].at, message, Cause.MARKDOWN_IN_RST)
                    code = literal_block(dedented(lines[index + 1 : end]), fence[1].lower())
                    nodes += (*self.blocks(lines[taken:index]), code)
                    taken, index = end + 1, end
            index += 1
        return with_outputs_paired((*nodes, *self.blocks(lines[taken:]))) if nodes else ()
