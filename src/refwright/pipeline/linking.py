"""Links a project's modules, and links them again as later steps change some of them."""

from collections.abc import Callable, Mapping
from functools import partial

from refwright.api.installed import Installed
from refwright.api.lookup import Api
from refwright.model.symbols import Module
from refwright.pipeline.module_stamps import ModuleStamps
from refwright.pipeline.modules import ReadModule, shape_of, unpacking
from refwright.pipeline.namespace_cache import cached_namespaces
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.files import Files
from refwright.source.recording import replay

_IN_THE_SHAPE = ("symbol.members",)


class Linked:
    """One state of a project's modules."""

    def __init__(self, modules: Mapping[str, ReadModule], installed: Installed, files: Files, cache: Cache) -> None:
        self._installed, self._files, self._cache = installed, files, cache
        self.modules = dict(sorted(modules.items()))
        self.shape = shape_of(modules)
        set_elsewhere = (name for read in modules.values() for name in read.sets_elsewhere)
        self.api = Api(unpacking(self.modules), installed, partial(cached_namespaces, cache, self.shape), set_elsewhere)

    def changed(self, modules: Mapping[str, Module]) -> "Linked":
        """The state with some modules replaced or added."""
        return self._with(self._packed(modules))

    def after(self, step: str, change: Callable[[Api], Mapping[str, Module]], given: object) -> "Linked":
        """The state after a step that looks through all modules. While its result is cached, none is unpacked for it.

        Args:
            step: Names its shelf.
            change: Gives the modules that it replaces or adds.
            given: All that it uses besides the API and the files.
        """
        real = {"api": self.api, "files": self._files, "wholes": self}
        answers = Answers(real.__getitem__, ModuleStamps(self.modules, self.api, self._files))

        def make() -> dict[str, ReadModule]:
            changed = change(self.api)
            # A changed module is a copy of the old one, and copying is not recorded.
            wholes = answers.stand_in("wholes")
            for name in changed:
                wholes.whole_of(name)
            replay(self._installed.questions)
            return self._packed(changed)

        key = key_of(self.shape, given)
        kind = dict[str, ReadModule]
        return self._with(remembered(self._cache, step, key, make, kind=kind, answers=answers, covered=_IN_THE_SHAPE))

    def whole_of(self, name: str) -> str:
        """The hash of a module. Empty if there is none."""
        return self.modules[name].whole if name in self.modules else ""

    def _packed(self, changed: Mapping[str, Module]) -> dict[str, ReadModule]:
        return {
            name: self.modules[name].changed_to(module) if name in self.modules else ReadModule.of(module)
            for name, module in changed.items()
        }

    def _with(self, changed: dict[str, ReadModule]) -> "Linked":
        return Linked(self.modules | changed, self._installed, self._files, self._cache) if changed else self
