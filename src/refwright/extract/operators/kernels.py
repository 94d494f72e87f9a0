"""Which attributes a Caffe2 kernel reads, in its own code, its bases and its helpers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.extract.registrations.definitions import Definition, Definitions
from refwright.extract.registrations.sources import Sources, Unit
from refwright.model.operators import Kernel
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Position

_FRAMEWORK = {
    "Operator",
    "OperatorBase",
    "ArgumentHelper",
    "OperatorDef",
    "DispatchHelper",
    "Workspace",
    "Tensor",
    "Blob",
}
_READ = lazy_regex(
    r"\b(?:(?:Get(?:Single|Repeated|Flag)Argument|(Has\w*Argument\w*))\s*(?:<[^()]*>)?\s*\((?:\s*\w+(?:\(\))?\s*,(?=\s*\"))?"
    r"|OP_SINGLE_ARG\s*\([^()\"]*?,)\s*(\" *\"(?=\s*[,)])|[\w:]+)"
)
_ANY_NAME = lazy_regex(r"[.>](?:mutable_)?arg\(|\barg_size\(|\bCreateOperator\(|\bGetArgument\(")
_WORD = lazy_regex(r"\b[A-Z]\w+")
_STRING = lazy_regex(r'" {1,60}"')
_TAKES_ATTRIBUTES = lazy_regex(r"[^{]*\b(?:Operator\w*|ArgumentHelper)\b")
_BASE = lazy_regex(r"\b(?:public|protected|private)\s+(?:\w+::)*(\w+)")


class Registration(NamedTuple):
    """One kernel."""

    device: str
    words: Sequence[str]
    """The tokens of its type."""
    unit: Unit
    is_main: bool
    """False for a kernel whose attributes may be special to its device or engine."""


class _Facts(NamedTuple):
    reads: dict[str, Position]
    mentions: set[str]
    is_whole: bool
    bases: list[Definition]
    uses: list[Definition]
    has_tensors: bool


class Kernels:
    """Reads each class and function once, however many kernels share it."""

    def __init__(self, definitions: Definitions, sources: Sources) -> None:
        self._definitions = definitions
        self._sources = sources
        self._facts: dict[Definition, _Facts] = {}

    def of(self, own: Sequence[Registration], others: Sequence[Registration], schema: Unit) -> Kernel:
        """What an operator's kernels read. The ``others`` may read its attributes too, as may the schema's file."""
        main = [
            definition
            for kernel in own
            if kernel.is_main and "::" not in kernel.words
            for definition in self._types(kernel)
        ]
        reads = {name: at for facts in self._closure(main, follows_uses=False) for name, at in facts.reads.items()}
        every = list(
            self._closure(
                [definition for kernel in (*own, *others) for definition in self._types(kernel)], follows_uses=True
            )
        )
        is_found = all(
            self._named(next((word for word in kernel.words if word[0].isupper()), ""), kernel.unit) for kernel in own
        )
        mentions = {name for facts in every for name in facts.mentions} | {
            _name(schema, read) for read in _READ.finditer(schema.skeleton)
        }
        # A kernel that touches no tensor is a placeholder for an engine's kernel, which may be defined anywhere.
        is_real = any(facts.has_tensors or facts.reads for facts in every)
        return Kernel(reads, tuple(sorted(mentions)), is_found and is_real and all(facts.is_whole for facts in every))

    def _types(self, registration: Registration) -> list[Definition]:
        return [definition for word in registration.words for definition in self._named(word, registration.unit)]

    def _named(self, word: str, unit: Unit) -> list[Definition]:
        """The definitions of a name that may read attributes or be passed them."""
        if word in _FRAMEWORK or word.endswith("Context") or "Argument" in word:
            return []
        return [
            definition
            for definition in self._definitions.named(word, "", unit)
            if definition.kind in ("class", "alias", "variable")
            or (definition.kind == "function" and _TAKES_ATTRIBUTES.match(definition.code))
        ]

    def _closure(self, start: list[Definition], *, follows_uses: bool) -> Iterator[_Facts]:
        pending, seen = list(dict.fromkeys(start)), set(start)
        for definition in pending:
            if definition not in self._facts:
                self._facts[definition] = self._read(definition)
            yield (facts := self._facts[definition])
            fresh = [
                reached for reached in dict.fromkeys(facts.uses if follows_uses else facts.bases) if reached not in seen
            ]
            seen.update(fresh)
            pending += fresh

    def _read(self, definition: Definition) -> _Facts:
        outside = self._definitions.members(definition) if definition.kind == "class" else []
        pieces = [
            definition,
            *(member for member in outside if member.unit is not definition.unit or member.start > definition.end),
        ]
        reads, mentions, is_whole, uses = dict[str, Position](), set[str](), True, []
        for piece in pieces:
            file, skeleton = piece.unit.file, piece.unit.skeleton
            mentions.update(
                file.text[string.start() + 1 : string.end() - 1]
                for string in _STRING.finditer(skeleton, piece.start, piece.end)
            )
            is_whole &= not _ANY_NAME.search(skeleton, piece.start, piece.end)
            for read in _READ.finditer(skeleton, piece.start, piece.end):
                name = _name(piece.unit, read)
                if read[2][0] != '"' and name != "is_test":
                    is_whole = False
                elif (
                    not read[1]
                    and not _is_refused(name, file.text[read.end() : piece.end])
                    and (piece is definition or not _is_special(piece))
                ):
                    reads.setdefault(name, file.position(read.start(2)))
                mentions.add(name)
            macros = self._sources.macros_at(piece.unit, piece.start)
            for word in dict.fromkeys(_WORD.findall(piece.code)):
                mentions.update(re.findall(r'"(\w+)"', macros[word].written_body) if word in macros else ())
                uses += self._named(word, piece.unit)
        head = definition.code.partition("{")[0]
        names = _WORD.findall(head.partition("=")[2]) if definition.kind == "alias" else _BASE.findall(head)
        bases = {name: self._named(name, definition.unit) for name in names if name not in _FRAMEWORK}
        is_whole &= definition.kind != "class" or all(bases.values()) or not definition.name.endswith(("Op", "Base"))
        has_tensors = any(re.search(r"\b(In|Out)put\w*\s*[(<]", piece.code) for piece in pieces)
        return _Facts(
            reads=reads,
            mentions=mentions,
            is_whole=is_whole,
            bases=[base for found in bases.values() for base in found],
            uses=uses,
            has_tensors=has_tensors,
        )


def _name(unit: Unit, read: re.Match[str]) -> str:
    return "is_test" if read[2].endswith("Arg_IsTest") else unit.file.text[read.start(2) + 1 : read.end(2) - 1]


def _is_special(member: Definition) -> bool:
    """Whether a member is an explicit specialisation, which holds for some template arguments only."""
    return bool(re.match(r"template\s*<\s*>", member.code))


def _is_refused(name: str, following: str) -> bool:
    """Whether an attribute is read only to say that it is not supported."""
    return bool(re.search(rf'(?i)"{re.escape(name)} is not supported', following[:300]))
