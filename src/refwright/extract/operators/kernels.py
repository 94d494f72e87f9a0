"""Which attributes a Caffe2 kernel reads, in its own code, its bases and its helpers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refwright.extract.registrations.definitions import Definition, Definitions
from refwright.extract.registrations.sources import Sources, Unit
from refwright.model.operators import Kernel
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
_READ = re.compile(
    r"\b(?:(?:Get(?:Single|Repeated|Flag)Argument|(Has\w*Argument\w*))\s*(?:<[^()]*>)?\s*\((?:\s*\w+(?:\(\))?\s*,(?=\s*\"))?"
    r"|OP_SINGLE_ARG\s*\([^()\"]*?,)\s*(\" *\"(?=\s*[,)])|[\w:]+)"
)
_ANY_NAME = re.compile(r"[.>](?:mutable_)?arg\(|\barg_size\(|\bCreateOperator\(|\bGetArgument\(")
_WORD = re.compile(r"\b[A-Z]\w+")
_STRING = re.compile(r'" {1,60}"')
_TAKES_ATTRIBUTES = re.compile(r"[^{]*\b(?:Operator\w*|ArgumentHelper)\b")
_BASE = re.compile(r"\b(?:public|protected|private)\s+(?:\w+::)*(\w+)")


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
        main = [each for one in own if one.is_main and "::" not in one.words for each in self._types(one)]
        reads = {name: at for each in self._closure(main, follows_uses=False) for name, at in each.reads.items()}
        every = list(self._closure([each for one in (*own, *others) for each in self._types(one)], follows_uses=True))
        is_found = all(
            self._named(next((each for each in one.words if each[0].isupper()), ""), one.unit) for one in own
        )
        mentions = {name for each in every for name in each.mentions} | {
            _name(schema, each) for each in _READ.finditer(schema.skeleton)
        }
        # One that touches no tensor only holds the place of an engine's, which may be anywhere.
        is_real = any(each.has_tensors or each.reads for each in every)
        return Kernel(reads, tuple(sorted(mentions)), is_found and is_real and all(each.is_whole for each in every))

    def _types(self, registration: Registration) -> list[Definition]:
        return [each for word in registration.words for each in self._named(word, registration.unit)]

    def _named(self, word: str, unit: Unit) -> list[Definition]:
        """What may hold or be given attributes."""
        if word in _FRAMEWORK or word.endswith("Context") or "Argument" in word:
            return []
        return [
            each
            for each in self._definitions.named(word, "", unit)
            if each.kind in ("class", "alias", "variable")
            or (each.kind == "function" and _TAKES_ATTRIBUTES.match(each.code))
        ]

    def _closure(self, start: list[Definition], *, follows_uses: bool) -> Iterator[_Facts]:
        pending, seen = list(dict.fromkeys(start)), set(start)
        for definition in pending:
            if definition not in self._facts:
                self._facts[definition] = self._read(definition)
            yield (facts := self._facts[definition])
            fresh = [each for each in dict.fromkeys(facts.uses if follows_uses else facts.bases) if each not in seen]
            seen.update(fresh)
            pending += fresh

    def _read(self, definition: Definition) -> _Facts:
        outside = self._definitions.members(definition) if definition.kind == "class" else []
        pieces = [
            definition,
            *(each for each in outside if each.unit is not definition.unit or each.start > definition.end),
        ]
        reads, mentions, is_whole, uses = dict[str, Position](), set[str](), True, []
        for piece in pieces:
            file, skeleton = piece.unit.file, piece.unit.skeleton
            mentions.update(
                file.text[each.start() + 1 : each.end() - 1]
                for each in _STRING.finditer(skeleton, piece.start, piece.end)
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
        has_tensors = any(re.search(r"\b(In|Out)put\w*\s*[(<]", each.code) for each in pieces)
        return _Facts(
            reads, mentions, is_whole, [each for found in bases.values() for each in found], uses, has_tensors
        )


def _name(unit: Unit, read: re.Match[str]) -> str:
    return "is_test" if read[2].endswith("Arg_IsTest") else unit.file.text[read.start(2) + 1 : read.end(2) - 1]


def _is_special(member: Definition) -> bool:
    """Whether a member is defined for some arguments of its class's template only."""
    return bool(re.match(r"template\s*<\s*>", member.code))


def _is_refused(name: str, following: str) -> bool:
    """Whether an attribute is read only to say that it is not supported."""
    return bool(re.search(rf'(?i)"{re.escape(name)} is not supported', following[:300]))
