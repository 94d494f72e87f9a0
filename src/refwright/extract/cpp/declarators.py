"""Reads one declaration of functions, variables or typedefs with tree-sitter.

Template heads, defaults, initialisers and bodies are kept from the grammar. They are where it makes mistakes,
and they are only displayed, so they need no parsing.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import tree_sitter
import tree_sitter_cpp
from tree_sitter import Node

from refwright.extract.cpp.spelling import SPECIFIERS, Speller
from refwright.extract.cpp.tokens import NOWHERE, Token, closing, find, outer, split
from refwright.model.cpp import KEYWORDS, CppParameter
from refwright.source.lazy_regex import lazy_regex

_NAMES = {
    "identifier",
    "field_identifier",
    "type_identifier",
    "qualified_identifier",
    "destructor_name",
    "operator_name",
}
_NAMES |= {"template_function", "template_method", "operator_cast", "primitive_type"}
_GPU_QUALIFIERS = {"constant", "device", "kernel", "thread", "threadgroup"}  # Metal's, then OpenCL's and CUDA's.
_GPU_QUALIFIERS |= {"__constant", "__global", "__kernel", "__local", "__private"}
_GPU_QUALIFIERS |= {"__constant__", "__device__", "__global__", "__grid_constant__", "__host__", "__shared__"}
_GPU_QUALIFIERS |= {"fragment", "object_data", "ray_data", "threadgroup_imageblock", "vertex"}  # More of Metal's.
_GPU_QUALIFIERS |= {"__generic", "__read_only", "__read_write", "__write_only"}  # More of OpenCL's.
_NEVER_NAMES = {"auto", "char", "const", "double", "float", "int", "long", "short", "signed", "unsigned", "void"}
"""The grammar takes one of these for the name if an unknown word stands before it."""
_ORDINARY_NAME = lazy_regex(r"[A-Za-z]\w*(?<!_t)(?<![A-Z]{2})", re.A)
"""The grammar knows some words that are not, such as ``size_t``, ``NULL`` and ``_Bool``."""
_OPENING = b"struct _ { "
_LONGEST = 20_000
"""In bytes, without defaults and template arguments. The grammar takes quadratic time to recover from errors."""


class Declared(NamedTuple):
    """One name that a declaration introduces."""

    name: list[Token]
    prefix: list[Token]
    parameters: list[tuple[list[Token], Token | None, list[Token]]] | None
    """For each parameter of a function: its tokens, the token of its name, and its default."""
    suffix: list[Token]
    value: list[Token]

    def spelt_parameters(self, spell: Speller) -> tuple[CppParameter, ...] | None:
        """The parameters for the model."""
        if self.parameters is None:
            return None
        return tuple(
            CppParameter(name.text if name else "", spell(tokens), spell(default), _type_of(tokens, name))
            for tokens, name, default in self.parameters
            if len(tokens) != 1 or tokens[0].text != "void"
        )


def read_declarators(tokens: list[Token]) -> list[Declared] | None:
    """What a declaration without its ``;`` declares. None if it does not parse."""
    found = _read_pattern(tuple([_in_pattern(token.text, token.gap) for token in tokens]))
    return found and [_with_own_tokens(declared, tokens) for declared in found]


def _with_own_tokens(declared: Declared, tokens: list[Token]) -> Declared:
    def own(stand_ins: list[Token]) -> list[Token]:
        return [tokens[stand_in.at] for stand_in in stand_ins] if stand_ins else []

    parameters = declared.parameters and [
        (own(whole), name and tokens[name.at], own(default)) for whole, name, default in declared.parameters
    ]
    return Declared(own(declared.name), own(declared.prefix), parameters, own(declared.suffix), own(declared.value))


@lru_cache(maxsize=16_384)
def _in_pattern(text: str, gap: str) -> str:
    """A token as far as it bears on the reading. All ordinary names are alike, and a space only tells ``>=`` apart."""
    if text in (">", "="):
        return gap + text
    return "name" if _ORDINARY_NAME.fullmatch(text) and text not in _special_words() else text


@cache
def _special_words() -> set[str]:
    language = _parser().language
    assert language
    of_grammar = {language.node_kind_for_id(number) or "" for number in range(language.node_kind_count)}
    return of_grammar | KEYWORDS | SPECIFIERS | _GPU_QUALIFIERS


@lru_cache(maxsize=4096)
def _read_pattern(pattern: tuple[str, ...]) -> list[Declared] | None:
    """Reads stand-ins, each of which has the index of its token. Most declarations differ only in their names."""
    tokens = [Token(text.lstrip(), NOWHERE, index, " " * text[:1].isspace()) for index, text in enumerate(pattern)]
    first, *others = split(tokens) or [[]]
    if not (declared := _declarator(first)):
        return None
    if declared.parameters is not None and find(first, ":") < len(first):
        return [declared]  # The commas are between a constructor's initialisers.
    stem = [token for token in declared.prefix if token.text not in ("*", "&", "(")]
    more = [_declarator([*stem, *other]) for other in others]
    return [declared, *filter(None, more)]


def _declarator(tokens: list[Token]) -> Declared | None:
    opening = find(tokens, "(")
    # The brackets in `(max)(a, b)` only stop a macro of that name from expanding.
    if (
        opening
        and [token.text for token in tokens[opening + 2 : opening + 4]] == [")", "("]
        and tokens[opening + 1].text.isidentifier()
    ):
        tokens, opening = [*tokens[:opening], tokens[opening + 1], *tokens[opening + 3 :]], opening + 1
    end = min(find(tokens, "=", "{", "requires"), find(tokens, ":"))
    head, rest = tokens[:end], tokens[end:]
    unseen = set(_unseen(head))
    seen = [token for index, token in enumerate(head) if index not in unseen]
    if not seen or not (parsed := _Parsed.of(seen) or _without_gpu_qualifiers(seen)):
        return None
    if not (name := parsed.name_in(parsed.declarator)):
        return None
    start, stop = head.index(name[0]), head.index(name[-1]) + 1
    if (function := _function_of(parsed.declarator)) is None or opening >= end:
        value = _initialiser(rest)
        suffix = head[stop:] if value else head[stop:] + rest
        return Declared(name, prefix=head[:start], parameters=None, suffix=suffix, value=value)
    listed = function.child_by_field_name("parameters")
    bracket = head.index(parsed.tokens(listed)[0]) if listed else len(head)
    name = (
        head[start:bracket]
        if parsed.declarator.type == "operator_cast" or (name[-1].text in (")", "const") and stop > bracket)
        else name
    )
    close = closing(head, bracket)
    nodes = [child for child in (listed.named_children if listed else ()) if child.type != "comment"]
    names = [found[-1] for node in nodes if (found := parsed.name_in(node.child_by_field_name("declarator")))]
    parameters = []
    for part in split(head[bracket + 1 : close]):
        cut = find(part, "=")
        parameters.append((part[:cut], next((token for token in part[:cut] if token in names), None), part[cut + 1 :]))
    # What follows a colon initialises a constructor's members, and is no part of its signature.
    suffix = head[close + 1 :] + rest[: find(rest, ":")]
    return Declared(name, prefix=head[:start], parameters=parameters, suffix=suffix, value=[])


def _without_gpu_qualifiers(seen: list[Token]) -> "_Parsed | None":
    """A second try, for GPU code. It is not the first, as most of those words are ordinary names in C++."""
    plain = [token for token in seen if token.text not in _GPU_QUALIFIERS]
    return _Parsed.of(plain) if 0 < len(plain) < len(seen) else None


def _initialiser(rest: list[Token]) -> list[Token]:
    """The value in what follows a variable's name: ``1`` for ``= 1``, and ``{1}`` for ``{1}``."""
    if rest and rest[0].text == "=":
        return rest[1:]
    if rest and rest[0].text == "{":
        return rest
    return []


def _unseen(head: list[Token]) -> Iterator[int]:
    """The indices of what the grammar need not see: specifiers, defaults, and all inside a template's brackets."""
    is_operator = is_called = False
    for index in outer(head):
        text = head[index].text
        if text in SPECIFIERS or text in ("typename", "_Complex"):
            is_conditional = text == "explicit" and index + 1 < len(head) and head[index + 1].text == "("
            yield from range(index, (closing(head, index + 1) if is_conditional else index) + 1)
        elif text == "<" and not is_operator and head[end := closing(head, index)].text == ">":
            yield from range(index + 1, end)
        elif text == "->" and is_called:
            yield from range(index, len(head))
            return
        elif text == "*" and index and head[index - 1].text == "::":  # A pointer to a member reads as any pointer.
            yield from (at for at in outer(head[:index]) if at >= index - 2)
        elif text == "(" and index and head[index - 1].text in ("decltype", "noexcept", "throw"):
            start = index if head[index - 1].text == "decltype" else index - 1
            yield from range(start, closing(head, index) + 1)
        elif text == "(":
            at = index + 1
            for part in split(head[at : closing(head, index)]):
                cut = find(part, "=")
                yield from (at + offset for offset in (*_unseen(part[:cut]), *range(cut, len(part))))
                at += len(part) + 1
        is_operator, is_called = text == "operator", is_called or text == "("


class _Parsed(NamedTuple):
    seen: Sequence[Token]
    lasts: list[int]
    """The offset of each token's last byte."""
    declarator: Node

    @classmethod
    def of(cls, seen: Sequence[Token]) -> "_Parsed | None":
        # Brackets and `>` come one by one, but the grammar wants `operator[]` and `operator>=` whole.
        is_glued = [
            (index > 1 and seen[index - 2].text == "operator") or (index > 2 and seen[index - 3].text == "operator")
            for index in range(len(seen))
        ]
        words = [
            (b"" if glued and token.text in (")", "]", ">", "=") else b" ")
            + token.text.replace("decltype", "T").encode(errors="replace")
            for token, glued in zip(seen, is_glued, strict=True)
        ]
        if sum(map(len, words)) > _LONGEST:
            return None
        # Constructors parse only inside a class, and qualified names only outside one, so both are tried.
        for opening, ending in ((_OPENING, b"; };"), (b"", b";"), (b"", b"{}")):
            root = _parser().parse(opening + b"".join(words) + ending).root_node
            if root.has_error or root.named_child_count != 1:
                continue
            node: Node | None = root.named_children[0]
            if opening and node and (body := node.child_by_field_name("body")):
                node = body.named_children[0] if body.named_child_count == 1 else None
            if node and (declarator := node.child_by_field_name("declarator")):
                parsed = cls(seen, list(accumulate(map(len, words), initial=len(opening) - 1))[1:], declarator)
                name = parsed.name_in(declarator)
                if len(name) != 1 or name[0].text not in _NEVER_NAMES:
                    return parsed
        return None

    def tokens(self, node: Node) -> list[Token]:
        return list(self.seen[bisect_left(self.lasts, node.start_byte) : bisect_left(self.lasts, node.end_byte)])

    def name_in(self, node: Node | None) -> list[Token]:
        while node and node.type not in _NAMES:
            node = _inner(node)
        return self.tokens(node) if node else []


def _inner(node: Node) -> Node | None:
    inner = node.child_by_field_name("declarator")
    is_wrapper = node.type in (
        "reference_declarator",
        "parenthesized_declarator",
        "variadic_declarator",
        "attributed_declarator",
    )
    return inner or (node.named_children[-1] if is_wrapper and node.named_child_count else None)


def _function_of(declarator: Node) -> Node | None:
    """The part with the parameters, if what is declared is a function and not a pointer to one."""
    node: Node | None = declarator
    nearest = None
    while node and (node.type not in _NAMES or node.type in ("operator_cast", "qualified_identifier")):
        if node.type == "qualified_identifier":
            last = node.child_by_field_name("name")
            node = last if last and last.type in ("operator_cast", "qualified_identifier") else None
            continue
        if node.type.endswith("function_declarator"):
            nearest = node
        elif node.type not in ("parenthesized_declarator", "operator_cast"):
            nearest = None
        node = _inner(node)
    return nearest


def _type_of(tokens: list[Token], name: Token | None) -> str:
    texts = [token.text for token in tokens if token is not name and token.text != "typename"]
    if "const" in texts and {"&", "&&", "*"}.isdisjoint(texts):  # It is passed by value.
        texts = [text for text in texts if text != "const"]
    return "".join(texts)


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
