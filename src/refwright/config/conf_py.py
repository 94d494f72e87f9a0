"""Reads the literal settings of ``conf.py``. The file is never run."""

import ast
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from refwright.extract.python.constants import Constants
from refwright.extract.python.syntax import Source, dotted, literal_string
from refwright.model.options import DocsOptions
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join

SETTINGS = DocsOptions.__struct_fields__[: DocsOptions.__struct_fields__.index("tool")]
_MARKDOWN_EXTENSIONS = ("myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2")
# Extensions that make no pages or labels. With any other, a missing label may be one of its making.
_CLOSED = re.compile(
    r"sphinx\.ext\.(?!apidoc).*|numpydoc|.*(katex|copybutton|togglebutton|design|tabs.*|typehints|opengraph)"
)
_GENERATORS = re.compile(r"apidoc\b|autoapi|automodapi|autodoc2|apigen|autopackagesummary")


def read_conf(files: Files, docs: str, versions: dict[str, str]) -> tuple[DocsOptions, list[Diagnostic]]:
    """The options of a docs folder, and why they could not be read if so.

    Args:
        files: The project's files.
        docs: The folder.
        versions: Each package's ``__version__``, which nearly every ``conf.py`` imports.
    """
    name = join(docs, "conf.py")
    plain = DocsOptions(source_suffix=(".rst", ".md"), is_open=True)
    if not files.is_file(name):
        return plain, []
    try:
        tree = Source(files.read_python(name)).tree
    except Unreadable as error:
        return plain, [error.diagnostic]
    aliases = {
        each.asname or each.name: each.name for node in tree.body if isinstance(node, ast.Import) for each in node.names
    }
    given = {f"{alias}.__version__": versions[module] for alias, module in aliases.items() if module in versions}
    constants = Constants(tree, given)
    values = _normalised(constants.values)
    accepted: dict[str, Any] = {"tool": "sphinx"}
    for key in values.keys() & SETTINGS:
        # An item of another shape than Sphinx documents is left out, like one that is computed.
        parts = [{inner: each} for inner, each in values[key].items()] if isinstance(values[key], dict) else None
        if parts is not None and _fits(key, {}):
            accepted[key] = {inner: each for part in parts if _fits(key, part) for inner, each in part.items()}
        elif _fits(key, values[key]):
            accepted[key] = values[key]
    extensions = accepted.get("extensions", [])
    if any(each in _MARKDOWN_EXTENSIONS for each in extensions):
        accepted["source_suffix"] = [*accepted.get("source_suffix", [".rst"]), ".md"]
    has_hooks = any(
        dotted(node.func) == "app.connect" and "missing-reference" not in ast.unparse(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
    )
    is_computed = bool(constants.doubtful & {"extensions", "intersphinx_mapping", "rst_epilog", "rst_prolog"})
    accepted["is_open"] = has_hooks or is_computed or not all(map(_CLOSED.fullmatch, extensions))
    accepted["values"] = values
    accepted["math_macros"] = dict(_macros(values))
    accepted["generated_folders"] = list(_generated_folders(values, extensions))
    if any(_writes_files(node) for node in ast.walk(tree) if isinstance(node, ast.Call)):
        accepted["generated_folders"].append(".")
    if flags := _doctest_flags(tree, extensions):
        accepted["doctest_flags"] = flags
    used = [*extensions, *(dotted(node) or "" for node in ast.walk(tree) if isinstance(node, ast.Attribute | ast.Name))]
    used += (
        literal_string(each) or "" for node in ast.walk(tree) if isinstance(node, ast.Call) for each in ast.walk(node)
    )
    accepted["generates_reference"] = any(map(_GENERATORS.search, used))
    return msgspec.convert(accepted, DocsOptions), []


def _doctest_flags(tree: ast.Module, extensions: list[str]) -> list[str]:
    """The names in ``doctest_default_flags``, or else Sphinx's own default if its doctest extension is on."""
    for node in reversed(tree.body):
        if isinstance(node, ast.Assign) and dotted(node.targets[0]) == "doctest_default_flags":
            return re.findall(r"\b[A-Z][A-Z_\d]+\b", ast.unparse(node.value)) or ["DONT_ACCEPT_TRUE_FOR_1"]
    return ["ELLIPSIS", "IGNORE_EXCEPTION_DETAIL", "DONT_ACCEPT_TRUE_FOR_1"] * ("sphinx.ext.doctest" in extensions)


def _writes_files(call: ast.Call) -> bool:
    name = call.func.attr if isinstance(call.func, ast.Attribute) else dotted(call.func)
    is_writing = name == "open" and any(literal_string(each) in ("w", "wb", "wt") for each in call.args)
    return is_writing or name in ("copyfile", "copytree", "copy2", "write_text", "convert_file", "check_call")


def _fits(key: str, value: Any) -> bool:
    try:
        msgspec.convert({key: value}, DocsOptions)
    except (msgspec.ValidationError, RecursionError):
        return False
    return True


def _normalised(written: dict[str, Any]) -> dict[str, Any]:
    """Brings older and alternative spellings to the one that :class:`DocsOptions` has."""
    values = {"root_doc": written.get("master_doc"), "copyright": written.get("project_copyright"), **written}
    if isinstance(suffixes := values.get("source_suffix"), str | dict | list):
        values["source_suffix"] = [
            each for each in ([suffixes] if isinstance(suffixes, str) else suffixes) if each != ".ipynb"
        ]
    if isinstance(flags := values.get("autodoc_default_flags"), list):
        values.setdefault("autodoc_default_options", dict.fromkeys(map(str, flags), True))
    if isinstance(values.get("autosummary_generate"), list):
        values["autosummary_generate"] = True
    if isinstance(mapping := values.get("intersphinx_mapping"), dict):
        values["intersphinx_mapping"] = {
            key: each if isinstance(each, list) else [key, each] for key, each in mapping.items()
        }
    return values


def _macros(values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for path in (
        ("mathjax3_config", "tex", "macros"),
        ("mathjax4_config", "tex", "macros"),
        ("mathjax_config", "TeX", "Macros"),
    ):
        table: Any = values
        for key in path:
            table = table.get(key) if isinstance(table, dict) else None
        for name, body in table.items() if isinstance(table, dict) else ():
            yield str(name), str(body[0] if isinstance(body, list) and body else body)
    for name, body in re.findall(r'"\\\\(\w+)"\s*:\s*"((?:[^"\\]|\\.)*)"', str(values.get("katex_options", ""))):
        yield name, body.replace("\\\\", "\\")


def _generated_folders(values: dict[str, Any], extensions: list[str]) -> Iterator[str]:
    if isinstance(gallery := values.get("sphinx_gallery_conf"), dict):
        folders = gallery.get("gallery_dirs", "auto_examples")
        yield from (join(str(each)) for each in (folders if isinstance(folders, list) else [folders]))
    if "autoapi.extension" in extensions:
        yield str(values.get("autoapi_root", "autoapi"))
