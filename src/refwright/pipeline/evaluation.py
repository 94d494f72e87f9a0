"""Gives the computed docstrings, from the cache unless an edit may have changed them.

The evaluator's result depends on four things, and each is checked in its own way:

- The shape of the API, which is the cache key.
- The project's ``.py`` files. One that was edited is compared with its old text, piece by piece.
- The docstrings, signatures and places of the symbols that it read. They may have moved with their lines.
- Any other file, which is recorded as a whole.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from msgspec import Struct, msgpack, structs

from refwright.api.lookup import Api
from refwright.evaluate.attach import Computed
from refwright.evaluate.moving import Move, Outdated, moved
from refwright.evaluate.reading import Reader, Use
from refwright.extract.python.skimming import skimmed
from refwright.model.symbols import Symbol
from refwright.pipeline.modules import ReadModule, shape_of
from refwright.runtime.cache import Cache, key_of
from refwright.runtime.dependencies import Answers, Dependencies
from refwright.runtime.pool import Meanwhile, Pool
from refwright.runtime.questions import SYMBOL_QUESTIONS
from refwright.runtime.shelf import Shelf
from refwright.source.files import Files, Unreadable
from refwright.source.recording import Question, recording, replay
from refwright.source.text import Position, Text

_MANY_NAMES = 5000

WhileEvaluating = Callable[[Computed | None, Callable[[], bool]], None]
"""Is given the result for an earlier state of the code, if any, and a test of whether the evaluator is done."""

_Excerpts = list[tuple[list[str], Symbol]]
"""The names of the fields that were read of a symbol, and a copy of it that has only those."""


class _FileUse(Struct, frozen=True, array_like=True):
    digest: str
    stamp: str
    """A hash of the file and of its module, which a stub may change too."""
    use: bytes
    """A packed ``Use``. It is unpacked only if the file has changed."""


class _SymbolUse(Struct, frozen=True, array_like=True):
    """The symbols that were read of one module and file. An alias of a method has the place of its target."""

    module: str
    file: str
    stamp: str
    """A hash of both."""
    excerpts: bytes
    """Packed ``_Excerpts``."""


class _Stored(Struct, frozen=True):
    computed: Computed
    files: dict[str, _FileUse]
    symbols: list[_SymbolUse]
    others: Dependencies


def evaluate(
    api: Api,
    files: Files,
    modules: Mapping[str, ReadModule],
    cache: Cache,
    pool: Pool,
    meanwhile: WhileEvaluating | None = None,
) -> Computed:
    """The docstrings that the code of some linked modules computes. ``meanwhile`` is called if a worker does that."""
    if not api.modules:
        return Computed()
    shelf, key = cache.shelf("computed", _Stored), shape_of(modules)
    evaluation = _Evaluation(api, files, modules, cache)
    stored = shelf.get(key)
    current = stored and evaluation.carried_over(stored)
    if not current:
        earlier = stored or _any_stored(shelf)
        guess = earlier.computed if earlier else None
        current = evaluation.run(earlier, pool, partial(meanwhile, guess) if meanwhile else None)
    if current is not stored:
        shelf.put(key, msgpack.encode(current))
        evaluation.keep_texts(current.files)
    replay(current.others.questions)
    return current.computed


def _any_stored(shelf: Shelf[_Stored]) -> _Stored | None:
    """The result for another shape. Looking at it does not keep it on the shelf."""
    return next((msgpack.decode(packed, type=_Stored) for key in shelf if (packed := shelf.packed(key))), None)


class _Evaluation:
    def __init__(self, api: Api, files: Files, modules: Mapping[str, ReadModule], cache: Cache) -> None:
        self._api, self._files, self._modules, self._cache = api, files, modules, cache
        self._answers = Answers({"files": files, "api": api}.__getitem__)
        self._wholes: dict[str, list[str]] = defaultdict(list)
        for read in modules.values():
            self._wholes[read.file].append(read.whole)

    def run(self, earlier: _Stored | None, pool: Pool, meanwhile: Meanwhile | None) -> _Stored:
        """A new result. It takes from an earlier one what that learned of the files which have not changed."""
        if sum(read.bindings for read in self._modules.values()) < _MANY_NAMES:
            return self._run(earlier)
        _ = self._api.namespaces  # Or this process would work them out again after the worker.
        # The evaluator's objects form reference cycles. A worker's end frees them far sooner than the collector would.
        return msgpack.decode(pool.apart(lambda: msgpack.encode(self._run(earlier)), meanwhile), type=_Stored)

    def _run(self, earlier: _Stored | None) -> _Stored:
        from refwright.evaluate.computed import computed_docstrings  # Most builds do without the evaluator.

        bodies = {read.file: read.bodies for read in self._modules.values() if read.packed_bodies}
        reader = Reader(self._files, self._unchanged_uses(earlier) if earlier else {}, bodies)
        with recording(["symbol.members"]) as questions:
            try:
                computed = computed_docstrings(self._api, reader)
            except Unreadable:  # A body did not parse alone, or the stack was too deep for that.
                reader = Reader(self._files, {})
                computed = computed_docstrings(self._api, reader)
            replay(self._api.installed.questions)
        files = {file: self._file_use(file, use) for file, use in reader.uses().items()}
        symbols, others = self._sorted_out(questions)
        return _Stored(computed, files, symbols, self._answers.dependencies(others))

    def carried_over(self, stored: _Stored) -> _Stored | None:
        """An earlier result as a run would give it now. None if only a run can tell."""
        if not self._answers.still_give(stored.others):
            return None
        edited = {file: used for file, used in stored.files.items() if used.stamp != self._file_stamp(file)}
        if not edited and all(map(self._is_current, stored.symbols)):
            return stored
        try:
            moves = {file: self._move(file, used.digest) for file, used in edited.items()}
            files = stored.files | {file: self._carried_file(file, used, moves[file]) for file, used in edited.items()}
            symbols = [self._carried_symbols(used, moves) for used in stored.symbols]
            return _Stored(_moved_result(stored.computed, moves), files, symbols, stored.others)
        except (Outdated, Unreadable):
            return None

    def keep_texts(self, files: Mapping[str, _FileUse]) -> None:
        """Stores the files that were used, so that a later build can tell what an edit changed."""
        texts = self._texts()
        for file, used in files.items():
            if used.digest in texts:
                texts.used.add(used.digest)
            elif file in self._files.contents:
                texts.put(used.digest, self._files.read_bytes(file))

    def _unchanged_uses(self, earlier: _Stored) -> dict[str, Use]:
        return {
            file: msgpack.decode(used.use, type=Use)
            for file, used in earlier.files.items()
            if file in self._wholes and used.stamp == self._file_stamp(file)
        }

    def _texts(self) -> Shelf[bytes]:
        """Its values are the files as they are. Packing them would copy each."""
        return self._cache.shelf("evaluated-files", bytes)

    def _move(self, file: str, old_digest: str) -> Move:
        if (old := self._texts().packed(old_digest)) is None:
            raise Outdated
        old_text: Text = Files(self._files.root, instead={file: bytes(old)}).read_python(file)
        return Move(skimmed(old_text), skimmed(self._files.read_python(file)))

    def _carried_file(self, file: str, used: _FileUse, move: Move) -> _FileUse:
        return self._file_use(file, move.carry(msgpack.decode(used.use, type=Use), self._api))

    def _file_use(self, file: str, use: Use) -> _FileUse:
        return _FileUse(self._files.digest(file), self._file_stamp(file), msgpack.encode(use))

    def _file_stamp(self, file: str) -> str:
        return key_of(self._files.digest(file), self._wholes.get(file))

    def _carried_symbols(self, used: _SymbolUse, moves: Mapping[str, Move]) -> _SymbolUse:
        if self._is_current(used):
            return used
        excerpts: _Excerpts = []
        for fields, old in msgpack.decode(used.excerpts, type=_Excerpts):
            symbol = self._api.symbol_of_kind(old.id, old.kind)
            if symbol is None or (new := _excerpt(symbol, fields)) != moved(old, moves):
                raise Outdated
            excerpts.append((fields, new))
        return self._symbol_use(used.module, used.file, excerpts)

    def _sorted_out(self, questions: Iterable[Question]) -> tuple[list[_SymbolUse], list[Question]]:
        """What was read of the project's symbols, and the other questions."""
        fields_read: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        others = []
        for question in sorted(questions):
            name, about, *_ = msgpack.decode(question)
            if name not in SYMBOL_QUESTIONS:
                others.append(question)
            elif about[0] in self._modules:  # Another library's symbol follows from its file, which is recorded.
                fields_read[tuple(about)] += SYMBOL_QUESTIONS[name]
        groups: dict[tuple[str, str], _Excerpts] = defaultdict(list)
        for (module, qualname, kind), fields in fields_read.items():
            if symbol := self._api.symbol_of_kind(f"{module}:{qualname}", kind):  # If not, the evaluator made it.
                groups[module, symbol.file].append((fields, _excerpt(symbol, fields)))
        return [self._symbol_use(module, file, excerpts) for (module, file), excerpts in groups.items()], others

    def _symbol_use(self, module: str, file: str, excerpts: _Excerpts) -> _SymbolUse:
        return _SymbolUse(module, file, self._stamp(module, file), msgpack.encode(excerpts))

    def _is_current(self, used: _SymbolUse) -> bool:
        return used.stamp == self._stamp(used.module, used.file)

    def _stamp(self, module: str, file: str) -> str:
        return key_of(self._modules[module].whole, self._files.digest(file))


def _excerpt(symbol: Symbol, fields: list[str]) -> Symbol:
    bare = Symbol(symbol.module, symbol.qualname, symbol.kind, Position(""))
    return structs.replace(bare, **{field: getattr(symbol, field) for field in fields})


def _moved_result(computed: Computed, moves: Mapping[str, Move]) -> Computed:
    names = [msgpack.encode(file) for file in moves]
    attachments = []
    for attachment in computed.attachments:
        packed = msgpack.encode(attachment)  # Searching this is much quicker than walking through every position.
        attachments.append(moved(attachment, moves) if any(name in packed for name in names) else attachment)
    return Computed(tuple(attachments), moved(computed.diagnostics, moves))
