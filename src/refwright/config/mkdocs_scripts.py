"""Applies the two MkDocs plugins that make pages and navigation from scripts: ``gen-files`` and ``literate-nav``."""

from typing import Any

from msgspec.structs import replace

from refwright.api.lookup import Api
from refwright.config.conf_py import Configuration
from refwright.config.literate_nav import LiterateNav
from refwright.model.options import DocsOptions
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.files import Files, join
from refwright.source.text import Position


def with_scripts(files: Files, docs: str, options: DocsOptions, api: Api, cache: Cache) -> Configuration:
    """The options of ``mkdocs.yml`` after these plugins, the files that they write, and what could not be followed."""
    result = Configuration(options)
    if (settings := _plugin(options, "gen-files")) is not None:
        result = _generated(files, docs, options, settings, api, cache)
    if (settings := _plugin(options, "literate-nav")) is None:
        return result
    nav = LiterateNav(result.overlay.over(files), docs, settings)
    navigation = nav.navigation(options.navigation, options.values.get("nav"))
    ignored = (*options.ignored, *(f"/{name}" for name in nav.lists))
    options = replace(result.options, navigation=navigation, ignored=ignored)
    return Configuration(options, [*result.diagnostics, *nav.diagnostics], result.overlay)


def _generated(
    files: Files, docs: str, options: DocsOptions, settings: dict[str, Any], api: Api, cache: Cache
) -> Configuration:
    listed = settings.get("scripts")
    scripts = [(join(str(name)), _place(files, str(name))) for name in (listed if isinstance(listed, list) else ())]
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


def _plugin(options: DocsOptions, name: str) -> dict[str, Any] | None:
    """The settings of a plugin. None if it is off."""
    plugins = options.values.get("plugins")
    for plugin in plugins if isinstance(plugins, list) else [plugins]:
        if plugin == name:
            return {}
        if isinstance(plugin, dict) and name in plugin:
            settings = plugin[name] if isinstance(plugin[name], dict) else {}
            return None if settings.get("enabled") is False else settings
    return None


def _place(files: Files, script: str) -> Position:
    """The line of ``mkdocs.yml`` that names a script."""
    file = "mkdocs.yml" if files.is_file("mkdocs.yml") else "mkdocs.yaml"
    numbers = (number for number, line in enumerate(files.lines(file), start=1) if script in line)
    return Position(file, next(numbers, 1))
