"""Groups the versions of each operator, names them, and pairs them with Python functions."""

from collections.abc import Iterable
from functools import cached_property

from refwright.api.lookup import Api
from refwright.extract.python.bodies import Bodies
from refwright.model.operators import Operator
from refwright.model.symbols import Symbol
from refwright.source.lazy_regex import lazy_regex

_CALL = lazy_regex(r"\btorch\.ops\.\w+\.\w+")


class Catalogue:
    """All the operators of a project."""

    def __init__(self, operators: Iterable[Operator] = ()) -> None:
        groups: dict[tuple[str, str, str], dict[int | None, Operator]] = {}
        for operator in operators:
            group = groups.setdefault((operator.domain, operator.dialect, operator.name), {})
            group.setdefault(operator.version, operator)
        self.versions: dict[str, list[Operator]] = {}
        """Each operator's versions, newest first, by its label: its name, qualified if another operator has it."""
        for (domain, dialect, name), found in sorted(groups.items(), key=lambda item: item[0]):
            labels = (name, f"{domain or dialect}.{name}", f"{dialect}.{domain}.{name}")
            label = next(candidate for candidate in labels if candidate not in self.versions)
            self.versions[label] = sorted(found.values(), key=lambda operator: -(operator.version or 0))

    @cached_property
    def public(self) -> list[str]:
        """The labels of the operators that get a page, in alphabetical order."""
        labels = (label for label, versions in self.versions.items() if not versions[0].is_private)
        return sorted(labels, key=lambda label: (label.casefold(), label))

    def find(self, name: str) -> str | None:
        """The label of the operator that a name refers to. The name is a label, or is written ``domain.name``."""
        qualified = (label for label, found in self.versions.items() if f"{found[0].domain}.{found[0].name}" == name)
        return name if name in self.versions else next(qualified, None)


class Exposure:
    """Which Python functions are certainly an operator: the native ones of its names, or a namesake that calls it."""

    def __init__(self, catalogue: Catalogue, api: Api, bodies: Bodies) -> None:
        self.functions: dict[str, list[Symbol]] = {}
        """By the operator's label."""
        self.operators: dict[str, str] = {}
        """By the function's id."""
        exposed = {
            label: found[0] for label, found in catalogue.versions.items() if found[0].exposed_as and api.modules
        }
        namesakes: dict[str, list[Symbol]] = {}
        for symbol in api.symbols() if exposed else ():
            if symbol.kind == "function":
                namesakes.setdefault(symbol.name, []).append(symbol)
        for label, operator in exposed.items():
            targets = map(api.lookup, operator.exposed_as)
            functions = [target for target in targets if isinstance(target, Symbol) and is_native(target)]
            if "ops" in operator.exposed_as[0]:
                for namesake in namesakes.get(operator.name.rpartition(":")[2], ()):
                    if set(_CALL.findall(bodies.text(namesake))) == set(operator.exposed_as):
                        functions.append(namesake)
            self.functions[label] = list({function.id: function for function in functions}.values())
            self.operators |= {function.id: label for function in functions}


def is_native(symbol: Symbol) -> bool:
    """Whether a function has no code in Python."""
    is_written = any(signature and signature.module for signature in (symbol.signature, *symbol.overloads))
    return symbol.kind in ("function", "method") and (symbol.position.file.endswith(".pyi") or not is_written)
