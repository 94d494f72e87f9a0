"""Removes attributes and export macros from a declaration, and spells its parts as the author wrote them."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from refwright.extract.cpp.tokens import MacroCall, Token, closing, find, is_word, joined, split
from refwright.model.cpp import CppParameter
from refwright.source.lazy_regex import lazy_regex

SPECIFIERS = {
    *("consteval", "constexpr", "constinit", "explicit", "extern", "friend", "inline", "mutable", "static"),
    *("thread_local", "virtual", "__constant__", "__device__", "__global__", "__host__", "__managed__", "__shared__"),
}
_ATTRIBUTES = {
    "__attribute__",
    "__attribute",
    "__declspec",
    "alignas",
    "_Alignas",
    "__launch_bounds__",
    "__asm__",
    "__pragma",
}
_ATTRIBUTES |= {"__align__", "__builtin_align__", "__cluster_dims__", "__maxnreg__", "__block_size__"}
_NOISE = {
    "__forceinline",
    "__forceinline__",
    "__inline",
    "__inline__",
    "__extension__",
    "__cdecl",
    "__stdcall",
    "_Noreturn",
}
_NOISE |= {"__restrict", "__restrict__", "restrict", "_Nullable", "_Nonnull"}
_NOISE |= {"__noinline__", "__inline_hint__", "__nv_pure__", "__device_builtin__", "__cudart_builtin__"}
_MAY_BE_NOISE = _ATTRIBUTES | _NOISE | {"["}
_EXPORT_END = lazy_regex(r"_(API|EXPORTS?|IMPORT|PUBLIC|DLL|DECL|DECLSPEC|VISIBILITY)")
_EXPORT = lazy_regex(rf"[A-Z][A-Z\d_]*{_EXPORT_END.pattern}")
_KEPT_EXPANDED = SPECIFIERS | {"const", "noexcept", "override", "final", "typename"}
_CALL = attrgetter("call")
_TYPE_WORDS = {
    "auto",
    "bool",
    "char",
    "class",
    "double",
    "float",
    "int",
    "long",
    "short",
    "size_t",
    "typename",
    "unsigned",
}


def without_noise(tokens: Sequence[Token]) -> tuple[list[Token], str | None]:
    """The tokens without attributes and export macros, and the message of a ``deprecated`` attribute."""
    texts = [token.text for token in tokens]
    if _MAY_BE_NOISE.isdisjoint(texts) and not _EXPORT_END.search(" ".join(texts)):
        return list(tokens), None
    kept: list[Token] = []
    deprecated = None
    index = 0
    while index < len(tokens):
        text, following = tokens[index].text, tokens[index + 1].text if index + 1 < len(tokens) else ""
        if text == following == "[" or (text in _ATTRIBUTES and following == "("):
            end = closing(tokens, index if text == "[" else index + 1)
            inside = [token.text for token in tokens[index:end]]
            if "deprecated" in inside or "__deprecated__" in inside:
                deprecated = "".join(word[1:-1] for word in inside if word[0] == '"')
            index = end
        elif text not in _NOISE and not (text[-1].isupper() and following[:1].isalpha() and _EXPORT.fullmatch(text)):
            kept.append(tokens[index])
        index += 1
    return kept, deprecated


class Speller:
    """Spells parts of one declaration. A macro inside it is shown as it was called.

    Args:
        whole: All the tokens of the declaration. A call that made more than one part of it is shown expanded.
        makers: The calls that make the declaration itself, and so cannot be shown in its place.
    """

    def __init__(self, whole: Sequence[Token], *makers: MacroCall | None) -> None:
        self._whole = whole
        self._makers = makers

    def __call__(self, tokens: Sequence[Token]) -> str:
        if not tokens:
            return ""
        if set(map(_CALL, tokens)).issubset((None, *self._makers)):
            return joined(tokens)
        shown: list[Token] = []
        for call, group in groupby(tokens, key=_CALL):
            run = list(group)
            is_plain = call is None or call in self._makers or all(token.text in _KEPT_EXPANDED for token in run)
            is_whole = not is_plain and not any(token.text in SPECIFIERS for token in run)
            is_whole = is_whole and len(run) == sum(token.call is call for token in self._whole)
            shown += [Token(call.written, run[0].file, run[0].at, run[0].gap)] if call and is_whole else run
        return joined(shown)

    def template(self, tokens: Sequence[Token]) -> tuple[CppParameter, ...]:
        """The parameters between a template's brackets."""
        parameters = []
        for part in filter(None, split(tokens)):
            head = part[: find(part, "=")]
            has_name = (
                len(head) > 1 and is_word(head[-1].text) and head[-1].text not in _TYPE_WORDS and head[-2].text != "::"
            )
            name, call = head[-1].text if has_name else "", part[0].call
            if call and self(part) == call.written:  # One macro wrote the parameter with its default.
                parameters.append(CppParameter(name, call.written))
            else:
                parameters.append(CppParameter(name, self(head), self(part[len(head) + 1 :])))
        return tuple(parameters)
