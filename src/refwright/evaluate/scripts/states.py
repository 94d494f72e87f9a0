"""Saves and merges a script's variables, so that both ways of an undecided branch can be followed."""

from collections.abc import Iterable, Mapping
from typing import Any

from refwright.evaluate.scripts.partly_known import DATE, Deferred, Rest, is_same, leave_open
from refwright.evaluate.values import Function, Named, Thing

_Container = list[Any] | dict[Any, Any]
_Contents = Mapping[int, _Container]
"""Copies of lists and dicts, by the id of the original."""


class State:
    """What some lists and dicts held at one moment.

    Args:
        containers: The lists and dicts.
        tables: The ids of those that hold variables or attributes, rather than a script's data.
    """

    def __init__(self, containers: Iterable[_Container], tables: set[int]) -> None:
        self._saved = [(container, container.copy()) for container in containers]
        self._tables = tables
        self.size = sum(1 + len(container) for container, _ in self._saved)

    @classmethod
    def reachable_from(cls, variables: list[dict[str, Any]]) -> "State":
        """The state of some tables of variables, and of all that they hold."""
        tables = set(map(id, variables))
        found: dict[int, Any] = {}
        pending: list[Any] = list(variables)
        while pending:
            value = pending.pop()
            if isinstance(value, Thing):
                value = value.attributes
                tables.add(id(value))
            if isinstance(value, (list, tuple, dict)) and id(value) not in found:
                found[id(value)] = value
                pending += value.values() if isinstance(value, dict) else value
        return cls((value for value in found.values() if not isinstance(value, tuple)), tables)

    def now(self) -> "State":
        """What the same containers hold now."""
        return State((container for container, _ in self._saved), self._tables)

    def restore(self) -> None:
        """Puts back what was saved."""
        for container, saved in self._saved:
            _fill(container, saved)

    def contents(self) -> _Contents:
        """What was saved."""
        return {id(container): saved for container, saved in self._saved}

    def merge(self, rest: Rest) -> None:
        """Keeps in each container only what both it and the saved state agree on. ``rest`` stands for the rest."""
        earlier = self.contents()
        for container, saved in self._saved:
            if isinstance(container, dict) and isinstance(saved, dict) and id(container) in self._tables:
                _fill(container, _merged_variables(saved, container, rest, earlier))
            else:
                _fill(container, merged(saved, container, rest, earlier))


def merged(first: Any, second: Any, rest: Rest, earlier: _Contents) -> Any:
    """What is known of a value that is one of two.

    Args:
        first: The value on one way.
        second: The value on the way that was followed last.
        rest: Stands for what they do not agree on.
        earlier: What the containers held on the first way, as the second may have changed them since.
    """
    if first is second:
        return first
    first = earlier.get(id(first), first)
    if isinstance(first, list) and isinstance(second, list):
        if len(first) == len(second) and all(map(is_same, first, second)):
            return second
        shared = set(map(id, second))
        words = {item for item in second if isinstance(item, str)}
        items = [item for item in first if id(item) in shared or (isinstance(item, str) and item in words)]
        leave_open(items, rest)
        return items
    if isinstance(first, dict) and isinstance(second, dict):
        table = {key: merged(value, second[key], rest, earlier) for key, value in first.items() if key in second}
        if first.keys() != second.keys():
            leave_open(table, rest)
        return table
    if isinstance(first, str) and isinstance(second, str) and DATE in first + second:
        return first if DATE in first else second  # As in a range of years, which in its first year is only one.
    return first if is_same(first, second) else rest


def _merged_variables(first: dict[str, Any], second: dict[str, Any], rest: Rest, earlier: _Contents) -> dict[str, Any]:
    variables = {}
    for name, value in (second | first).items():
        if name in first and name in second:
            # Two imports of one name are two homes of the same thing, such as `tomllib` and `tomli`.
            is_import = isinstance(value, Deferred) and isinstance(second[name], Deferred)
            variables[name] = value if is_import else merged(value, second[name], rest, earlier)
        else:
            # Code that uses a function or an import is only reached if that was defined.
            variables[name] = value if isinstance(value, (Deferred, Function, Named)) else rest
    return variables


def _fill(container: Any, content: Any) -> None:
    if content is container:
        return
    if isinstance(container, list):
        container[:] = content
    else:
        container.clear()
        container.update(content)
