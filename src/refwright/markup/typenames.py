"""Finds the names in a type, so that each can become a link."""

from functools import lru_cache

from refwright.model.tree import Nodes, Origin, Ref, RefRole
from refwright.source.lazy_regex import lazy_regex

_TOKEN = lazy_regex(
    r"""(?P<string>"[^"]*"|'[^']*')|(?<![\w.])(?P<short>[~.]{0,8})(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)*)"""
)
_WORDS = {"None", "True", "False", "of", "or", "optional", "default"}


@lru_cache(maxsize=2048)
def type_nodes(code: str, origin: Origin | None = None) -> Nodes:
    """A type with a reference for each name. Such a reference may stay unresolved.

    With an ``origin`` the type is an annotation, whose names mean what they mean in that module's code.
    """
    role = RefRole.ANNOTATION if origin else RefRole.TYPE_NAME
    return tuple([Ref(role, name, (text,), origin=origin) if name else text for text, name in _runs(code)])


@lru_cache(maxsize=2048)  # A project uses the same few types everywhere.
def _runs(code: str) -> list[tuple[str, str]]:
    """The text that is shown, in runs. Each comes with the name that it stands for, if it is one."""
    runs = []
    end = 0
    for token in _TOKEN.finditer(code):
        name = token["name"]
        if name and name not in _WORDS:
            shown = name.rpartition(".")[2] if "~" in token["short"] else name
            runs += [(code[end : token.start()], ""), (shown, name)]
            end = token.end()
    return [run for run in (*runs, (code[end:], "")) if run[0]]
