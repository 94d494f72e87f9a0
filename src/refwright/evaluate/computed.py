"""Runs the evaluator over the modules that need it, and gathers what it found."""

from refwright.api.lookup import Api
from refwright.evaluate.attach import Computed
from refwright.evaluate.bodies import Evaluator
from refwright.evaluate.made import made_variables
from refwright.evaluate.reading import Reader
from refwright.evaluate.results import attachments
from refwright.model.symbols import Symbol
from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic

_BEYOND = (
    "this is not evaluated to its end: it goes beyond a limit on steps, depth or size, so docstrings are incomplete"
)


def computed_docstrings(api: Api, reader: Reader) -> Computed:
    """Every docstring that the code sets or changes as it is loaded."""
    evaluator = Evaluator(api, reader)
    world = evaluator.world
    modules = [name for name, module in api.modules.items() if world.triggers.in_module(module)]
    # Modules that only hold docstrings come first, as others may copy from what they describe.
    for name in sorted(modules, key=lambda name: "doc" not in name):
        world.load(name)
    for variable in made_variables(api, world.triggers):
        evaluator.follow_assignment(variable)
    found = tuple(attachments(world))
    # A statement that is given up does no harm where every docstring is known.
    doubted = {thing.found.module for thing in world.doubted if isinstance(thing.found, Symbol)}
    notes = (
        Diagnostic.of(position, Cause.EVALUATOR_LIMIT, _BEYOND, name=module)
        for module, position in world.beyond.items()
        if module in doubted and module in api.modules
    )
    return Computed(found, tuple(notes))
