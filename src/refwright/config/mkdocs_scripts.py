"""Applies the two MkDocs plugins that make pages and navigation from scripts: ``gen-files`` and ``literate-nav``."""

import posixpath
from typing import Any

from msgspec.structs import replace

from refwright.api.lookup import Api
from refwright.config.conf_py import Configuration
from refwright.config.literate_nav import LiterateNav
from refwright.config.mkdocs_data import ConfigData
from refwright.model.options import DocsOptions
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.files import Files, join
from refwright.source.text import Position


def with_scripts(files: Files, docs: str, options: DocsOptions, api: Api, cache: Cache) -> Configuration:
    """The options of ``mkdocs.yml`` after these plugins, the files that they write, and what could not be followed."""
    result, plugins = Configuration(options), options.values["plugins"]
    if (settings := plugins.get("gen-files")) is not None:
        result = _generated(files, docs, options, settings, api, cache)
    if (settings := plugins.get("literate-nav")) is None:
        return result
    nav = LiterateNav(result.overlay.over(files), docs, settings)
    written = ConfigData(files, options.values["config_file_path"]).settings.get("nav")
    navigation = nav.navigation(options.navigation, written)
    ignored = (*options.ignored, *(f"/{name}" for name in nav.lists))
    options = replace(result.options, navigation=navigation, ignored=ignored)
    return Configuration(options, [*result.diagnostics, *nav.diagnostics], result.overlay)


def _generated(
    files: Files, docs: str, options: DocsOptions, settings: dict[str, Any], api: Api, cache: Cache
) -> Configuration:
    listed, file = settings.get("scripts"), options.values["config_file_path"]
    names = map(str, listed if isinstance(listed, list) else ())
    scripts = [(join(posixpath.dirname(file), name), _place(files, file, name)) for name in names]
    answers = Answers({"files": files, "api": api}.__getitem__)

    def follow() -> Configuration:
        # A build from the cache does without the evaluator.
        from refwright.evaluate.scripts.gen_files import run_scripts
        from refwright.pages.hooks import render_template

        interpreter = run_scripts(answers.stand_in("api"), files, docs, scripts, options.values, render_template)
        uncertain = list(interpreter.disk.uncertain_names())
        pages = [name.removesuffix(".md") for name in uncertain if name.endswith(".md")]
        changed = replace(
            options,
            generated_folders=(*options.generated_folders, *uncertain, *pages),
            generates_reference=options.generates_reference or bool(uncertain),
        )
        return Configuration(changed, sorted(interpreter.losses.found.values()), interpreter.disk.overlay())

    return remembered(cache, "conf", key_of(docs, options, scripts), follow, kind=Configuration, answers=answers)


def _place(files: Files, file: str, script: str) -> Position:
    """The line of ``mkdocs.yml`` that names a script."""
    numbers = (number for number, line in enumerate(files.lines(file), start=1) if script in line)
    return Position(file, next(numbers, 1))
