"""Makes the symbols for a declaration that opens no scope."""

from collections.abc import Iterator

from refwright.extract.cpp.declarators import Declared, read_declarators
from refwright.extract.cpp.heads import Head, is_macro_name, macro_end
from refwright.extract.cpp.spelling import SPECIFIERS, Speller
from refwright.extract.cpp.tokens import Token, find, is_word, joined, outer, split
from refwright.model.cpp import CppKind, CppSymbol

_LONGEST_VALUE = 200
_DECLARES_NOTHING = {"static_assert", "_Static_assert", "template", "asm", "namespace", "export", "import", "module"}


class Unparsed(Exception):
    """The grammar cannot parse a declaration."""


def read_members(head: Head, scope: str, end: Token) -> Iterator[tuple[CppSymbol, Token]]:
    """Each symbol with the token of its name.

    Args:
        head: The declaration.
        scope: The name of what it is in.
        end: Its last token, which is a ``;`` or closes its body.

    Raises:
        Unparsed: If it is not understood.
    """
    tokens = head.tokens
    words = [token.text for token in tokens[:3]]
    if not tokens or head.first in _DECLARES_NOTHING or words[:2] == ["extern", "template"]:
        return
    if head.first in ("using", "concept"):
        if len(tokens) > 2 and (cut := find(tokens, "=")) < len(tokens):
            kind: CppKind = "alias" if head.first == "using" else "concept"
            yield _symbol(head, scope, kind, _alias([tokens[1]], tokens[cut + 1 :]), end)
        return
    if head.first == "friend" and (head.key is not None or find(tokens, "(") == len(tokens)):
        return
    is_typedef = find(tokens, "typedef") < len(tokens)
    if is_typedef and len(tokens) == 2 and is_word(words[1]):  # Written for Doxygen, to keep the type from readers.
        yield _symbol(head, scope, "alias", _alias([tokens[1]], []), end)
        return
    tokens = [token for token in tokens if token.text != "typedef" and token.text not in ('"C"', '"C++"')]
    for declared in _declared(tokens):
        if is_typedef:
            is_alone = len(split(tokens)) == 1
            aliased = _without_name(tokens, declared.name) if is_alone else declared.prefix + declared.suffix
            yield _symbol(head, scope, "alias", _alias(declared.name, aliased), end)
        elif declared.parameters is None:
            yield _symbol(head, scope, "variable", declared, end)
        elif any(token.text not in SPECIFIERS for token in declared.prefix) or _needs_no_return_type(declared, scope):
            yield _symbol(head, scope, "function", declared, end)
        elif declared.name[-1].text.isupper() and not any(token.text == "->" for token in declared.suffix):
            raise Unparsed


def split_name(name: list[Token]) -> tuple[str, str]:
    """The qualifier of a name without any template arguments, and its last part."""
    if len(name) == 1:
        return "", name[0].text
    last = max((index for index in outer(name) if name[index].text == "::"), default=-1)
    qualifier = "::".join(name[index].text for index in outer(name[: max(last, 0)]) if is_word(name[index].text))
    local = name[last + 1 :]
    is_symbolic = (
        bool(local)
        and local[0].text in ("operator", "~")
        and not (local[0].text == "operator" and is_word(local[-1 if len(local) < 2 else 1].text))
    )
    return qualifier, "".join(token.text for token in local) if is_symbolic else joined(local)


def _without_name(tokens: list[Token], name: list[Token]) -> list[Token]:
    """The type of a typedef: ``int (*f)(char)`` gives ``int (*)(char)``, and ``int (f)(char)`` gives ``int(char)``."""
    before, after = tokens[: tokens.index(name[0])], tokens[tokens.index(name[-1]) + 1 :]
    is_bracketed = before and after and (before[-1].text, after[0].text) == ("(", ")")
    return before[:-1] + after[1:] if is_bracketed else before + after


def _alias(name: list[Token], value: list[Token]) -> Declared:
    return Declared(name, prefix=[], parameters=None, suffix=[], value=value)


def _declared(tokens: list[Token]) -> list[Declared]:
    """Tries the declaration as it is, and then without what look like macros that are not defined."""
    if found := read_declarators(tokens):
        return found
    spans = [
        (index, end)
        for index in outer(tokens)
        if is_macro_name(tokens[index].text) and (end := macro_end(tokens, index))
    ]
    for dropped in [*([span] for span in spans[:4]), spans] if spans else ():
        if found := read_declarators(
            [token for index, token in enumerate(tokens) if not any(start <= index < end for start, end in dropped)]
        ):
            return found
    raise Unparsed


def _needs_no_return_type(declared: Declared, scope: str) -> bool:
    """Whether a function is a constructor, a destructor or an operator."""
    qualifier, local = split_name(declared.name)
    owner = (qualifier or scope.partition("<")[0]).rpartition("::")[2]
    return local.startswith(("operator", "~")) or local.partition("<")[0] == owner or f"::{local}" in f"::{scope}"


def _symbol(head: Head, scope: str, kind: CppKind, declared: Declared, end: Token) -> tuple[CppSymbol, Token]:
    name = declared.name[0]
    spell = Speller(head.whole, *(token.call for token in declared.name), end.call)
    qualifier, local = split_name(declared.name)
    value = spell(declared.value)
    symbol = CppSymbol(
        scope="::".join(filter(None, (scope, qualifier))),
        local=local.partition("<")[0] if kind == "function" and not local.startswith("operator") else local,
        kind=kind,
        position=name.position,
        end_line=end.position.line,
        template=None if head.template is None else spell.template(head.template),
        prefix=spell(declared.prefix),
        parameters=declared.spelt_parameters(spell),
        suffix=" ".join(filter(None, (spell(declared.suffix), spell(head.constraint)))),
        value=value if len(value) <= _LONGEST_VALUE or kind != "variable" else "...",
        deprecated=head.deprecated,
        is_declaration=bool(qualifier),
        has_c_linkage='"C"' in [token.text for token in head.tokens[:3]],
    )
    return symbol, name
