"""The rule ``not-in-reference``."""

import re
from collections.abc import Iterator, Sequence

from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol, enclosing
from refwright.rules.evidence.audience import Audience
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note, noted
from refwright.rules.repairs.listings import Listings
from refwright.source.diagnostics import Diagnostic
from refwright.source.lazy_regex import lazy_regex

_PAGE = """
Reference
=========

.. autoclass:: pkg.Trainer

   .. automethod:: fit%s

   .. automethod:: test
"""
_CODE = '''
class Trainer:
    """Runs a training loop."""

    def fit(self, model):
        """Trains a model."""

    def predict(self, model):
        """Applies it."""

    def test(self, model):
        """Scores it."""
'''
ABOUT = About(
    name="not-in-reference",
    severity="warning",
    summary="A public object has a docstring, and no page shows it.",
    reason="The work of describing it is done, and no reader of the site will find it. A class that is missing "
    "as a whole is reported once.",
    exceptions="Anything in a project whose reference is generated, by refwright or by a tool that it cannot follow, "
    "or whose pages lack over 30 objects and twice as many as they show. A "
    "deprecated object, a special method, and a method that overrides one which is shown or is another library's. "
    "A member that a page excludes by name. An object that no package names and that the project itself uses, "
    "or registers as with `@app.command()`. "
    "A package two or more levels down of which nothing is shown. A docstring with `:meta private:`. "
    "A field whose only text is an argument such as `description=`. A helper of the project's own tests, "
    "and one in a module such as `utils` that the project's other modules call. A "
    "member whose whole docstring stands in a row of an `autosummary`. Unless an example or a table names it: a "
    "member, where the pages plainly show only a choice of members; and an object of a module or a subpackage that "
    "they mostly pass over.",
    hint="list it on a page, or give it a private name",
    example=Example(_PAGE % "", _PAGE % "\n\n   .. automethod:: predict", "docs/index.rst", {"pkg/__init__.py": _CODE}),
    fix="`--unsafe-fixes` lists it where its siblings stand, in their style and order.",
)
_NOT_FOR_USERS = lazy_regex(
    r"^\W*todo\b|deprecated|internal(ly| use| helper)|\b(for|in) (unit ?)?test(ing|s)\b(?! data| set)",
    re.I,
)
_MANY = 30
"""So many objects are hardly forgotten, if the pages also show fewer than half as many."""
_CALLED_BY_LIBRARIES = {"extra_repr", "forward", "tree_flatten", "tree_flatten_with_keys", "tree_unflatten"}


def gather(case: Case) -> Iterator[Note]:
    """Notes what the examples call, as that is meant for users."""
    if _has_written_reference(case):
        called = {call.callee.symbol.id for trace in case.traces for call in trace.calls}
        yield from (Note("called", identity) for identity in sorted(called))


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Goes through the public API from the code's side."""
    if not _has_written_reference(case):
        return
    listings = Listings(case)
    forgotten = list(_forgotten(case, noted(notes, "called")))
    shown = sum("." not in identity.partition(":")[2] for identity in case.survey.shown)
    if sum("." not in symbol.qualname for symbol in forgotten) > max(_MANY, 2 * shown):
        return  # The reference is made in some way that was not understood.
    for symbol in forgotten:
        message = f"'{case.surface.name(symbol)}' is public and described, but on no page"
        fix = listings.insertion(symbol)
        yield Diagnostic(symbol.position, "not-in-reference", message, symbol.id, symbol.name, fix=fix)


def _has_written_reference(case: Case) -> bool:
    return case.survey.has_reference and not case.library.options.generates_reference


def _forgotten(case: Case, called: set[str]) -> Iterator[Symbol]:
    survey, surface = case.survey, case.surface
    shown = survey.shown
    # A page may show a class's members under a title of its own making.
    seen = {identity.rpartition(".")[0] for identity in shown if "." in identity.partition(":")[2]}
    seen |= {
        found.id
        for _, name in survey.index.objects
        if isinstance(found := case.api.lookup(name.rpartition(".")[0]), Symbol)
    }
    members = list(_members_left_out(case, set(seen)))
    audience = Audience(case, members, called)
    areas = {name for identity in shown for name in enclosing(identity.partition(":")[0])}
    imported = {
        found.id
        for name, space in case.api.namespaces.items()
        for found in (space.names.values() if not case.api.modules[name].is_package else ())
        if isinstance(found, Symbol) and found.module != name
    }
    homes = {identity.partition(":")[0] for identity in shown}
    for module, contents in surface.contents.items():
        is_package = case.api.modules[module].is_package
        if not is_package and f"{module}:" in imported and module not in homes:
            continue  # The project's own code imports it whole, as a box of helpers.
        if case.api.modules[module].package not in areas and module.count(".") > 1:
            continue
        if module.partition(".")[0] not in areas:
            continue  # The pages are about another of the project's packages.
        for name, symbol in (item for item in contents.items() if item[1].id not in seen and item[1].id not in shown):
            # A star drags helpers along, so then it takes an example to show that an object is for users.
            is_starred = case.api.namespaces[module].bindings[name].name == "*" and not survey.blocks(symbol)
            is_exported = is_package and symbol.module != module and not is_starred
            if (
                symbol.name[0] != "_"
                and _is_due(case, symbol)
                and (is_exported or not (symbol.id in imported or _is_used(case, symbol) or _is_handler(case, symbol)))
                and not audience.is_helper(symbol)
                and (audience.wants_from_package(module, symbol) if is_package else audience.wants_from_module(symbol))
            ):
                seen.add(symbol.id)
                yield symbol
    yield from (member for cls, member in members if member.id not in seen and audience.wants_member(cls, member))


def _members_left_out(case: Case, seen: set[str]) -> Iterator[tuple[Symbol, Symbol]]:
    """Each member that is due, with the first class that is shown without it."""
    survey, surface, shown = case.survey, case.surface, case.survey.shown
    for cls in (offered for offered in survey.offered if offered.kind == "class" and offered.id in shown):
        for name, (symbol, owner, _) in surface.members(cls).items():
            is_elsewhere = owner is not cls and owner.id in shown
            # A nested class, or a private base's method, that the project uses is a helper.
            is_helper = (symbol.kind == "class" or owner.name[0] == "_") and _is_used(case, symbol, "self.")
            is_listed = is_helper or symbol.id in shown or symbol.id in seen or symbol.id in survey.index.withheld
            if (
                name[0] != "_"
                and not (is_elsewhere or is_listed)
                and _is_due(case, symbol)
                and not _overrides(case, owner, name)
            ):
                seen.add(symbol.id)
                yield cls, symbol


def _is_used(case: Case, symbol: Symbol, prefix: str = "") -> bool:
    """Whether the rest of its module has a use for a symbol, so that it need not be there for users."""
    lines = case.library.files.lines(symbol.position.file)
    others = (*lines[: symbol.position.line - 1], *lines[symbol.end_line :])
    rest = "".join(f"{line}\n" for line in others if f"{prefix}{symbol.name}" in line)
    return bool(rest and re.search(rf"(?m)^(?! *(>>>|\.\.\.))[^`\n]*(?<![\w.'\"]){prefix}{symbol.name}\b[^ `]", rest))


def _is_handler(case: Case, symbol: Symbol) -> bool:
    """Whether a function is only there to be called by what it is registered with, as after ``@app.command()``."""
    for decorator in symbol.decorators if symbol.kind == "function" else ():
        holder_name, _, method = decorator.name.rpartition(".")
        holder = case.api.resolve(holder_name, symbol) if holder_name else None
        if isinstance(holder, Symbol) and holder.kind != "module":
            return True
        if holder and method in ("command", "group"):
            return True
    return False


def _is_due(case: Case, symbol: Symbol) -> bool:
    if symbol.doc_is_argument:
        return False  # That text has its use in a schema or in `--help`.
    constructor = symbol.members.get("__init__") if symbol.kind == "class" else None
    doc = symbol.doc or (constructor and constructor.doc)
    if not doc or _NOT_FOR_USERS.search(doc.value.partition("\n\n")[0]):
        return False
    return symbol.deprecated is None and symbol.id not in case.survey.index.withheld


def _overrides(case: Case, cls: Symbol, name: str) -> bool:
    """Whether a member fills in a protocol that is shown, or else reported, where it comes from."""
    shown = case.survey.shown
    if any(decorator.name.rpartition(".")[2] == "override" for decorator in cls.members[name].decorators):
        return True
    known = (base for base in case.api.mro(cls)[1:] if isinstance(base, Symbol))
    return name in _CALLED_BY_LIBRARIES or any(
        name in base.members and (base.members[name].id in shown or (base.id in shown and base.members[name].has_doc))
        for base in known
    )
