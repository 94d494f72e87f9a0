"""The ``set_fit_request`` methods and their kin, which scikit-learn gives an estimator when its class is defined.

An estimator gets one for each method that takes more than the data, such as ``fit(X, y, sample_weight)``. The list of
methods and the words of the docstring are read from the scikit-learn that is installed.
"""

import ast
from collections.abc import Iterator

from msgspec.structs import replace

from refwright.api.lookup import METADATA_REQUESTER, Api
from refwright.extract.python.bodies import Bodies
from refwright.extract.python.options import table_strings
from refwright.extract.python.syntax import last_name, literal_string, parse_quietly
from refwright.model.symbols import Parameter, Signature, Symbol
from refwright.source.text import Text

_DATA = {"X", "y", "Y", "Xt", "yt"}


def estimators_with_requests(api: Api, bodies: Bodies) -> Iterator[Symbol]:
    """The project's classes that get such methods, with those as their ``given_members``."""
    bindings = (binding for module in api.modules.values() for binding in module.bindings)
    if not any(binding.module.partition(".")[0] == "sklearn" for binding in bindings):
        return
    for cls in (member for module in api.modules.values() for member in module.symbol.members.values()):
        # Another library is read only for a class that is sure to need it.
        if cls.kind == "class" and _derives_from_sklearn(api, cls):
            requester = next((base for base in _ancestors(api, cls) if base.id == METADATA_REQUESTER), None)
            if requester and (methods := list(_Requests(api, bodies, requester).methods_of(cls))):
                yield replace(cls, given_members={method.name: method for method in methods})


class _Requests:
    def __init__(self, api: Api, bodies: Bodies, requester: Symbol) -> None:
        self._api, self._bodies, self._requester = api, bodies, requester

    def methods_of(self, cls: Symbol) -> Iterator[Symbol]:
        routed = self._constant("SIMPLE_METHODS") or self._constant("METHODS")
        for method in routed if isinstance(routed, list) else ():
            own, *inherited = (_metadata(self._api, ancestor, method) for ancestor in _ancestors(self._api, cls))
            if own:
                yield self._setter(method, own)
            elif keys := next(filter(None, inherited), None):
                # An override that takes no metadata keeps its base's setter. Newer versions give it an idle one.
                yield self._setter(method, [] if self._words("_EMPTY", method) else keys)

    def _setter(self, method: str, keys: list[str]) -> Symbol:
        requester = self._requester
        doc = (
            self._words("", method) + self._words("_PARAMS_SECTION", method) if keys else self._words("_EMPTY", method)
        )
        doc += "".join(self._words("_PARAM", method).replace("{metadata}", key) for key in keys)
        parameters = tuple(Parameter(key, "keyword-only", "bool | None | str", "UNCHANGED") for key in keys)
        return Symbol(
            module=requester.module,
            qualname=f"{requester.qualname}.set_{method}_request",
            kind="method",
            position=requester.position,
            doc=Text.derived(doc + self._words("_RETURN", method), requester.position).clean(),
            signature=Signature(parameters, returns="Self", module=requester.module),
        )

    def _words(self, part: str, method: str) -> str:
        words = self._constant(f"REQUESTER_DOC{part}")
        return words.replace("{method}", method) if isinstance(words, str) else ""

    def _constant(self, name: str) -> object:
        variable = self._api.symbol(f"{self._requester.module}:{name}")
        statement = self._bodies.statement(variable) if variable else None
        if not isinstance(statement, ast.Assign):
            return None
        return literal_string(statement.value) or table_strings(statement.value, lambda _: None)


def _ancestors(api: Api, cls: Symbol) -> list[Symbol]:
    return [ancestor for ancestor in api.mro(cls) if isinstance(ancestor, Symbol)]


def _derives_from_sklearn(api: Api, cls: Symbol) -> bool:
    pending, seen = [cls], set()
    while pending:
        for base in api.bases(pending.pop()):
            if (base.path if isinstance(base, Symbol) else base.name).startswith("sklearn."):
                return True
            if isinstance(base, Symbol) and base.id not in seen:
                seen.add(base.id)
                pending.append(base)
    return False


def _metadata(api: Api, cls: Symbol, method: str) -> list[str]:
    """What a method takes besides the data, with what ``__metadata_request__fit = {...}`` adds or takes away."""
    member = api.members(cls).get(method)
    signature = member.symbol.signature if member and member.symbol.kind == "method" else None
    named = (each for each in (signature.parameters if signature else ()) if each.kind not in ("variadic", "keywords"))
    keys = {parameter.name for parameter in named} - _DATA
    for ancestor in reversed(_ancestors(api, cls)):
        table = ancestor.members.get(f"__metadata_request__{method}")
        match parse_quietly(table.value or "") if table else None:
            case ast.Module([ast.Expr(ast.Dict(names, requests))]):
                for key, request in zip(map(literal_string, names), requests, strict=True):
                    if key:
                        keys = keys - {key} if last_name(request) == "UNUSED" else keys | {key}
    return sorted(keys)
