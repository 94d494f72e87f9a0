"""Places extension modules among a project's packages. Their C++ gives only the last part of their names."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from refwright.config.build_files import Extension, declared_extensions, installed_names
from refwright.extract.python.stubs import merge_stub
from refwright.model.symbols import Module, Signature, Symbol
from refwright.source.files import Files

_MACRO = re.compile(r"(?=[A-Z\d_]+$).*(NAME|MODULE).*")
"""A name that the build defines."""


def placed_extensions(
    files: Files, extensions: Sequence[Module], modules: Mapping[str, Module], notify: Callable[[str], None]
) -> Iterator[Module]:
    """The extension modules under their full names, each merged with any stub. One with no sure name is left out."""
    declared = declared_extensions(files) if extensions else []
    full = ""
    for extension in extensions:  # Each is followed by its submodules.
        top, dot, rest = extension.symbol.module.partition(".")
        if not dot and not (full := _full_name(files, extension.symbol, declared, modules)):
            notify(f"{extension.symbol.position}: this module is left out, as {top} is not known; set it in 'defines'")
        name = f"{full}{dot}{rest}"
        if not full or ((known := modules.get(name)) and not _is_stub(known)):
            continue
        module = replace(extension, symbol=_moved(extension.symbol, name, has_stub=known is not None))
        yield merge_stub(module, known) if known else module


def _is_stub(module: Module) -> bool:
    return not module.symbol.position.file.endswith(".py")


def _full_name(files: Files, extension: Symbol, declared: list[Extension], modules: Mapping[str, Module]) -> str:
    name, file = extension.module, extension.position.file
    if _MACRO.fullmatch(name):
        own = {each.name for each in declared if file in each.sources} or {each.name for each in declared}
        return own.pop() if len(own) == 1 else ""
    imported = (
        each
        for module in modules.values()
        for binding in module.bindings
        if binding.kind == "import"
        for each in (binding.module, f"{binding.module}.{binding.attribute}")
        if (each == name or each.rpartition(".")[0] in modules) and each not in modules
    )
    stubs = (each for each, module in modules.items() if _is_stub(module))
    compiled = (f"{each}.{one}" for each, module in modules.items() for one in module.compiled)
    installed = (each for each in installed_names(files, name, file) if each.rpartition(".")[0] in modules)
    for candidates in ((each.name for each in declared), stubs, compiled, imported, installed):
        if len(found := {each for each in candidates if each.rpartition(".")[2] == name}) == 1:
            return found.pop()
    folders = {
        each.symbol.position.file.removesuffix("__init__.py"): key for key, each in modules.items() if each.is_package
    }
    homes = [key for folder, key in folders.items() if "." not in key and (name[0] == "_" or file.startswith(folder))]
    return f"{homes[0]}.{name}" if len(homes) == 1 else name


def _moved(symbol: Symbol, module: str, *, has_stub: bool) -> Symbol:
    def placed(signature: Signature) -> Signature:
        # The C++ names of parameters are not Python's, so such a signature proves nothing about a docstring.
        is_named = all(each.kind != "positional-only" for each in signature.parameters)
        return replace(signature, module=module * is_named)

    return replace(
        symbol,
        module=module,
        signature=placed(symbol.signature)
        if symbol.signature and (not has_stub or placed(symbol.signature).module)
        else None,
        overloads=tuple(map(placed, symbol.overloads)),
        members={name: _moved(each, module, has_stub=has_stub) for name, each in symbol.members.items()},
    )
