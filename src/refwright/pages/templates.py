"""Renders a project's Jinja templates, which may neither run code, read other files, nor go on without end."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from jinja2 import FunctionLoader, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, BytecodeCache
from jinja2.ext import i18n

from refwright.pages.template_limits import BeyondLimit, LimitedEnvironment, new_budget
from refwright.pages.template_source import TemplateFailed, TemplateSource
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Unreadable
from refwright.source.text import Position, Text


def render_template(
    names: Sequence[str],
    values: Mapping[str, Any],
    *,
    load: Callable[[str], TemplateSource | None],
    used_at: Position,
    filters: Mapping[str, Callable[..., Any]] | None = None,
    trim_blocks: bool = True,
) -> Text:
    """The output of a template, placed at the template's file.

    Args:
        names: The templates to try. The first that exists is rendered.
        values: The template's variables.
        load: Finds a template by its name, for ``include`` and ``extends`` too. It is asked anew on each call.
        used_at: Where the project asks for the template.
        filters: Filters to add to Jinja's, or to put in their place.
        trim_blocks: Whether the line break after a ``{% ... %}`` tag is dropped.

    Raises:
        TemplateFailed: With the place and the cause.
    """
    files: set[str | None] = set()

    def source_of(name: str) -> tuple[str, str | None, None] | None:
        if (source := load(name)) is None:
            return None
        files.add(source.file)
        return source.text, source.file, None

    def broken(place: Position, message: str) -> Diagnostic:
        return Diagnostic.of(place, Cause.BROKEN_TEMPLATE, message, name=name if place == used_at else place.file)

    jinja = _environment(tuple((filters or {}).items()), trim_blocks).overlay(loader=FunctionLoader(source_of))
    name, position = names[0], used_at
    try:
        with new_budget():
            template = jinja.select_template(names)
            name = template.name or name
            if template.filename and template.filename in files:
                position = Position(template.filename)
            return Text.derived(template.render(values), position)
    except Unreadable as error:
        fault = error.diagnostic
    except TemplateNotFound as error:
        missing = str(error.templates[0])
        fault = Diagnostic.of(position, Cause.MISSING_TEMPLATE, f"template '{missing}' does not exist", name=missing)
    except TemplateSyntaxError as error:
        fault = broken(
            Position(error.filename, error.lineno) if error.filename else position, f"template: {error.message}"
        )
    except BeyondLimit as error:
        place = _last_place(error, files) or position
        fault = broken(place, f"template '{name}' is stopped: it goes beyond the limit of {error}")
    except RecursionError:
        fault = broken(position, f"template '{name}' is stopped: it is nested too deeply")
    except Exception as error:  # A template can raise anything, and may use a filter that an extension adds.
        fault = broken(position, f"template cannot be rendered: {error}")
    raise TemplateFailed(fault)


@lru_cache(maxsize=4)
def _environment(filters: tuple[tuple[str, Callable[..., Any]], ...], trim_blocks: bool) -> LimitedEnvironment:
    """What all templates with these options share. It has no loader."""
    jinja = LimitedEnvironment(
        dict(filters), trim_blocks=trim_blocks, bytecode_cache=_COMPILED[trim_blocks], extensions=[i18n]
    )
    jinja.globals.update(gettext=str, _=str)
    return jinja


def _last_place(error: Exception, files: set[str | None]) -> Position | None:
    """The line of a template that was running. Jinja puts the templates' own lines into a traceback."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [Position(frame.f_code.co_filename, line) for frame, line in frames if frame.f_code.co_filename in files]
    return places[-1] if places else None


class _CompiledTemplates(BytecodeCache):
    """Keeps templates by their text. Each page still reads its own, and so is known to depend on them."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = {True: _CompiledTemplates(), False: _CompiledTemplates()}
"""By ``trim_blocks``, which changes what a template compiles to."""
