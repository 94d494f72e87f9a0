"""Places extension modules among a project's packages. Their C++ gives only the last part of their names."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from refwright.config.build_files import Extension, declared_extensions, installed_names
from refwright.extract.python.stubs import merge_stub
from refwright.model.symbols import Module, Signature, Symbol
from refwright.source.files import Files
from refwright.source.lazy_regex import lazy_regex

_MACRO = lazy_regex(r"(?=[A-Z\d_]+$).*(NAME|MODULE).*")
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
    """The dotted name of an extension module. Empty if its name is a macro whose value is not known."""
    name, file = extension.module, extension.position.file
    if _MACRO.fullmatch(name):
        built_from_file = {entry.name for entry in declared if file in entry.sources}
        names = built_from_file or {entry.name for entry in declared}
        return names.pop() if len(names) == 1 else ""
    # The evidence, from the surest to the weakest.
    for candidates in (
        (entry.name for entry in declared),
        (dotted for dotted, module in modules.items() if _is_stub(module)),
        (f"{package}.{stem}" for package, module in modules.items() for stem in module.compiled),
        _imported_without_source(name, modules),
        (dotted for dotted in installed_names(files, name, file) if dotted.rpartition(".")[0] in modules),
    ):
        if len(found := {dotted for dotted in candidates if dotted.rpartition(".")[2] == name}) == 1:
            return found.pop()
    packages = {
        module.symbol.position.file.removesuffix("__init__.py"): dotted
        for dotted, module in modules.items()
        if module.is_package
    }
    homes = [
        package
        for folder, package in packages.items()
        if "." not in package and (name[0] == "_" or file.startswith(folder))
    ]
    return f"{homes[0]}.{name}" if len(homes) == 1 else name


def _imported_without_source(name: str, modules: Mapping[str, Module]) -> Iterator[str]:
    """What the project imports, by this bare name or from its own packages, and has no Python file for."""
    imports = (binding for module in modules.values() for binding in module.bindings if binding.kind == "import")
    for binding in imports:
        for dotted in (binding.module, f"{binding.module}.{binding.attribute}"):
            if (dotted == name or dotted.rpartition(".")[0] in modules) and dotted not in modules:
                yield dotted


def _moved(symbol: Symbol, module: str, *, has_stub: bool) -> Symbol:
    """A symbol and its members, put into the module of this name."""

    def placed(signature: Signature) -> Signature:
        # The C++ names of parameters are not Python's, so such a signature proves nothing about a docstring.
        is_named = all(parameter.kind != "positional-only" for parameter in signature.parameters)
        return replace(signature, module=module if is_named else "")

    signature = placed(symbol.signature) if symbol.signature else None
    if signature and has_stub and not signature.module:
        signature = None  # The stub has the real names.
    return replace(
        symbol,
        module=module,
        signature=signature,
        overloads=tuple(map(placed, symbol.overloads)),
        members={name: _moved(member, module, has_stub=has_stub) for name, member in symbol.members.items()},
    )
