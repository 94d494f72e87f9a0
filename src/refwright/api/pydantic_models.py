"""The other names under which pydantic takes a field, and the settings of a model that decide them."""

import ast
import re

from refwright.api.lookup import Api
from refwright.extract.python.syntax import last_name, literal_string, literal_value, parse_quietly
from refwright.model.symbols import Symbol

_BY_NAME = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")


def model_settings(api: Api, cls: Symbol) -> dict[str, str]:
    """The settings as code: from ``model_config``, an inner ``Config`` or the class's keywords, and those inherited."""
    settings: dict[str, str] = {}
    for owner in (owner for owner in reversed(api.mro(cls)) if isinstance(owner, Symbol)):
        if inner := owner.members.get("Config"):
            settings |= {name: member.value or "" for name, member in inner.members.items()}
        if config := owner.members.get("model_config"):
            settings |= config.call.keywords if config.call else _items(config.value or "")
        settings |= owner.keywords
    return settings


def has_unknown_names(settings: dict[str, str]) -> bool:
    """Whether the fields can only be passed under names that some function computes."""
    is_computed = settings.get("alias_generator", "None") != "None" and _generated("name", settings) is None
    return is_computed and not any(settings.get(setting) == "True" for setting in _BY_NAME)


def pydantic_aliases(name: str, options: dict[str, str], settings: dict[str, str]) -> list[str]:
    """A field's aliases, the one that ``help()`` shows first."""
    aliases = []
    for code in filter(None, (options.get("alias"), options.get("validation_alias"))):
        match parse_quietly(code):
            case ast.Module([ast.Expr(ast.Call(_, choices) as call)]) if last_name(call) == "AliasChoices":
                aliases += [alias for choice in choices if (alias := literal_string(choice))]
            case _ if isinstance(written := literal_value(code), str):
                aliases.append(written)
    generated = _generated(name, settings)
    return aliases or ([generated] if generated else [])


def _generated(name: str, settings: dict[str, str]) -> str | None:
    """What one of pydantic's own alias generators makes of a name."""
    generator = settings.get("alias_generator", "").rpartition(".")[2]
    first, *others = re.split(r"(?<=[^\W_])_(?=[^\W_])", name)
    if generator == "to_camel":
        return first + "".join(map(str.title, others))
    return "".join(map(str.title, [first, *others])) if generator == "to_pascal" else None


def _items(code: str) -> dict[str, str]:
    match parse_quietly(code):
        case ast.Module([ast.Expr(ast.Dict(keys, values))]):
            return {literal_string(key) or "": ast.unparse(value) for key, value in zip(keys, values, strict=True)}
    return {}
