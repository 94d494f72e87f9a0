"""Stand-ins for the methods of strings, lists, sets, dicts and regular expressions."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from refwright.evaluate.data import key_of, known, set_of
from refwright.evaluate.introspection import Introspection
from refwright.evaluate.regexes import Match, Pattern
from refwright.evaluate.strings import HOLE, SCALARS, cut, formatted, joined, realigned
from refwright.evaluate.values import OPAQUE, Exhausted, Instance, Raised, Record, SetValue, Thing

_STRING_METHODS = {
    *("capitalize", "casefold", "count", "endswith", "find", "index", "isalnum", "isalpha", "isdigit", "isidentifier"),
    *("islower", "isnumeric", "isspace", "isupper", "lower", "lstrip", "partition", "removeprefix", "removesuffix"),
    *("rfind", "rindex", "rpartition", "rsplit", "rstrip", "split", "splitlines", "startswith", "strip", "swapcase"),
    *("title", "upper"),
}
_PADDING_METHODS = {"center", "ljust", "rjust", "zfill"}
_WIDEST_PADDING = 10_000
_METHODS_WITHOUT_KEY = {"append", "clear", "copy", "insert", "reverse"}
_METHODS_WITH_KEY = {"count", "get", "index", "pop", "remove", "setdefault"}


class Methods(Introspection):
    """Each of these either gives the true result or gives up."""

    def method(self, receiver: Any, name: str) -> Any:
        """A bound method of a built-in value, or a field of a named tuple."""
        if isinstance(receiver, str):
            return self._string_method(receiver, name)
        if isinstance(receiver, Pattern) and name == "sub":
            return partial(self.substitute, receiver)
        if isinstance(receiver, (Pattern, Match)):
            return receiver.method(name)
        if isinstance(receiver, SetValue):
            return self._set_method(receiver, name)
        if isinstance(receiver, Record) and name in receiver.names:
            return receiver[receiver.names.index(name)]
        if isinstance(receiver, Record) and name == "_replace":
            return lambda **changes: Record(dict(zip(receiver.names, receiver, strict=True)) | changes)
        return self._container_method(receiver, name) if isinstance(receiver, (list, dict, tuple)) else OPAQUE

    def make_dict(self, source: Any = (), /, **keywords: Any) -> dict[Any, Any]:
        """``dict(source, **keywords)``."""
        source = source.data if isinstance(source, Instance) else source
        pairs: Iterable[Any] = source.items() if isinstance(source, dict) else self._caller.items(source)
        return {key_of(key): value for key, value in pairs} | keywords

    def sort(self, items: Any, *, key: Any = None, reverse: bool = False) -> list[Any]:
        """``sorted``."""
        listed = self._caller.items(items)
        keys = listed if key is None else [self._caller.call(key, [item], {}) for item in listed]
        # The items of a dict differ in their first part, so that the second is never compared.
        if all(isinstance(pair, tuple) and pair and isinstance(pair[0], str) for pair in keys):
            firsts = [pair[0] for pair in keys]
            keys = firsts if len(set(firsts)) == len(firsts) else keys
        order = sorted(range(len(listed)), key=[known(value) for value in keys].__getitem__, reverse=known(reverse))
        return [listed[index] for index in order]

    def substitute(self, pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> Any:
        """``re.sub``, whose replacement may be one of the project's functions."""
        compiled = pattern if isinstance(pattern, Pattern) else Pattern(self._caller.spend, pattern, flags)
        if not isinstance(repl, Thing):
            return compiled.method("sub")(repl, string, count)
        pieces, done = [], 0
        for match in compiled.method("finditer")(string)[: count or None]:
            start, end = match.method("span")()
            pieces += [cut(string, done, start), self._caller.call(repl, [match], {})]
            done = end
        return joined("", [*pieces, cut(string, done, len(string))])

    def pieces(self, result: Any, text: str) -> Any:
        """Pays for the result of an operation on a text, and gives it that text's positions."""
        if isinstance(result, list):
            self._caller.spend(len(result))
        return realigned(result, text)

    def _container_method(self, receiver: Any, name: str) -> Any:
        items = self._caller.items
        if name in _METHODS_WITHOUT_KEY:
            return getattr(receiver, name)
        if name in _METHODS_WITH_KEY:
            return partial(_call_with_key, receiver, name)
        if isinstance(receiver, dict) and name in ("items", "keys", "values"):
            return lambda: list(getattr(receiver, name)())
        if isinstance(receiver, dict) and name == "update":
            return lambda *sources, **keywords: receiver.update(self.make_dict(*sources, **keywords))
        if isinstance(receiver, list) and name == "extend":
            return lambda more: receiver.extend(items(receiver + items(more))[len(receiver) :])
        if isinstance(receiver, list) and name == "sort":
            return lambda **options: receiver.__setitem__(slice(None), self.sort(receiver, **options))
        return OPAQUE

    def _set_method(self, members: SetValue, name: str) -> Any:
        items = self._caller.items

        def union(*others: Any) -> SetValue:
            return set_of(item for group in (members, *others) for item in items(group))

        def update(*others: Any) -> None:
            members[:] = union(*others)

        def discard(item: Any) -> None:
            members[:] = [member for member in members if member != known(item)]

        def among(other: Any, *, is_wanted: bool) -> SetValue:
            others = set(map(key_of, items(other)))
            return SetValue(item for item in members if (item in others) == is_wanted)

        methods = {
            "add": lambda item: update([item]),
            "clear": members.clear,
            "copy": lambda: SetValue(members),
            "difference": partial(among, is_wanted=False),
            "discard": discard,
            "intersection": lambda other: known(members) and among(other, is_wanted=True),
            "remove": discard,
            "union": union,
            "update": update,
        }
        return methods.get(name, OPAQUE)

    def _string_method(self, text: str, name: str) -> Any:
        caller = self._caller
        if len(text) >= 200:
            caller.spend(len(text) // 200)
        if name in _STRING_METHODS:
            return partial(self._call_on_string, text, name)
        match name:
            case "format":
                return lambda *values, **keywords: formatted(text, values, keywords, caller.attribute, caller.show)
            case "format_map":
                return lambda table: formatted(text, (), self.make_dict(table), caller.attribute, caller.show)
            case "join":
                return lambda items: joined(text, caller.items(items))
            case "replace":
                return lambda old, new, count=-1: joined(new, self.pieces(text.split(known(old), count), text))
            case "expandtabs":
                return lambda size=8: realigned(text.expandtabs(min(size, 16)), text) if "\t" in text else text
            case _ if name in _PADDING_METHODS:
                return lambda width, *fill: realigned(getattr(known(text), name)(_width(width), *fill), text)
        return OPAQUE

    def _call_on_string(self, text: str, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        result = getattr(text, name)(*map(known, arguments), **keywords)
        if isinstance(result, (str, list, tuple)):
            return self.pieces(result, text)
        return OPAQUE if HOLE in text else result


def _call_with_key(receiver: Any, name: str, /, *arguments: Any) -> Any:
    if arguments:
        key_of(arguments[0])
    searches_items = not isinstance(receiver, dict) and name != "pop"
    if searches_items and not all(isinstance(item, SCALARS) for item in receiver):
        known(receiver)
    try:
        return getattr(receiver, name)(*arguments)
    except (LookupError, ValueError) as error:
        raise Raised(type(error).__name__) from error


def _width(width: int) -> int:
    if known(width) > _WIDEST_PADDING:
        raise Exhausted
    return width
