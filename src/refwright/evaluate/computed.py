"""Runs the evaluator over the modules that need it, and gathers what it found."""

import ast
from collections.abc import Iterator

from refwright.api.lookup import Api
from refwright.evaluate.attach import Attachment, Computed
from refwright.evaluate.bodies import Evaluator
from refwright.evaluate.strings import HOLE, text_of
from refwright.evaluate.values import Function, Instance, Named, Thing
from refwright.evaluate.world import World
from refwright.extract.python.functions import read_function
from refwright.model.symbols import Signature, Symbol
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.files import Files
from refwright.source.text import Position, Text

_BEYOND = (
    "this is not evaluated to its end: it goes beyond a limit on steps, depth or size, so docstrings are incomplete"
)


def computed_docstrings(api: Api, files: Files) -> Computed:
    """Every docstring that the code sets or changes as it is loaded."""
    world = Evaluator(api, files).world
    modules = [name for name, module in api.modules.items() if world.triggers.in_module(module)]
    # Modules that only hold docstrings come first, as others may copy from what they describe.
    for name in sorted(modules, key=lambda name: "doc" not in name):
        world.load(name)
    for symbol in (symbol for symbol in api.symbols() if symbol.bases):
        if any(isinstance(base, Symbol) and world.triggers.rewrites_subclasses(base) for base in api.mro(symbol)[1:]):
            world.doubt(world.named(symbol))
    # A statement that is given up does no harm where every docstring is known.
    doubted = {thing.found.module for thing in world.doubted if isinstance(thing.found, Symbol)}
    notes = (
        Diagnostic.of(position, Cause.EVALUATOR_LIMIT, _BEYOND, name=module)
        for module, position in world.beyond.items()
        if module in doubted
    )
    return Computed(tuple(_attachments(world)), tuple(notes))


def _attachments(world: World) -> Iterator[Attachment]:
    # A private native function that was given a public name is described under that name alone.
    renamed = {
        made
        for named, made in world.becomes.items()
        if isinstance(named.found, Symbol) and isinstance(made, Named) and "._" in made.found.name
    }
    for named in (thing for thing in world.things.values() if thing in world.changed or thing in world.doubted):
        found = named.found
        if named in renamed or (named not in world.changed and not isinstance(found, Symbol)):
            continue
        # The project's code may have computed the name, which is then any string of any type.
        if not (target := found.id if isinstance(found, Symbol) else str(found.name)).isprintable():
            continue
        where = world.changed.get(named) or Position("")
        doc = named.attributes.get("__doc__")
        is_complete = named not in world.doubted and HOLE not in (doc or "")
        made = world.becomes.get(named)
        yield Attachment(
            target,
            where,
            _finished(doc, where) if doc else None,
            is_complete,
            kind=_kind(made),
            signature=_signature(world, made, found) if made and isinstance(found, Symbol) else None,
        )


def _finished(doc: str, where: Position) -> Text | None:
    try:
        text = text_of(doc, where)
    except RecursionError:
        text = Text.derived(str(doc), where)
    text = text if text.value == doc else Text.derived(str(doc), where)
    # A hole at either end says no more than that the text is incomplete.
    start, end = len(doc) - len(doc.lstrip(HOLE)), len(doc.rstrip(HOLE))
    text = text.slice(start, max(start, end)).clean()
    return Text(text.value.replace(HOLE, "…").encode(errors="replace").decode(), text.segments) if text.value else None


def _kind(made: Thing | None) -> str:
    if isinstance(made, Instance):
        return "" if made.cls else "property"
    if isinstance(made, Named) and isinstance(made.found, Symbol) and made.found.kind == "class":
        return ""
    return "function" if made else ""


def _signature(world: World, made: Thing, symbol: Symbol) -> Signature | None:
    while isinstance(made, Function) and made.wrapped:
        made = made.wrapped
    if isinstance(made, Named):
        is_alike = isinstance(made.found, Symbol) and ("." in made.found.qualname) == ("." in symbol.qualname)
        return made.found.signature if is_alike and isinstance(made.found, Symbol) else None
    if not isinstance(made, Function) or isinstance(made.node, ast.Lambda):
        return None
    source = world.source(world.api.modules[made.scope.module].symbol.position.file)
    if source is None:
        return None
    in_class = "." in symbol.qualname
    return read_function(source, made.node, made.scope.module, "", in_class=in_class, imported={}).signature
