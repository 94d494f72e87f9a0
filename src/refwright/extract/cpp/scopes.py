"""Cuts the stream of tokens into scopes and single declarations, so that a bad one costs only itself."""

from itertools import accumulate

from msgspec.structs import replace

from refwright.extract.cpp.collector import Collector, Scope, described
from refwright.extract.cpp.comments import ACCESS, Comment, CommentReader
from refwright.extract.cpp.heads import Head, is_macro_name, read_head
from refwright.extract.cpp.macros import TooLarge
from refwright.extract.cpp.members import Unparsed, read_members, split_name
from refwright.extract.cpp.preprocessor import Preprocessor
from refwright.extract.cpp.spelling import Speller, without_noise
from refwright.extract.cpp.tokens import MAX_BRACKETS, Token, find, is_word, joined, outer, split
from refwright.extract.cpp.unclosed import is_unclosed_comment, unclosed_brace
from refwright.model.cpp import Access, CppKind, CppSymbol
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Text

MAX_NESTING = 100
_KINDS: dict[str, CppKind] = {"class": "class", "struct": "struct", "union": "union", "enum": "enum"}
_PARENTHESES = {"(": 1, ")": -1}
_STARTS_ANEW = {"namespace", "template", "using", "typedef", "public", "protected", "private"}


class ScopeReader:
    """Reads the file that a preprocessor has open, with all that it includes."""

    def __init__(self, source: Preprocessor, found: Collector) -> None:
        self._source = source
        self._tokens = source.tokens
        self._found = found
        self._nesting = 0
        self._floor = 1
        """How many files were open when the innermost scope was. If fewer are, the scope was never closed."""
        self._last: Token | None = None
        self._unclosed: set[str] = set()
        """The files in which something is never closed. All that is around it stays open too, which is no news."""

    def read(self) -> None:
        """Reads to the end of the file."""
        while self._source.depth:
            self._scope(Scope())

    def _next(self, *, expands: bool = True) -> Token:
        """The next token. One without text comes only when the file of the innermost scope has ended."""
        while True:
            if self._source.depth < self._floor and self._last:
                return Token("", self._last.file, self._last.at)
            try:
                self._last = token = self._tokens.next() if expands else self._tokens.next_written()
            except TooLarge as error:
                self._report(self._source.place, str(error))
                continue
            text = token.text
            if text and text[0] != "/":
                return token
            if text[:2] == "/*" and is_unclosed_comment(token):
                self._report_unclosed(token, "comment")
                if not token.is_doc:
                    continue
            if text:
                return token
            if self._source.depth < self._floor or not self._nesting:
                self._found.end_file()
                return token

    def _next_in_scope(self) -> Token:
        self._source.is_between_declarations = not self._nesting
        token = self._next()
        self._source.is_between_declarations = False
        return token

    def _scope(self, scope: Scope) -> Token:
        """Reads declarations up to a closing brace or the end of the file, and returns that."""
        while (token := self._next_in_scope()).text not in ("", "}"):
            if token.is_doc:
                self._found.comment(token, scope)
            elif token.text != ";":
                self._declaration(token, scope)
        self._found.take_comments(Token("", token.file, token.at), scope)
        return token

    def _nested(self, scope: Scope, opening: Token) -> Token:
        if self._nesting >= MAX_NESTING:
            return self._too_deep(opening)
        floor, self._floor = self._floor, self._source.depth
        self._nesting += 1
        self._source.is_nested = True
        end = self._scope(scope)
        self._nesting -= 1
        self._source.is_nested, self._floor = bool(self._nesting), floor
        if not end.text:
            self._report_unclosed(opening, "brace")
        self._found.end_scope(scope, opening)
        return end

    def _too_deep(self, opening: Token) -> Token:
        self._report(opening, f"this is not read: it is nested more than {MAX_NESTING} deep")
        return self._body_end(opening)

    def _body_end(self, opening: Token) -> Token:
        """The brace that closes a body whose code is not wanted."""
        return self._braces(opening, expands=False, is_wanted=False)[-1]

    def _braces(self, opening: Token, *, expands: bool, is_wanted: bool = True) -> list[Token]:
        """The tokens from an opening brace to its closing one. If they are not wanted, only some are given."""
        tokens, depth = [opening], 1
        floor, self._floor = self._floor, self._source.depth
        self._nesting += 1
        while depth and tokens[-1].text:
            if not is_wanted:
                self._source.pass_over_plain_code()
            tokens.append(token := self._next(expands=expands))
            depth += (token.text == "{") - (token.text == "}")
        self._nesting -= 1
        self._floor = floor
        if depth:
            self._report_unclosed(opening, "brace")
        return tokens

    def _declaration(self, first: Token, scope: Scope) -> None:
        comments = self._found.take_comments(first, scope)
        tokens: list[Token] = []
        inner: list[tuple[int, Token]] = []
        token, depth = first, 0
        while token.text not in ("", ";", "}"):
            if token.is_doc:
                may_be_head = not depth and tokens and not inner
                if may_be_head and not read_head([*tokens, Token("using", token.file, 0)]).tokens[1:]:
                    self._found.comment(token, scope)  # All before it was a template head, or an unknown macro.
                    comments = self._found.take_comments(token, scope) or comments
                else:
                    inner.append((len(tokens), token))
            elif token.text == ":" and scope.is_class and tokens and (access := self._access(tokens)):
                scope.access = access
                return
            elif token.text == "{":
                head = read_head(tokens)
                if not depth and (self._opened(head, token, scope, comments) or not head.takes_braces):
                    if not self._is_scope(head):
                        self._members(head, self._body_end(token), scope, comments, written=tokens, inner=inner)
                    return
                tokens += [inside for inside in self._braces(token, expands=True) if inside.text and not inside.is_doc]
            else:
                depth += _PARENTHESES.get(token.text, 0)
                tokens.append(token)
            token = self._next()
        if token.text == "}":
            self._tokens.put_back(token)
        self._members(read_head(tokens), token, scope, comments, written=tokens, inner=inner)

    def _access(self, tokens: list[Token]) -> Access | None:
        words = [token.text for token in tokens[-2:]]
        word = words[-1] if words[-1] not in ("slots", "Q_SLOTS") else words[0]
        return ACCESS.get(word) or ("public" if words[-1] in ("signals", "Q_SIGNALS") else None)

    def _is_scope(self, head: Head) -> bool:
        words = [token.text for token in head.tokens[:3]]
        return "namespace" in words[:2] or head.key is not None or (words[:1] == ["extern"] and len(words) == 2)

    def _opened(self, head: Head, opening: Token, scope: Scope, comments: list[Comment]) -> bool:
        """Reads the scope that a brace opens, if it opens one."""
        if not self._is_scope(head):
            return False
        if head.key is not None:
            self._class(head, opening, scope, comments)
        elif head.first == "extern":
            outer_linkage, self._found.has_c_linkage = self._found.has_c_linkage, head.tokens[1].text == '"C"'
            self._nested(scope, opening)
            self._found.has_c_linkage = outer_linkage
        else:
            self._namespace(head, opening, scope, comments)
        return True

    def _namespace(self, head: Head, opening: Token, scope: Scope, comments: list[Comment]) -> None:
        parts = split([token for token in head.tokens if token.text != "namespace"], "::")
        if scope.name.count("::") + len(parts) > MAX_NESTING:
            self._too_deep(opening)
            return
        inner = Scope(scope.name, is_internal=scope.is_internal or not parts)
        for part in filter(None, parts):
            if part[0].text == "inline":  # Its members are used, and so documented, as those of its parent.
                self._found.usings.append((inner.name, part[-1].text, inner.name))
                continue
            symbol = CppSymbol(inner.name, part[0].text, "namespace", part[0].position)
            is_described = part is parts[-1] and not opening.call
            self._found.add(symbol, inner, list(comments) if is_described else [], part[0])
            inner = Scope(symbol.name, is_internal=inner.is_internal)
        self._nested(inner, opening)

    def _class(self, head: Head, opening: Token, scope: Scope, comments: list[Comment]) -> None:
        symbol, name = self._class_symbol(head, scope, opening)
        start = len(self._found.symbols)
        index = self._found.add(symbol, scope, comments, name)
        if symbol.kind == "enum":
            end = self._enumerators(self._found.symbols[index], opening)
        else:
            access: Access = "private" if symbol.kind == "class" else "public"
            if symbol.local[0] == "(":  # An unnamed class goes on with the access around it.
                access = scope.access
            end = self._nested(Scope(symbol.name, True, access, scope.class_depth + 1), opening)
        self._found.symbols[index] = replace(self._found.symbols[index], end_line=end.position.line)
        self._found.last = [index]
        rest: list[Token] = []
        while end.text and (token := self._next()).text not in ("", ";"):
            if token.text == "}" or token.is_doc or (token.gap == "\n" and token.text in {*_STARTS_ANEW, *_KINDS}):
                self._tokens.put_back(token)  # The semicolon is missing.
                break
            rest += self._braces(token, expands=False) if token.text == "{" else [token]
        rest = without_noise([token for token in rest if token.text])[0]
        is_typedef = head.first == "typedef"
        if symbol.local[0] == "(" and symbol.kind != "enum" and not rest:
            self._rename(start, symbol, "")  # The members of an anonymous union are its parent's.
        elif rest and is_typedef and is_word(rest[0].text) and (symbol.local[0] == "(" or symbol.local == rest[0].text):
            self._rename(start, symbol, rest[0].text)
        elif rest:
            kind = Token(symbol.local if symbol.local[0] != "(" else "auto", name.file, name.at, " ")
            self._members(
                read_head([*head.tokens[: head.key], kind, *rest]), rest[-1], scope, comments, written=[], inner=[]
            )
            for at in self._found.last if symbol.local[0] == "(" and symbol.kind != "enum" else ():
                made = self._found.symbols[at]
                prefix = made.prefix.replace("auto", f"{symbol.kind} {{ /* ... */ }}", 1)
                self._found.symbols[at] = replace(made, prefix=prefix, unnamed_type=symbol.name)

    def _class_symbol(self, head: Head, scope: Scope, end: Token) -> tuple[CppSymbol, Token]:
        key = head.tokens[head.key or 0]
        tokens = head.tokens[(head.key or 0) + 1 :]
        is_scoped = key.text == "enum" and bool(tokens) and tokens[0].text in ("class", "struct")
        colon = find(tokens, ":")
        first = 1 if is_scoped else 0
        named = [token for token in tokens[first:colon] if token.text != "final"]
        # Whatever comes before the name is a macro that is not defined.
        starts = [at for at in outer(named) if is_word(named[at].text) and (not at or named[at - 1].text != "::")]
        name = named[starts[-1] :] if starts else []
        spell = Speller(head.whole, end.call, *(token.call for token in name[:1]))
        qualifier, local = split_name(name)
        words = ["final"] if len(named) < colon - first else []
        if head.constraint:
            words.append(spell(head.constraint))
        suffix = " ".join(words)
        symbol = CppSymbol(
            scope.qualified(qualifier),
            local or f"(unnamed at {key.position.line})",
            _KINDS[key.text],
            (name[0] if name else key).position,
            template=None if head.template is None else spell.template(head.template),
            prefix="enum class" if is_scoped else key.text,
            suffix=spell(tokens[colon:]) if key.text == "enum" else suffix,
            bases=tuple(map(spell, split(tokens[colon + 1 :]))) if key.text != "enum" else (),
            deprecated=head.deprecated,
        )
        return symbol, name[0] if name else key

    def _rename(self, start: int, unnamed: CppSymbol, local: str) -> None:
        """Gives a class, and so all that it holds, the name of its typedef."""
        symbols, name = self._found.symbols, replace(unnamed, local=local).name.removesuffix("::")
        symbols[start] = replace(symbols[start], local=local)
        for index in range(start + 1, len(symbols)):
            symbol = symbols[index]
            if symbol.scope == unnamed.name or symbol.scope.startswith(f"{unnamed.name}::"):
                symbol = replace(symbol, scope=name + symbol.scope.removeprefix(unnamed.name))
            symbols[index] = replace(symbol, owner=name) if symbol.owner == unnamed.name else symbol

    def _enumerators(self, enum: CppSymbol, opening: Token) -> Token:
        *tokens, end = self._braces(opening, expands=True)[1:] or [opening]
        inside = Scope(
            enum.name if enum.prefix == "enum class" else enum.scope, access=enum.access, is_internal=enum.is_internal
        )
        last = None
        for part in split(tokens):
            comments = [(self._found.reader.read(token), token) for token in part if token.is_doc]
            code = without_noise([token for token in part if not token.is_doc])[0]
            # A trailing comment comes after the comma, and so stands at the head of the next part.
            earlier = [
                comment
                for comment, token in comments
                if comment.is_trailing and (not code or part.index(token) < part.index(code[0]))
            ]
            if last is not None:
                self._found.symbols[last] = described(self._found.symbols[last], earlier)
            if code and is_word(code[0].text):
                value = Speller(code, code[0].call)(code[find(code, "=") + 1 :])
                symbol = CppSymbol(
                    inside.name, code[0].text, "enumerator", code[0].position, value=value, owner=enum.name
                )
                own = [comment for comment, _ in comments if comment not in earlier and not comment.is_detached]
                last = self._found.add(symbol, inside, own, code[0])
        return end

    def _members(
        self,
        head: Head,
        end: Token,
        scope: Scope,
        comments: list[Comment],
        written: list[Token],
        inner: list[tuple[int, Token]],
    ) -> None:
        found, tokens = self._found, head.tokens
        found.last = []
        if len(tokens) > MAX_BRACKETS and _deepest(tokens) > MAX_BRACKETS:
            self._report(tokens[0], f"this is not read: its brackets are nested more than {MAX_BRACKETS} deep")
            return
        if self._is_using(head, scope):
            return
        if head.key is not None and head.first in _KINDS and self._is_forward(head):
            symbol, name = self._class_symbol(head, scope, end)
            found.last = [found.add(replace(symbol, is_declaration=True), scope, comments, name)]
            return
        try:
            for symbol, name in read_members(head, scope.name, end):
                if head.first != "friend" or comments or end.text == "}":
                    inside = _inner_comments(found.reader, symbol, written, inner) if inner else []
                    found.last.append(found.add(symbol, scope, [*comments, *inside], name))
        except (Unparsed, RecursionError):
            if found.reader.exclusions.covers(tokens[0]):
                return
            if is_macro_name(tokens[0].text) and tokens[0].text not in self._source.macros:
                message = f"macro '{tokens[0].text}' is not defined in what was read, so what it declares is unknown"
                self._report(tokens[0], message, scope, Cause.UNDEFINED_MACRO, tokens[0].text)
            else:
                self._report(tokens[0], f"this declaration cannot be parsed: {joined(tokens)[:80]}", scope=scope)

    def _is_forward(self, head: Head) -> bool:
        named = head.tokens[1 : find(head.tokens, ":")]
        words = [at for at in outer(named) if is_word(named[at].text) and named[at].text not in _KINDS]
        return sum(not at or named[at - 1].text != "::" for at in words) == 1 or (
            bool(words) and is_macro_name(named[words[0]].text)
        )

    def _is_using(self, head: Head, scope: Scope) -> bool:
        """Records ``using namespace a``, ``using a::b`` and ``namespace a = b``, which only change what names mean."""
        if head.first not in ("using", "namespace"):
            return False
        words = [token.text for token in head.tokens]
        if words[:2] == ["using", "namespace"]:
            self._found.usings.append((scope.name, "*", "".join(words[2:])))
        elif head.first == "namespace" and words[2:3] == ["="]:
            self._found.usings.append((scope.name, words[1], "".join(words[3:])))
        elif head.first == "using" and find(head.tokens, "=") == len(words) > 2:
            qualifier, local = split_name([token for token in head.tokens[1:] if token.text != "typename"])
            self._found.usings.append((scope.name, local, f"{qualifier}::{local}"))
        else:
            return False
        return True

    def _report_unclosed(self, opening: Token, noun: str) -> None:
        if opening.file.name not in self._unclosed:
            self._unclosed.add(opening.file.name)
            self._report(unclosed_brace(opening) if noun == "brace" else opening, f"this {noun} is never closed")

    def _report(
        self,
        token: Token,
        message: str,
        scope: Scope | None = None,
        cause: Cause = Cause.UNREADABLE_SOURCE,
        name: str = "",
    ) -> None:
        if token.file.header and not (scope and scope.access == "private"):
            position, subject = token.position, scope.name if scope else ""
            diagnostic = Diagnostic.of(position, cause, message, name=name or position.file, subject=subject)
            self._source.diagnostics.append(diagnostic)


def _deepest(tokens: list[Token]) -> int:
    return max(accumulate((token.text in "([") - (token.text in ")]") for token in tokens))


def _inner_comments(
    reader: CommentReader, symbol: CppSymbol, written: list[Token], inner: list[tuple[int, Token]]
) -> list[Comment]:
    """The comments inside a declaration. One beside a parameter becomes an entry for that."""
    names = {parameter.name for parameter in symbol.parameters or ()}
    comments = []
    for index, token in inner:
        comment = reader.read(token)
        near = reversed(written[:index]) if comment.is_trailing else iter(written[index:])
        is_listed = sum((before.text == "(") - (before.text == ")") for before in written[:index]) > 0
        name = next((word.text for word in near if word.text in names), "") if is_listed else ""
        text = Text.join([Text.derived(f"\\param {name} ", token.position), comment.text]) if name else comment.text
        if not comment.is_detached:
            comments.append(comment._replace(text=text))
    return comments
