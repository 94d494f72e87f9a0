"""Gathers symbols, and gives each its comment."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from refwright.extract.cpp.comments import Comment, read_comment
from refwright.extract.cpp.macros import Macro
from refwright.extract.cpp.tokens import MacroCall, Token
from refwright.model.cpp import Access, CppParameter, CppSymbol, Remark
from refwright.source.text import Text

_LONGEST_MACRO = 80
_FARTHEST = 4000
_UP_TO_DEFINE = re.compile(r"(?:\s*+#\s*(?:if|el|undef|define)(?:.*\\\n)*+.*\n)*+\s*#\s*define\s+")
_LOST_SUBJECT = re.compile(r"(?m)^[ \t]*#[ \t]*define\b|^[ \t]*#[ \t]*if[^;}]*+[;}](?s:.*)^[ \t]*#[ \t]*endif")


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


class Collector:
    """The symbols and comments that have been read so far."""

    def __init__(self) -> None:
        self.symbols: list[CppSymbol] = []
        self.remarks: list[Remark] = []
        self.labels: list[str] = []
        self.file_comments: list[Text] = []
        self.usings: list[tuple[str, str, str]] = []
        self.last: list[int] = []
        """The indices of the symbols that a trailing comment would describe."""
        self._waiting: list[Comment] = []
        self._waiting_end: Token | None = None
        self._of_calls: dict[MacroCall, tuple[int, list[Comment]]] = {}
        self._open_groups: list[str] = []
        self._conditions = 0

    def comment(self, token: Token, scope: Scope) -> None:
        """Takes a doc comment that stands between declarations."""
        comment = read_comment(token)
        self.labels += comment.labels if comment.bare else ()
        if comment.is_trailing:
            for index in self.last:
                self.symbols[index] = described(self.symbols[index], [comment])
        elif comment.group:
            name, title = comment.group
            self.symbols.append(
                CppSymbol("", name, "group", token.position, doc=comment.text, value=title, groups=comment.groups)
            )
        elif comment.target:
            self.remarks.append(Remark(scope.name, comment.target, comment.text, comment.groups))
        elif comment.is_about_file:
            self.file_comments.append(comment.text)
        elif not comment.is_detached:
            # Of two comments with a blank line between them, the first is about something else.
            between = self._since_comment(token)
            is_adjacent = between is not None and between.count("\n") < 2
            self._waiting = [*self._waiting, comment] if is_adjacent else [comment]
            self._waiting_end = token
        for mark in re.findall(r"(?<![\w\\@])[\\@]([{}]|cond\b|endcond\b)", comment.bare):
            if mark == "{":
                self._open_groups.append(comment.group[0] if comment.group else "")
            elif mark == "}":
                del self._open_groups[-1:]
            else:
                self._conditions = max(self._conditions + (1 if mark == "cond" else -1), 0)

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
        """Drops waiting comments and open groups, so that they do not carry over into the next file."""
        self._waiting, self.last, self._open_groups, self._conditions = [], [], [], 0

    def add(self, symbol: CppSymbol, scope: Scope, comments: list[Comment], name: Token) -> int:
        """Records a symbol, and returns its index."""
        groups = () if scope.is_class else tuple(filter(None, self._open_groups[-1:]))
        is_internal = scope.is_internal or bool(self._conditions)
        symbol = replace(symbol, access=scope.access, header=name.file.header, groups=groups, is_internal=is_internal)
        self.symbols.append(described(symbol, comments))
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
            comments, body = [read_comment(Token(trailing[0], name.file, at))], body[: trailing.start()]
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

    def fold_options(self, scope: Scope) -> None:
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
        is_internal=symbol.is_internal or bool(re.match(r"([\\@]endcond\s+)?[\\@](internal|private)\b", doc.value)),
    )
