"""Gathers symbols, and gives each its comment."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from refwright.extract.cpp.comments import Comment, CommentReader
from refwright.extract.cpp.grouping import Bracket, Grouping
from refwright.extract.cpp.macros import Macro
from refwright.extract.cpp.tokens import MacroCall, SourceFile, Token
from refwright.model.cpp import KEYWORDS, Access, CommentOptions, CppParameter, CppSymbol, MemberGroup, Remark
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_LONGEST_MACRO = 80
_FARTHEST = 4000
_EXAMPLE = lazy_regex(r"[\\@]example(?:\{\w+\})?[ \t]+([\w./-]+\.\w+)")
_UP_TO_DEFINE = lazy_regex(r"(?:\s*+#\s*(?:if|el|undef|define)(?:.*\\\n)*+.*\n)*+\s*#\s*define\s+")
_LOST_SUBJECT = lazy_regex(r"(?m)^[ \t]*#[ \t]*define\b|^[ \t]*#[ \t]*if[^;}]*+[;}](?s:.*)^[ \t]*#[ \t]*endif")


@dataclass
class Scope:
    """A namespace, class or enumeration that is open."""

    name: str = ""
    is_class: bool = False
    access: Access = "public"
    class_depth: int = 0
    is_internal: bool = False
    made: list[tuple[MacroCall, int]] = field(default_factory=list)
    """The indices of its members that macro calls made."""

    def qualified(self, local: str) -> str:
        """The name of something in it."""
        return f"{self.name}::{local}" if self.name and local else self.name or local


class Gathered(Struct, frozen=True):
    """What some stretch of the headers says."""

    symbols: list[CppSymbol]
    remarks: list[Remark]
    usings: list[tuple[str, str, str]]
    labels: list[str]
    file_comments: list[Text]
    member_groups: list[MemberGroup]
    diagnostics: list[Diagnostic]


class Collector:
    """The symbols and comments that have been read so far."""

    def __init__(self, options: CommentOptions) -> None:
        self.reader = CommentReader(options)
        self._shares_in_groups = options.shares_in_groups
        self.symbols: list[CppSymbol] = []
        self.remarks: list[Remark] = []
        self.labels: list[str] = []
        self.file_comments: list[Text] = []
        self.member_groups: list[MemberGroup] = []
        self.has_c_linkage = False
        """Set by the reader while an ``extern "C"`` is open."""
        self.usings: list[tuple[str, str, str]] = []
        self.last: list[int] = []
        """The indices of the symbols that a trailing comment would describe."""
        self._losses: list[Diagnostic] = []
        self._waiting: list[Comment] = []
        self._waiting_end: Token | None = None
        self._of_calls: dict[MacroCall, tuple[int, list[Comment]]] = {}
        self._groupings: dict[SourceFile, Grouping] = defaultdict(Grouping)

    def is_idle(self, file: SourceFile) -> bool:
        """Whether nothing that has been read so far bears on what comes next in a file."""
        return not (self._waiting or self.last or self._groupings[file].is_open)

    def take(self, diagnostics: list[Diagnostic]) -> Gathered:
        """Gives away what has been gathered. Some diagnostics go with it, and their list is emptied too."""
        lists = (self.symbols, self.remarks, self.usings, self.labels, self.file_comments, self.member_groups)
        gathered = Gathered(*lists, [*diagnostics, *self._losses])
        self.symbols, self.remarks, self.usings, self.labels = [], [], [], []
        self.file_comments, self.member_groups, self._losses = [], [], []
        diagnostics.clear()
        return gathered

    def comment(self, token: Token, scope: Scope) -> None:
        """Takes a doc comment that stands between declarations."""
        grouping = self._groupings[token.file]
        for comment in self.reader.read_parts(token):
            if not comment.bare:
                self._describe(comment, token)
                continue
            self.labels += comment.labels
            scope.access = comment.section_access or scope.access
            marks = comment.marks
            if comment.is_trailing:
                self._describe(comment, token)
            elif topic := comment.topic:
                while marks[:1] == ["}"]:  # One comment may close a group, and open the next.
                    grouping.mark(marks.pop(0), scope.name)
                prefix, parents = ("page", ()) if topic.is_page else ("", grouping.groups)
                group = CppSymbol(
                    "", topic.name, "group", token.position, prefix=prefix, value=topic.title, groups=parents
                )
                self.symbols.append(described(group, [comment]))
                grouping.announce(Bracket(group=topic.name))
            elif target := comment.target:
                groups = comment.groups or (() if scope.is_class else grouping.groups)
                self.remarks.append(
                    Remark(
                        scope.name, target, comment.text, groups, is_internal=comment.is_internal, access=comment.access
                    )
                )
            elif comment.is_about_file:
                self.file_comments.append(comment.text)
            elif (title := comment.member_group) is not None:
                while marks[:1] == ["}"]:
                    grouping.mark(marks.pop(0), scope.name)
                self.member_groups.append(MemberGroup(scope.name, title, comment.text))
                grouping.announce(Bracket(scope=scope.name, title=title))
            else:
                self._describe(comment, token)
            for mark in marks:
                grouping.mark(mark, scope.name)

    def _describe(self, comment: Comment, token: Token) -> None:
        """Gives a comment to the declaration before it, or keeps it for the next."""
        if comment.is_trailing:
            for index in self.last:
                self.symbols[index] = described(self.symbols[index], [comment])
        elif not comment.is_detached:
            # Of two comments with a blank line between them, the first is about something else.
            between = self._since_comment(token)
            is_adjacent = between is not None and (between.count("\n") < 2 or _goes_on(comment, between))
            self._waiting = [*self._waiting, comment] if is_adjacent else [comment]
            self._waiting_end = token
        elif token.file.header and (example := _EXAMPLE.search(comment.bare)):
            message = f"the example '{example[1]}' gets no page"
            self._losses.append(Diagnostic.of(token.position, Cause.UNSHOWN_DOXYGEN_FILE, message, name="example"))

    def take_comments(self, first: Token, scope: Scope) -> list[Comment]:
        """The comments for the declaration that starts with a token. All that one macro call declares shares them."""
        comments, self._waiting = self._waiting, []
        # The comment may belong to a declaration in an `#if` branch that was skipped.
        if comments and ((between := self._since_comment(first)) is None or _LOST_SUBJECT.search(between[:_FARTHEST])):
            comments = []
        if first.call is None:
            return comments
        depth, comments = self._of_calls.setdefault(first.call, (scope.class_depth, comments))
        return comments if depth == scope.class_depth else []

    def _since_comment(self, token: Token) -> str | None:
        """The text between the comment that is waiting and a token. None if they are in different files."""
        last = self._waiting_end
        return token.file.text[last.at + len(last.text) : token.at] if last and last.file is token.file else None

    def end_file(self) -> None:
        """Drops waiting comments, so that they do not carry over into the next file."""
        self._waiting, self.last = [], []

    def end_scope(self, scope: Scope, opening: Token) -> None:
        """Finishes a namespace or a class."""
        if scope.is_class:
            self._groupings[opening.file].end_class(scope.name)
        self._fold_options(scope)

    def add(self, symbol: CppSymbol, scope: Scope, comments: list[Comment], name: Token) -> int:
        """Records a symbol, and returns its index."""
        grouping = self._groupings[name.file]
        bracket = grouping.declare(scope.name)
        is_excluded = self.reader.exclusions.covers(name)
        symbol = replace(
            symbol,
            access=scope.access,
            header=name.file.header,
            groups=() if scope.is_class or symbol.owner else grouping.groups,
            member_group=bracket.title if bracket else "",
            is_internal=scope.is_internal or is_excluded,
            has_c_linkage=symbol.has_c_linkage or self.has_c_linkage,
        )
        symbol = described(symbol, comments)
        if bracket and self._shares_in_groups:
            if not symbol.doc:
                symbol = replace(symbol, shares_doc_of=bracket.last_described)
            elif not symbol.is_internal and symbol.access != "private":
                bracket.last_described = symbol.id
        # C and its compatibility macros may define `bool` or `inline`. Only a field of C's can do no harm.
        if symbol.local in KEYWORDS and not (scope.is_class and symbol.kind == "variable"):
            symbol = replace(symbol, local="")
        self.symbols.append(symbol)
        if name.call and scope.is_class:
            scope.made.append((name.call, len(self.symbols) - 1))
        return len(self.symbols) - 1

    def macro(self, macro: Macro, name: Token) -> None:
        """Records a macro, unless it is an include guard, with the comment directly above it or on its line."""
        is_above = bool(self._waiting and _UP_TO_DEFINE.fullmatch(self._since_comment(name) or ""))
        comments = self._waiting if is_above else []
        body = macro.written_body
        if trailing := re.search(r"//[/!]<.*|/\*[*!]<(?s:.*?)\*/", body):
            at = name.file.text.index(trailing[0], name.at)
            comments, body = [self.reader.read(Token(trailing[0], name.file, at))], body[: trailing.start()]
        is_guard = macro.written_parameters is None and not body.strip() and name.file.text.count("#", 0, name.at) <= 2
        self._waiting = [] if is_above else self._waiting
        if not is_guard:
            names = ("..." if parameter == "__VA_ARGS__" else parameter for parameter in macro.parameters)
            parameters = (
                None
                if macro.written_parameters is None
                else tuple(CppParameter(parameter, parameter) for parameter in names)
            )
            value = (
                " ".join(body.split()) if parameters is None and len(body) <= _LONGEST_MACRO and "/" not in body else ""
            )
            symbol = CppSymbol("", macro.name, "macro", name.position, parameters=parameters, value=value)
            self.add(symbol, Scope(), comments, name)

    def _fold_options(self, scope: Scope) -> None:
        """Merges a field and its accessors into one option, if one macro call made them, as ``TORCH_ARG`` does."""
        calls: dict[MacroCall, list[int]] = {}
        for call, index in scope.made:
            calls.setdefault(call, []).append(index)
        for indices in calls.values():
            fields = [self.symbols[index] for index in indices if self.symbols[index].kind == "variable"]
            accessors = [index for index in indices if self.symbols[index].kind == "function"]
            names = {self.symbols[index].local for index in accessors}
            if (
                len(fields) == len(names) == 1
                and len(accessors) > 1
                and fields[0].local.removeprefix("m_").strip("_") in names
            ):
                first = self.symbols[accessors[0]]
                for index in indices:
                    self.symbols[index] = replace(self.symbols[index], local="")
                self.symbols[accessors[0]] = replace(
                    fields[0], local=first.local, kind="option", access=first.access, doc=first.doc or fields[0].doc
                )


def _goes_on(comment: Comment, between: str) -> bool:
    """Whether a comment starts as only the rest of another would, and has no code before it."""
    is_rest = re.match(r"\s*[\\@](t?param|returns?|retval|throws?|details)\b", comment.bare)
    return bool(is_rest) and not re.sub(r"//.*", "", between).strip()


def described(symbol: CppSymbol, comments: list[Comment]) -> CppSymbol:
    """The symbol with some comments added to its own."""
    if not comments:
        return symbol
    texts = [*filter(None, [symbol.doc]), *(comment.text for comment in comments)]
    gap = Text.derived("\n\n", texts[0].position(0))
    doc = Text.join([part for text in texts for part in (gap, text)][1:]) if len(texts) > 1 else texts[0]
    is_deprecated = any(re.search(r"[\\@]deprecated\b", comment.bare) for comment in comments)
    return replace(
        symbol,
        doc=doc,
        groups=tuple(name for comment in comments for name in comment.groups) or symbol.groups,
        deprecated=symbol.deprecated if symbol.deprecated is not None or not is_deprecated else "",
        is_internal=symbol.is_internal or (comments[0].is_internal and not symbol.doc),
        access=next((access for comment in comments if (access := comment.access)), symbol.access),
    )
