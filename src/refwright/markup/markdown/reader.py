"""The Markdown reader. It imports markdown-it only for a text that needs it, as that takes a tenth of a rebuild."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from refwright.markup.directives.code import literal_block
from refwright.markup.docstring.sections import read_sections
from refwright.markup.lines import Lines, joined, trimmed
from refwright.markup.markdown.simple import read_simple_blocks, read_simple_inline
from refwright.markup.reader import MAX_DEPTH, TOO_DEEP, Reader
from refwright.model.tree import Nodes
from refwright.source.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DEFINITION = lazy_regex(r"\[[^\]^]+\]: ")


class MarkdownReader(Reader):
    """Reads one page or docstring."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        super().__init__(macros)
        self.definitions: dict[str, Any] = {}
        """The link definitions and abbreviations seen so far, which nested blocks share."""
        self._depth = 0

    def parser(self) -> "MarkdownIt":
        """The parser of this dialect."""
        from refwright.markup.markdown.syntax import parser

        return parser(self.extensions)

    def command(self, written: str, at: int) -> Nodes:
        """The nodes for a command, in a dialect that has any."""
        return (written,)

    def block_command(self, lines: Lines) -> Nodes:
        """The nodes for a block that only a dialect has."""
        return (literal_block(lines, "text"),)

    def blocks(self, lines: Lines) -> Nodes:
        if not (lines := trimmed(lines)):
            return ()
        if self.keeps_words() and self._depth < MAX_DEPTH and (simple := read_simple_blocks(lines)):
            return simple
        self._depth += 1
        deepest = None
        try:
            # The parser would end a line at the `\r` that `\rho` becomes in a docstring, and so miscount them.
            tokens = self.parser().parse(joined(lines).replace("\r", " "), self.definitions)
            # What lies deeper, the parser drops without a word.
            deepest = next((token.map[0] for token in tokens if token.level >= MAX_DEPTH - 1 and token.map), None)
            if self._depth > MAX_DEPTH or deepest is not None:
                raise RecursionError
            return self._converted(lines, tokens)
        except RecursionError:
            self.report(lines[deepest or 0].at, TOO_DEEP)
            return (literal_block(lines, "text"),)
        finally:
            self._depth -= 1

    def inline(self, lines: Lines) -> Nodes:
        if self.keeps_words() and (simple := read_simple_inline(joined(lines))):
            return simple
        tokens = self.parser().parseInline(joined(lines), self.definitions)
        return self._converted(lines, tokens) if lines else ()

    def description(self, lines: Lines) -> Nodes:
        # The sections are read one by one, so the definitions, which come last, are gathered first.
        if definitions := [line.text for line in lines if _DEFINITION.match(line.text)]:
            from refwright.markup.markdown.syntax import parser

            parser().parse("\n\n".join(definitions), self.definitions)
        return read_sections(self, lines)

    def keeps_words(self) -> bool:
        """Whether plain words stay as they are."""
        return "emoji" not in self.extensions and "abbreviations" not in self.definitions

    def _converted(self, lines: Lines, tokens: "list[Token]") -> Nodes:
        from refwright.markup.markdown.converter import converted

        return converted(self, lines, tokens)
