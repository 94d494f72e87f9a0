"""Makes the options of the pages from the variables that ``conf.py`` has left."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from refwright.config.conf_py import SETTINGS
from refwright.config.notebook_formats import sphinx_suffixes, unreadable_formats
from refwright.evaluate.scripts.disk import MACHINE, finished_text, name_of
from refwright.evaluate.scripts.effects import REFERENCE_TOOLS
from refwright.evaluate.scripts.library import DOCTEST_FLAGS
from refwright.evaluate.scripts.partly_known import ANY_HOLE, DATE
from refwright.evaluate.scripts.plain_data import PlainData
from refwright.evaluate.scripts.sphinx import SKIP_MEMBER, SOURCE_READ, Conf
from refwright.evaluate.strings import Str
from refwright.evaluate.values import OPAQUE
from refwright.model.options import DocsOptions
from refwright.pages.extensions.table import is_supported
from refwright.pages.hooks import GALLERY_ORDER, ROLE
from refwright.source.addresses import is_remote
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import join
from refwright.source.text import Position

_IMPORTANT = {
    *SETTINGS,
    *("autodoc_default_flags", "bibtex_bibfiles", "doctest_default_flags", "html_baseurl", "html_css_files"),
    *("master_doc", "myst_enable_extensions", "myst_substitutions", "napoleon_custom_sections", "nitpick_ignore"),
    *("nitpick_ignore_regex", "numfig", "project_copyright", "redirects", "rediraffe_redirects"),
}
"""The settings for which an unknown value is a loss."""
_PATHS = ("html_extra_path", "html_favicon", "html_logo", "html_static_path", "templates_path")
_MARKDOWN_EXTENSIONS = ("myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2")


def options_of(conf: Conf, *, has_version: bool) -> tuple[DocsOptions, list[Diagnostic]]:
    """The options, and every loss of the evaluation. ``has_version`` says that an unknown version is none."""
    interpreter = conf.interpreter
    settings = _settings(conf)
    values = {name: data.value for name, data in settings.items() if data.value is not OPAQUE}
    values |= _partly_known_texts(conf)
    unknown = {name: data for name, data in settings.items() if name in _IMPORTANT and not data.is_complete}
    if has_version:
        unknown = {name: data for name, data in unknown.items() if name not in ("version", "release")}
    _report_unknown(conf, unknown)

    values |= _paths_from_pages(values, posixpath.relpath(conf.folder, name_of(interpreter.disk.docs)))
    accepted = _accepted(_normalised(values))
    extensions = accepted.get("extensions", [])
    foreign = [name for name in extensions if name not in conf.local_extensions]
    if values.get("autoapi_generate_api_docs") is False:  # Then it only adds directives, which are understood.
        foreign = [name for name in foreign if name != "autoapi.extension"]
    unsupported = [name for name in foreign if not is_supported(name)]
    suffixes = accepted.get("source_suffix", [".rst"])
    if ".md" not in suffixes and any(name in _MARKDOWN_EXTENSIONS for name in extensions):
        suffixes = [*suffixes, ".md"]
    accepted["source_suffix"] = list(dict.fromkeys([*suffixes, *sphinx_suffixes(extensions, values)]))
    if flags := _doctest_flags(values, extensions):
        accepted["doctest_flags"] = flags
    uncertain = list(interpreter.disk.uncertain_names())
    is_open = (
        conf.is_open
        or interpreter.has_unknown_settings
        or any(map(_may_hold_pages, uncertain))
        or bool(unknown.keys() & {"extensions", "intersphinx_mapping", "rst_epilog", "rst_prolog"})
        or bool(unsupported or unreadable_formats(values))
        or "breathe" in extensions  # Doxygen gives labels to its pages and groups.
    )
    options = msgspec.structs.replace(
        msgspec.convert(accepted, DocsOptions),
        tool="sphinx",
        values=values,
        has_unknown_templates="templates_path" in unknown,
        tags=tuple(conf.tags.names),
        hooks=(
            *filter(conf.hooks_of, (SOURCE_READ, SKIP_MEMBER)),
            *_gallery_hooks(conf, values),
            *(f"{ROLE} {name}" for name in conf.roles),
        ),
        setting_places={name: conf.position_of(name) for name in values},
        extension_places=_extension_places(conf, extensions),
        math_macros=dict(_macros(values)),
        generated_folders=(*_generated_folders(values, foreign), *_with_page_names(uncertain)),
        generates_reference=interpreter.effects.may_write_reference or any(map(REFERENCE_TOOLS.search, unsupported)),
        is_open=is_open,
    )
    losses = list(interpreter.losses.found.values())
    for name in unsupported:
        message = f"the extension '{name}' is not supported, and has no effect"
        losses.append(Diagnostic.of(options.extension_places[name], Cause.UNSUPPORTED_EXTENSION, message, name=name))
    for setting, suffix in unreadable_formats(values):
        message = f"notebooks in '{suffix}' files are not read"
        losses.append(Diagnostic.of(conf.position_of(setting), Cause.PAGE_IN_OTHER_FORMAT, message, name=suffix))
    losses += _additional_pages(conf, values.get("html_additional_pages"))
    return options, sorted(set(losses))


def _additional_pages(conf: Conf, templates: Any) -> Iterator[Diagnostic]:
    """The pages that are made from a template of the theme's, as a front page often is."""
    for page, template in templates.items() if isinstance(templates, dict) else ():
        message = f"the page '{page}' is not made from the theme's template '{template}'"
        yield Diagnostic.of(conf.position_of("html_additional_pages"), Cause.UNRENDERED_PAGE, message, name=str(page))


def _paths_from_pages(values: dict[str, Any], way: str) -> dict[str, Any]:
    """The settings that name files beside ``conf.py``, as seen from the pages. ``way`` leads from those to it."""

    def moved(value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return list(map(moved, value))
        return posixpath.join(way, value) if isinstance(value, str) and value and not is_remote(value) else value

    return {name: moved(values[name]) for name in _PATHS if name in values and way != "."}


def _gallery_hooks(conf: Conf, values: dict[str, Any]) -> Iterator[str]:
    """One for each order of a gallery that is no plain data. Any other key that decides its pages is a loss."""
    written = conf.interpreter.world.trusted(conf.variables.get("sphinx_gallery_conf", {}))
    known = values.get("sphinx_gallery_conf", {})
    for key in [key for key in written if key not in known] if isinstance(written, dict) else ["examples_dirs"]:
        if key in ("minigallery_sort_order", "subsection_order", "within_subsection_order"):
            yield f"{GALLERY_ORDER} {key}"
        elif key in ("examples_dirs", "filename_pattern", "gallery_dirs", "ignore_pattern"):
            message = f"'{key}' of 'sphinx_gallery_conf' cannot be worked out"
            place = conf.position_of("sphinx_gallery_conf")
            conf.interpreter.losses.add(Cause.UNKNOWN_SETTING_VALUE, "sphinx_gallery_conf", message, place)


def _settings(conf: Conf) -> dict[str, PlainData]:
    """The top-level names."""
    world, docs = conf.interpreter.world, conf.interpreter.disk.docs
    variables = {
        str(name): value
        for name, value in conf.variables.items()
        if isinstance(name, str) and not name.startswith("__") and name != "tags"
    }
    for name in sorted(_IMPORTANT - variables.keys()) if conf.module.stars else ():
        if (value := world.global_value(conf.module.file, name)) is not OPAQUE:
            variables[name] = value
    for name in variables.keys() & {"copyright", "project_copyright"}:
        if (line := world.trusted(variables[name])) is not OPAQUE:
            variables[name] = _without_years(line)
    return {name: PlainData(value, world, docs) for name, value in variables.items()}


def _without_years(line: Any) -> Any:
    """A copyright line without its computed years. An unknown part before the holder's name is taken for one."""
    if isinstance(line, (list, tuple)):
        return [_without_years(item) for item in line]
    if not isinstance(line, str):
        return line
    # Sphinx puts the present year for `%Y`.
    line = re.sub(rf"%Y|{ANY_HOLE}(?=[\s,.]+[^\W\d]{{2}})", DATE, line)
    line = re.sub(rf"\s*[-–—]\s*{DATE}", "", line)
    return re.sub(rf"(?:{DATE}[-/.,\s]*)+", "", line).strip(" ,")


def _partly_known_texts(conf: Conf) -> dict[str, str]:
    """The markup that goes on every page. One unknown substitution must not take the others with it."""
    texts = {name: conf.variables.get(name) for name in ("rst_prolog", "rst_epilog")}
    return {
        name: finished_text([text], conf.position_of(name)).value
        for name, text in texts.items()
        if isinstance(text, str) and MACHINE not in text
    }


def _report_unknown(conf: Conf, unknown: dict[str, PlainData]) -> None:
    """One loss for each setting, or for each undecided branch that changes some."""
    losses = conf.interpreter.losses
    by_branch: dict[Position, list[str]] = defaultdict(list)
    for name, data in unknown.items():
        for rest in data.rests:
            if rest.is_branch and name not in by_branch[rest.position]:
                by_branch[rest.position].append(name)
        places = [rest.position for rest in data.rests if not rest.is_branch]
        message = f"'{name}' cannot be worked out" + ("" if data.value is OPAQUE else " in full")
        for place in places if data.rests else [conf.position_of(name)]:
            losses.add(Cause.UNKNOWN_SETTING_VALUE, name, message, place)
    for position, names in by_branch.items():
        losses.add_undecided(names[0], "change " + ", ".join(f"'{name}'" for name in names), position)


def _extension_places(conf: Conf, extensions: list[str]) -> dict[str, Position]:
    written = conf.interpreter.world.trusted(conf.variables.get("extensions"))
    items = written if isinstance(written, (list, tuple)) else ()
    places = {str(item): item.text.position(0) for item in items if isinstance(item, Str)}
    return {name: places.get(name) or conf.position_of("extensions") for name in extensions}


def _accepted(values: dict[str, Any]) -> dict[str, Any]:
    """The settings, without any of another shape than Sphinx documents."""
    accepted = {}
    for name in values.keys() & SETTINGS:
        value = values[name]
        if isinstance(value, dict) and _fits(name, {}):
            accepted[name] = {key: item for key, item in value.items() if _fits(name, {key: item})}
        elif _fits(name, value):
            accepted[name] = value
    return accepted


def _fits(name: str, value: Any) -> bool:
    try:
        msgspec.convert({name: value}, DocsOptions)
    except msgspec.ValidationError:
        return False
    return True


def _normalised(written: dict[str, Any]) -> dict[str, Any]:
    """Brings older and alternative spellings to the one that :class:`DocsOptions` has."""
    values = {"root_doc": written.get("master_doc"), "copyright": written.get("project_copyright"), **written}
    if isinstance(suffixes := values.get("source_suffix"), (str, dict, list)):
        values["source_suffix"] = [suffixes] if isinstance(suffixes, str) else list(suffixes)
    if isinstance(lines := values["copyright"], list):
        values["copyright"] = "; ".join(map(str, lines))
    if isinstance(flags := values.get("autodoc_default_flags"), list):
        values.setdefault("autodoc_default_options", dict.fromkeys(map(str, flags), True))
    if isinstance(values.get("autosummary_generate"), list):
        values["autosummary_generate"] = True
    if isinstance(mapping := values.get("intersphinx_mapping"), dict):
        values["intersphinx_mapping"] = {
            key: target if isinstance(target, list) else [key, target] for key, target in mapping.items()
        }
    return values


def _doctest_flags(values: dict[str, Any], extensions: list[str]) -> list[str]:
    """The names in ``doctest_default_flags``, or else Sphinx's own default if its doctest extension is on."""
    if isinstance(bits := values.get("doctest_default_flags"), int):
        return [name for name, bit in DOCTEST_FLAGS.items() if bits & bit] or ["DONT_ACCEPT_TRUE_FOR_1"]
    if "sphinx.ext.doctest" in extensions:
        return ["ELLIPSIS", "IGNORE_EXCEPTION_DETAIL", "DONT_ACCEPT_TRUE_FOR_1"]
    return []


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
        yield from (join(str(folder)) for folder in (folders if isinstance(folders, list) else [folders]))
    if "autoapi.extension" in extensions:
        yield str(values.get("autoapi_root", "autoapi"))


def _may_hold_pages(name: str) -> bool:
    """Whether a file or folder that was not written may have held labels."""
    return posixpath.splitext(name)[1] in ("", ".inc", ".ipynb", ".md", ".rst", ".txt")


def _with_page_names(names: list[str]) -> Iterator[str]:
    """Each name, and for a page's file also the name and the address of the page."""
    for name in names:
        yield name
        page, suffix = posixpath.splitext(name)
        if suffix and _may_hold_pages(name):
            yield from (page, f"{page}.html")
