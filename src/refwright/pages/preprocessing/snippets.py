"""``--8<--`` of pymdownx.snippets, which puts a file, some of its lines or a marked section in its own place."""

import re
from collections.abc import Iterator
from typing import Any

from refwright.pages.draft import Draft
from refwright.pages.preprocessing.splicing import (
    config_folder,
    dedented,
    indented,
    is_endless,
    lines_of,
    read_included,
    report,
)
from refwright.source.causes import Cause
from refwright.source.files import join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position, Text

_SNIPPET = lazy_regex(r"""([ \t]*+)(;*+)-++8<-++(?:[ \t]++(?:"(.+)"|'(.+)'))?\s*$""")
_MARKER = lazy_regex(r"(?<![;-])(;*+)-++8<-++[ \t]++\[ *(start|end) *: *([\w-]+) *\]", re.I)
_SECTION = lazy_regex(r"[a-z][\w-]*", re.I)
_RANGE = lazy_regex(r"(-?\d{1,9})?(?::(-?\d{1,9})?)?")


def with_snippets(draft: Draft, text: Text) -> Text:
    """The text with each snippet in place of its line, without section markers, and with ``auto_append`` below."""
    settings = draft.library.options.values.get("markdown_extensions", {}).get("pymdownx.snippets")
    appended = _strings((settings or {}).get("auto_append"))
    if "8<-" not in text.value and not appended:
        return text
    snippets = _Snippets(draft, settings)
    lines = list(snippets.expanded(lines_of(text), ()))
    for name in appended:
        blank = Text.derived("\n", Position(draft.library.options.values["config_file_path"]))
        lines += [blank, *snippets.included(blank, name, ())]
    return Text.join([text.slice(0, 0), *lines])


class _Snippets:
    def __init__(self, draft: Draft, settings: dict[str, Any] | None) -> None:
        self._draft = draft
        self._is_switched_on = settings is not None
        self._settings = settings or {}

    def expanded(self, lines: list[Text], nesting: tuple[str, ...]) -> Iterator[Text]:
        """Some lines with their snippets. Between two bare markers, each line names a file."""
        in_block = False
        for line in lines:
            snippet = _SNIPPET.match(line.value)
            name = snippet and (snippet[3] or snippet[4])
            if snippet and snippet[2]:
                yield _unescaped(line, snippet.start(2))
            elif snippet and name:
                yield from indented(self.included(line, name.strip(), nesting), snippet[1])
            elif snippet and self._is_switched_on:
                in_block = not in_block
            elif in_block and (name := line.value.strip()):
                yield from indented(self.included(line, name, nesting), line.value[: line.value.index(name)])
            elif not (marker := _MARKER.search(line.value)):
                yield line
            elif marker[1]:
                yield _unescaped(line, marker.start())

    def included(self, line: Text, name: str, nesting: tuple[str, ...]) -> list[Text]:
        """The lines for a name such as ``file``, ``file:section`` or ``file:1:3,8:``, which is written on a line."""
        draft = self._draft
        if name.startswith(";"):
            return []  # It is commented out.
        if name.lower().startswith(("http://", "https://")):
            report(draft, line, Cause.UNEXPANDED_SNIPPET, f"snippet '{name}' is not downloaded", name)
            return [Text.derived(f"{name}\n", line.position(0))]
        path, _, part = name.partition(":")
        if is_endless(draft, line, name, nesting):
            return []
        text = read_included(draft, line, path, self._folders(path), str(self._settings.get("encoding") or ""))
        if text is None or not text.value:
            return []
        lines = lines_of(text)
        if part:
            chosen = _section(lines, part) if _SECTION.fullmatch(part) else _ranges(lines, part)
            if chosen is None:
                report(draft, line, Cause.MISSING_INCLUDE_PART, f"'{path}' has no section or lines '{part}'", path)
                return []
            lines = dedented(chosen) if self._settings.get("dedent_subsections") else chosen
        return list(self.expanded(lines, (*nesting, name)))

    def _folders(self, path: str) -> list[str]:
        """Where to look. An entry of ``base_path`` may also be the file itself."""
        draft = self._draft
        placeholders = {"$config_dir": config_folder(draft), "$docs_dir": draft.library.docs, "$page_dir": draft.folder}
        folders = []
        for base in _strings(self._settings.get("base_path")) or ["."]:
            first, _, rest = base.partition("/")
            if first in placeholders:
                folders.append(join(placeholders[first], rest))
            else:  # It starts where MkDocs is run, which is one of these two.
                folders += [join(config_folder(draft), base), join(base)]
        return [folder.removesuffix(path) or "." if folder.endswith(path) else folder for folder in folders]


def _section(lines: list[Text], name: str) -> list[Text] | None:
    """The lines between a section's markers, or up to the end if there is only the first."""
    found: dict[str, int] = {}
    for index, line in enumerate(lines):
        if (marker := _MARKER.search(line.value)) and not marker[1] and marker[3] == name:
            found.setdefault(marker[2].lower(), index)
    return lines[found["start"] + 1 : found.get("end")] if "start" in found else None


def _ranges(lines: list[Text], written: str) -> list[Text] | None:
    """The lines of ranges such as ``1:3,8:``. Both ends count, and a negative number counts from the end."""
    chosen = []
    for piece in written.split(","):
        if not (ends := _RANGE.fullmatch(piece)):
            return None
        # What follows the last line end counts as one more line, which is empty.
        first, last = (int(end) + len(lines) + 2 if end.startswith("-") else int(end) for end in ends.groups("0"))
        chosen += lines[max(first - 1, 0) : max(last, 0) if ends[2] else None]
    return chosen or None


def _unescaped(line: Text, semicolon: int) -> Text:
    return line.pick([(0, semicolon), (semicolon + 1, len(line.value))])


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
