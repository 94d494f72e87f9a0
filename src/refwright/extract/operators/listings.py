"""Reads a YAML list of mappings, with the place of each value."""

import re
from collections.abc import Iterator

from refwright.source.files import Unreadable
from refwright.source.text import Position, Text

Entry = dict[str, list[Text]]
"""For each key, the strings below it at any depth. Of an inner mapping, only the keys count."""
_MAX_NESTING = 100


def read_listing(text: str, file: str) -> Iterator[Entry]:
    """The entries of a YAML list. Only parser events are read, so aliases are never expanded.

    Raises:
        Unreadable: If the text is not YAML.
    """
    import yaml  # Slow to import, and most projects have no listing.

    entry: Entry = {}
    values: list[Text] = []
    counts: list[int | None] = []  # For each open mapping, how many keys and values it has had.
    text = re.sub("[\x85\u2028\u2029]", " ", text)  # The parser would count them as lines, unlike any editor.
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                counts.pop()
                if len(counts) == 1:
                    yield entry
                    entry = {}
            elif isinstance(event, yaml.NodeEvent) and (mark := event.start_mark):
                place, count = Position(file, mark.line + 1, mark.column + 1), counts[-1] if counts else None
                if count is not None:
                    counts[-1] = count + 1
                if isinstance(event, yaml.CollectionStartEvent):
                    counts.append(0 if isinstance(event, yaml.MappingStartEvent) else None)
                elif isinstance(event, yaml.ScalarEvent) and len(counts) == 2 and count is not None and not count % 2:
                    values = entry[event.value] = []
                elif isinstance(event, yaml.ScalarEvent) and (len(counts) == 2 or not (count or 0) % 2):
                    values.append(Text.derived(event.value, place))
                if len(counts) > _MAX_NESTING:
                    raise Unreadable(place, f"cannot read: nested more than {_MAX_NESTING} deep")
    except yaml.YAMLError as error:
        where = getattr(error, "problem_mark", None)
        place = Position(file, where.line + 1, where.column + 1) if where else Position(file)
        raise Unreadable(
            place, f"not valid YAML: {getattr(error, 'problem', None) or 'a character is not allowed'}"
        ) from error


def words(entry: Entry, key: str) -> list[str]:
    """The values of a key, where one string may list several with commas."""
    return [word.strip() for text in entry.get(key, ()) for word in text.value.split(",")]
