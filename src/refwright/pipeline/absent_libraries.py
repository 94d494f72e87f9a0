"""Tells the user which libraries would add to a site if they were installed."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from refwright.api.lookup import Api
from refwright.api.namespaces import Unknown
from refwright.pipeline.project import Project
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.runtime.questions import ABOUT_CODE
from refwright.source.recording import replay

_MOST_NAMED = 5


def installing_advice(cache: Cache, project: Project, shown: Iterable[str]) -> str | None:
    """A sentence for a site, given the ids of the symbols that it shows. None if it lacks no library."""
    api, identities = project.api, sorted(shown)

    def make() -> str | None:
        advice = _advice(api, identities)
        replay(api.installed.questions)
        return advice

    answers = Answers({"files": project.sources.files}.__getitem__)
    key = key_of(project.code.shape, identities)
    return remembered(cache, "advice", key, make, kind=str | None, answers=answers, covered=ABOUT_CODE)


def _advice(api: Api, shown: Iterable[str]) -> str | None:
    own = {package.partition(".")[0] for package in api.packages}
    bindings = (binding for module in api.modules.values() for binding in module.bindings)
    # A base that a star import may supply, such as `nn.Module`, does not start with the name of its library.
    imported = {binding.module.partition(".")[0] for binding in bindings} - own - sys.stdlib_module_names
    needs = Counter(library for identity in shown for library in _needed_by(api, identity) & imported)
    absent = [
        library for library in sorted(needs, key=lambda name: (-needs[name], name)) if not api.installed.has(library)
    ]
    if not absent:
        return None
    names = ", ".join(absent[:_MOST_NAMED])
    if len(absent) > _MOST_NAMED:
        names += f" and {len(absent) - _MOST_NAMED} more"
    gain = f"Installing {names} would add the members, docstrings and constructors that the project takes from there"
    if api.has_environment():
        return f"{gain}."
    return f"{gain}; no environment was found, and --python names one."


def _needed_by(api: Api, identity: str) -> set[str]:
    return {name.partition(".")[0] for name in _unread_names(api, identity)} - {"typing_extensions"}


def _unread_names(api: Api, identity: str) -> Iterator[str]:
    symbol = api.symbol(identity)
    if symbol and symbol.kind == "class":
        yield from api.unknown_bases(symbol)
    elif symbol and symbol.kind == "module":
        space = api.namespaces[symbol.module]
        yield from (found.name for name in space.exports or () if isinstance(found := space.names.get(name), Unknown))
