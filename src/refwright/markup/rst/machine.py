"""docutils' block parser, cut down to finding structure.

Inline text, directives and titles are left as :class:`Pending` nodes for the reader. No registry of
docutils is consulted or changed, so one document cannot affect another, and no directive of
docutils can read a file.
"""

import re
from functools import cache
from types import SimpleNamespace
from typing import Any

from docutils import frontend, languages, nodes, utils
from docutils.parsers.rst import Parser, states

from refwright.markup.rst.outline import session_end


class Pending(nodes.Element):
    """Lines that docutils has delimited and not interpreted. ``line`` is the number of the first."""

    def __init__(self, kind: str, lines: list[str], line: int, name: str = "") -> None:
        super().__init__()
        self.kind = kind
        self.lines = lines
        self.line = line
        self.name = name


def structure(lines: list[str]) -> Any:
    """The docutils document for some lines."""
    document = utils.new_document("", settings())
    memo = SimpleNamespace(
        document=document,
        reporter=document.reporter,
        language=_language(),
        title_styles=[],
        section_level=0,
        section_bubble_up_kludge=False,
        inliner=states.Inliner(),
    )
    memo.inliner.patterns = inliner_patterns()
    machine = _Machine(_STATES, "Body")
    document.reporter.get_source_and_line = machine.get_source_and_line
    machine.run(lines, 0, memo, document)
    machine.unlink()
    return document


@cache
def settings() -> Any:
    """Settings under which docutils prints nothing and never gives up."""
    values = frontend.get_default_settings(Parser)
    values.report_level = values.halt_level = 5
    values.warning_stream = False
    return values


@cache
def inliner_patterns() -> Any:
    """The compiled patterns of docutils' inline parser, which take tens of milliseconds to make."""
    inliner = states.Inliner()
    inliner.init_customizations(settings())
    return inliner.patterns


@cache
def _language() -> Any:
    return languages.get_language("en")


class _LazyStates(dict[str, Any]):
    """Builds a state on first use. docutils builds all fifteen for every list, which is most of its time."""

    def __init__(self, machine: Any) -> None:
        self._machine = machine

    def __missing__(self, name: str) -> Any:
        state = self[name] = _STATE_BY_NAME[name](self._machine)
        if hasattr(self._machine, "memo"):
            state.runtime_init()
        return state


class _Machine(states.NestedStateMachine):
    def add_states(self, state_classes: Any) -> None:
        self.states = _LazyStates(self)

    def run(self, input_lines: Any, input_offset: int, memo: Any, node: Any, match_titles: bool = True) -> Any:
        # Headings are flat in our tree, so they are harmless anywhere.
        return super().run(input_lines, input_offset, memo, node, True)


class _Overrides(states.RSTState):
    def __init__(self, state_machine: Any, debug: bool = False) -> None:
        super().__init__(state_machine, debug)
        self.nested_sm = _Machine
        self.nested_sm_cache = _IDLE_MACHINES

    def inline_text(self, text: str, lineno: int) -> tuple[list[Pending], list[Any]]:
        return [Pending("inline", text.split("\n"), lineno)], []

    def section(self, title: str, source: str, style: Any, lineno: int, messages: list[Any]) -> None:
        self.parent += [Pending("heading", [title], lineno, "".join(style)), *messages]

    def explicit_construct(self, match: re.Match[str]) -> Any:
        for method, pattern in states.Body.explicit.constructs:
            if construct := pattern.match(match.string):
                if method.__name__ == "directive":
                    return self._block("directive", construct, construct[1])
                if method.__name__ == "substitution_def":
                    return self._block("substitution", match)
                start = self.state_machine.abs_line_number()
                try:
                    found, blank_finish = method(self, construct)
                except states.MarkupError as error:
                    return [self.reporter.warning(" ".join(error.args), line=start)], True
                for node in found:
                    node.line = start
                return found, blank_finish
        if match.string.strip() == ".." and self.state_machine.is_next_line_blank():
            return [], True  # An empty comment, which only ends the construct before it.
        return self._block("comment", match)

    def explicit_list(self, blank_finish: bool) -> None:
        """Only exists to warn of a missing blank line after a directive, which does no harm."""

    def _block(self, kind: str, match: re.Match[str], name: str = "") -> tuple[list[Pending], bool]:
        line = self.state_machine.abs_line_number()
        block, _, _, blank_finish = self.state_machine.get_first_known_indented(match.end(), strip_top=False)
        return [Pending(kind, list(block), line, name)], blank_finish


class _BodyOverrides(_Overrides):
    def doctest(self, match: re.Match[str], context: Any, next_state: str) -> tuple[list[Any], str, list[Any]]:
        """Unlike docutils', goes on over a blank line into further prompts or the rest of a printed array."""
        machine = self.state_machine
        line = machine.abs_line_number()
        source = machine.input_lines.data
        start = machine.line_offset
        end = session_end(source, start)
        machine.next_line(end - start - 1)
        self.parent += Pending("doctest", source[start:end], line)
        return [], next_state, []


_IDLE_MACHINES: list[_Machine] = []
_STATE_BY_NAME: dict[str, Any] = {
    state.__name__: type(state.__name__, (_BodyOverrides if state is states.Body else _Overrides, state), {})
    for state in (*states.state_classes, states.QuotedLiteralBlock)
}
_STATES = tuple(_STATE_BY_NAME.values())
