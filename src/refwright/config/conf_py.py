"""Reads ``conf.py`` by following it in the evaluator, through the cache. The file is never run."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from refwright.api.lookup import Api
from refwright.model.options import DocsOptions
from refwright.pages.followed_conf import FollowedConf
from refwright.runtime.cache import Cache, key_of, remembered
from refwright.runtime.dependencies import Answers
from refwright.source.causes import Cause
from refwright.source.conf_file import BOOK_SETTINGS, conf_file
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files, Unreadable, join
from refwright.source.overlay import Overlay
from refwright.source.recording import recording
from refwright.source.text import Position

if TYPE_CHECKING:
    from refwright.evaluate.scripts.sphinx import Conf

SETTINGS = DocsOptions.__struct_fields__[: DocsOptions.__struct_fields__.index("tool")]
"""The fields of ``DocsOptions`` that are settings of ``conf.py``."""


class Configuration(Struct, frozen=True):
    """What the configuration of a folder of pages comes to."""

    options: DocsOptions
    diagnostics: list[Diagnostic] = []
    overlay: Overlay = Overlay()


def read_conf(
    files: Files, docs: str, api: Api, cache: Cache, *, has_version: bool
) -> tuple[Configuration, FollowedConf | None]:
    """What the ``conf.py`` of a docs folder comes to, and the way to its hooks if it has any.

    Args:
        files: The project's files.
        docs: The folder.
        api: The package.
        cache: Keeps the result for as long as nothing that was read changes.
        has_version: Whether the package states a version, which stands in for one that cannot be worked out.
    """
    name = conf_file(files, docs)
    plain = DocsOptions(source_suffix=(".rst", ".md"), is_open=True)
    if not files.is_own_file(name):
        return Configuration(plain, _unread_configuration(files, docs)), None
    answers = Answers({"files": files, "api": api}.__getitem__)

    def follow_with(environment: Mapping[str, str]) -> tuple[Configuration, "Conf"]:
        # A build from the cache does without the evaluator.
        from refwright.config.conf_options import options_of
        from refwright.pages.hooks import follow_conf

        conf = follow_conf(answers.stand_in("api"), files, docs, environment)
        options, losses = options_of(conf, has_version=has_version)
        return Configuration(options, losses, conf.interpreter.disk.overlay()), conf

    follow_locally = functools.cache(lambda: follow_with({}))

    def follow() -> tuple[Configuration, str]:
        from refwright.config.read_the_docs import with_hosted_additions

        if faults := _syntax_faults(files, name):
            return Configuration(plain, faults), ""
        with recording() as questions:
            local, _ = follow_locally()
        whole = with_hosted_additions(local, files, docs, lambda environment: follow_with(environment)[0])
        return whole, answers.stamp_for(questions)

    key = key_of(docs, has_version)
    configuration, stamp = remembered(cache, "conf", key, follow, kind=tuple[Configuration, str], answers=answers)
    return configuration, FollowedConf(lambda: follow_locally()[1], stamp) if configuration.options.hooks else None


def _unread_configuration(files: Files, docs: str) -> list[Diagnostic]:
    """A loss for the file of Jupyter Book 2, without which the pages are read as plain ones."""
    name = join(docs, "myst.yml")
    if not files.is_own_file(name):
        return []
    message = "this file is not read, so the site lacks its table of contents, its notebooks and its settings"
    return [Diagnostic.of(Position(name), Cause.UNREAD_CONFIGURATION, message, name=name)]


def _syntax_faults(files: Files, name: str) -> list[Diagnostic]:
    from refwright.extract.python.syntax import Source
    from refwright.source.jupyter_book import book_settings

    if name.endswith(BOOK_SETTINGS):
        return book_settings(files, name)[1]
    try:
        Source(files.read_python(name))
    except Unreadable as error:
        return [error.diagnostic]
    return []


def conf_search_path(files: Files, docs: str, cache: Cache) -> list[str]:
    """The project's folders that the ``conf.py`` in a folder puts on ``sys.path``, in order. No code need be loaded."""
    name = conf_file(files, docs)

    def follow() -> list[str]:
        from refwright.evaluate.scripts.sphinx import Conf

        interpreter = Conf(Api({}), files, docs, templates=None).interpreter
        folders = map(interpreter.disk.real_name, interpreter.world.search_folders())
        return list(dict.fromkeys(folder for folder in folders if folder and files.is_folder(folder)))

    if not files.is_own_file(name) or not any("sys" in line or "site" in line for line in files.lines(name)):
        return []
    answers = Answers({"files": files}.__getitem__)
    return remembered(cache, "conf-path", key_of(docs), follow, kind=list[str], answers=answers)
