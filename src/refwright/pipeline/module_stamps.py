"""Finds the one module from which a question's answer follows. See :mod:`refwright.pipeline.stamps`."""

from collections.abc import Mapping

from msgspec import msgpack

from refwright.api.lookup import Api
from refwright.pipeline.modules import ReadModule
from refwright.runtime.dependencies import NO_SOURCE
from refwright.runtime.questions import SYMBOL_QUESTIONS, named_symbol, opening
from refwright.source.files import Files
from refwright.source.recording import Question

_OF_SYMBOL = (*map(opening, SYMBOL_QUESTIONS), opening("definitions", "text"))
_OF_MODULE = tuple(opening("api", "modules", use) for use in ("get", "item"))


class ModuleStamps:
    """The stamps of a project's modules. Each is a source, under its own name."""

    def __init__(self, modules: Mapping[str, ReadModule], api: Api, files: Files) -> None:
        self._modules, self._api, self._files = modules, api, files

    def stamp(self, source: str) -> str:
        """The hash of a module and of its file. Empty if the project no longer has it."""
        read = self._modules.get(source)
        return read.whole + self._files.peek(read.file) if read else ""

    def source_of(self, question: Question) -> str:
        """The module that a question asks for, or whose file has the symbol that it is about."""
        if question.startswith(_OF_MODULE, 1):
            name = msgpack.decode(question)[3]
            return name if name in self._modules else NO_SOURCE
        if not question.startswith(_OF_SYMBOL, 1):
            return NO_SOURCE
        module, qualname, kind = named_symbol(question)
        if (read := self._modules.get(module)) is None:
            return NO_SOURCE
        symbol = self._api.symbol(f"{module}:{qualname}")
        # An alias in a class shows what is written elsewhere.
        is_own = symbol is None or ((symbol.kind == kind or "." not in qualname) and symbol.file == read.file)
        return module if is_own else NO_SOURCE
