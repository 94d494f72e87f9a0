"""Links a project's modules, and links them again as later steps change some of them."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct

from refwright.api.installed import Installed
from refwright.api.lookup import Api
from refwright.api.namespaces import Namespace, keeps_names, with_symbols_replaced
from refwright.model.symbols import Module
from refwright.pipeline.module_stamps import ModuleStamps
from refwright.pipeline.modules import ReadModule, shape_of, unpacking
from refwright.pipeline.namespace_cache import cached_namespaces
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.files import Files
from refwright.source.recording import replay, unrecorded

_IN_THE_SHAPE = ("symbol.members",)


class _Change(Struct, frozen=True):
    modules: dict[str, ReadModule]
    keeps_names: bool
    """Whether the namespaces need not be worked out again, as when only docstrings have changed."""


class Linked:
    """One state of a project's modules. ``names_key`` is the shape of an earlier state with the same namespaces."""

    def __init__(
        self, modules: Mapping[str, ReadModule], installed: Installed, files: Files, cache: Cache, names_key: str = ""
    ) -> None:
        self._installed, self._files, self._cache = installed, files, cache
        self.modules = dict(sorted(modules.items()))
        self.shape = shape_of(modules)
        set_elsewhere = (name for read in modules.values() for name in read.sets_elsewhere)
        self._names_key = names_key or self.shape
        self._solved: dict[str, Namespace] | None = None
        """The namespaces, if this process has worked them out. Those from the cache are only unpacked as needed."""
        self.api = Api(unpacking(self.modules), installed, self._namespaces, set_elsewhere)

    def changed(self, modules: Mapping[str, Module]) -> "Linked":
        """The state with some modules replaced or added."""
        return self._with(self._change_to(modules))

    def after(self, step: str, change: Callable[[Api], Mapping[str, Module]], given: object) -> "Linked":
        """The state after a step that looks through all modules. While its result is cached, none is unpacked for it.

        Args:
            step: Names its shelf.
            change: Gives the modules that it replaces or adds.
            given: All that it uses besides the API and the files.
        """
        real = {"api": self.api, "files": self._files, "wholes": self}
        answers = Answers(real.__getitem__, ModuleStamps(self.modules, self.api, self._files))

        def make() -> _Change:
            changed = change(self.api)
            # A changed module is a copy of the old one, and copying is not recorded.
            wholes = answers.stand_in("wholes")
            for name in changed:
                wholes.whole_of(name)
            replay(self._installed.questions)
            return self._change_to(changed)

        key = key_of(self.shape, given)
        made = remembered(self._cache, step, key, make, kind=_Change, answers=answers, covered=_IN_THE_SHAPE)
        return self._with(made)

    def whole_of(self, name: str) -> str:
        """The hash of a module. Empty if there is none."""
        return self.modules[name].whole if name in self.modules else ""

    def _namespaces(self, modules: Mapping[str, Module]) -> Mapping[str, Namespace]:
        spaces = self._solved or cached_namespaces(self._cache, self._names_key, modules)
        self._solved = spaces if isinstance(spaces, dict) else None
        return spaces

    def _change_to(self, changed: Mapping[str, Module]) -> _Change:
        modules = {
            name: self.modules[name].changed_to(module) if name in self.modules else ReadModule.of(module)
            for name, module in changed.items()
        }
        return _Change(modules, keeps_names(unpacking(self.modules), self.api.namespaces, changed))

    def _with(self, change: _Change) -> "Linked":
        if not change.modules:
            return self
        names_key = self._names_key if change.keeps_names else ""
        later = Linked(self.modules | change.modules, self._installed, self._files, self._cache, names_key)
        if change.keeps_names and self._solved:
            pairs = [(self.modules[name].module.symbol, new.module.symbol) for name, new in change.modules.items()]
            later._solved = unrecorded(partial(with_symbols_replaced, self._solved, pairs))
        return later
