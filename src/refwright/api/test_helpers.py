"""Which symbols serve only a project's own tests.

A name such as ``testing`` does not tell by itself: ``numpy.testing`` is for users, and ``xgboost.testing`` is not. The
pages decide. If they show anything of such a package, the whole package is meant for users.
"""

from collections.abc import Iterable

from refwright.api.lookup import Api
from refwright.api.public import Surface
from refwright.model.symbols import Symbol, enclosing
from refwright.source.lazy_regex import lazy_regex

_FOR_TESTS = lazy_regex(
    r"conftest|(unit_?)?tests?|testing|testlib|(\w+_)?test(ing)?_?(utils?|utilities|helpers?|tools|support|base|common)"
)
_PERHAPS_FOR_TESTS = lazy_regex(r"test_\w+|\w+_test(s|ing)?")
"""``test_time_augmentation`` and ``permutation_test`` are not, so such a module must also look like one of tests."""
_TEST_RUNNERS = lazy_regex(r"(pytest|unittest|absl\.testing|hypothesis|nose)(\.|$)")


class OwnTests:
    """The part of a project that is there for its tests.

    Args:
        api: The project's code.
        surface: Its public names.
        shown: The ids of the symbols that written pages show.
    """

    def __init__(self, api: Api, surface: Surface, shown: Iterable[str]) -> None:
        self._api = api
        self._surface = surface
        self._packages = {name for name in api.modules if name not in api.packages and self._is_named_for_tests(name)}
        for symbol in list(filter(self.is_helper, filter(None, map(api.symbol, shown)))):
            names = [symbol.path, *surface.public_names(symbol)]
            self._packages -= {package for name in names for package in enclosing(name)}

    def is_helper(self, symbol: Symbol) -> bool:
        """Whether a symbol lies in a package for tests that no page shows, and no other module offers it."""
        if not self._packages:
            return False
        names = self._surface.public_names(symbol) or [symbol.path]
        # A function may be named like a module, as `numpy.test` is.
        modules = names if symbol.kind == "module" else [name.rpartition(".")[0] for name in names]
        return all(self._packages.intersection(enclosing(module)) for module in modules)

    def _is_named_for_tests(self, module: str) -> bool:
        name = module.rpartition(".")[2].strip("_")
        if _FOR_TESTS.fullmatch(name):
            return True
        if not _PERHAPS_FOR_TESTS.fullmatch(name):
            return False
        imports = (f"{binding.module}.{binding.attribute}" for binding in self._api.modules[module].bindings)
        members = self._api.modules[module].symbol.members
        has_tests = name.endswith("_test") and any(member.startswith("test_") for member in members)
        return has_tests or any(_TEST_RUNNERS.match(imported) for imported in imports)
