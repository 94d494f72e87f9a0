"""The entry for an operator. Generated pages and the ``autooperator`` directive both use it."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from refwright.api.operators.changes import interface_changes
from refwright.model.operators import PARTS, Count, Operator, Overload, Part, Slot
from refwright.model.pages import Published
from refwright.model.tree import (
    Argument,
    Box,
    Declaration,
    Directive,
    Entry,
    Field,
    Fields,
    Heading,
    InlineCode,
    Item,
    List,
    Node,
    Nodes,
    Origin,
    Paragraph,
    Ref,
    RefRole,
    Span,
    with_commas,
)
from refwright.pages.draft import Draft
from refwright.pages.operators.descriptions import description_nodes
from refwright.pages.python.docstrings import summary_text
from refwright.source.causes import Cause
from refwright.source.diagnostics import suggestion

ROLE = "op:operator"


def operator_entry(draft: Draft, label: str, operator: Operator, *, is_indexed: bool = True) -> Entry:
    """One version, with its description and its tables."""
    text = description_nodes(draft, operator.doc)
    anchor = draft.claim(label) if is_indexed else ""
    if anchor:
        draft.objects.append(Published(label, ROLE, anchor, summary=summary_text(text)))
    note = "Part of this schema is computed in a way that was not followed, and is not shown."
    preamble = [Box("version", (Paragraph((note,)),), ("Incomplete",), "incomplete")] * (not operator.is_complete)
    badges = (
        *[operator.domain] * (bool(operator.domain) and "::" not in operator.name),
        *[f"version {operator.version}"] * (operator.version is not None),
        *["deprecated"] * operator.is_deprecated,
    )
    body = (*preamble, *text, *_tables(draft, operator), *_facts(draft, label, operator))
    return Entry("operator", tuple(_declarations(operator)), body, anchor, badges, (), operator.position)


def history(draft: Draft, label: str) -> Iterator[Node]:
    """What each version changed, with the one before it folded."""
    for new, old in pairwise(draft.library.operators.versions[label]):
        yield Heading((f"Version {new.version}",), level=3, anchor=draft.claim_any(f"version-{new.version}"))
        changes = [words for words, _ in interface_changes(old, new)]
        if changes:
            yield List("bullet", tuple(Item(_with_code(each[0].upper() + each[1:])) for each in changes))
        else:
            is_known = old.is_complete and new.is_complete
            yield Paragraph(("The interface is as before." if is_known else "What changed is not known.",))
        is_same = old.doc is not None and new.doc is not None and old.doc.value == new.doc.value
        with draft.within(is_excerpt=True):
            entry = operator_entry(draft, label, replace(old, doc=None) if is_same else old, is_indexed=False)
        same = [Paragraph((f"The description is that of version {new.version}.",))] * is_same
        yield Box(
            "dropdown", (replace(entry, children=(*same, *entry.children)),), (f"Before it: version {old.version}",)
        )


def placed_operator(draft: Draft, directive: Directive) -> Nodes:
    """``autooperator``."""
    catalogue, name, wanted = draft.library.operators, directive.argument, directive.options.get("version")
    if not catalogue.versions:
        message = "directive 'autooperator' needs schemas, and none were read"
        draft.report(directive.at, Cause.NO_SCHEMAS, message, directive.name)
        return ()
    if not (label := catalogue.find(name)):
        message = f"there is no operator '{name}'{suggestion(name, catalogue.versions)}"
        draft.report(directive.at, Cause.MISSING_OBJECT, message, name)
        return ()
    versions = catalogue.versions[label]
    if not (operator := next((each for each in versions if wanted in (None, str(each.version))), None)):
        draft.report(directive.at, Cause.MISSING_OBJECT, f"operator '{name}' has no version {wanted}", name)
        return ()
    is_indexed = operator is versions[0] and not directive.options.keys() & {"no-index", "noindex"}
    return (operator_entry(draft, label, operator, is_indexed=is_indexed),)


def operator_link(label: str) -> Ref:
    """An operator's name, linked to wherever it is published."""
    return Ref(RefRole.OPERATOR, label, (InlineCode(label),), origin=Origin())


def _declarations(operator: Operator) -> Iterator[Declaration]:
    for overload in operator.overloads:
        name = operator.name + f".{overload.name}" * bool(overload.name)
        yield Declaration(name, is_call=True, parameters=tuple(_arguments(overload)), type=(overload.returns,))
    if not operator.overloads:
        inputs, outputs = ([_marked(each) for each in slots] for slots in (operator.inputs, operator.outputs))
        is_known = bool(inputs or outputs)
        inputs += ["…"] * (len(inputs) < operator.counts.get("inputs", Count(0, 0)).fewest)
        returns = (", ".join(outputs),) * bool(outputs)
        yield Declaration(operator.name, is_call=is_known, parameters=tuple(map(Argument, inputs)), type=returns)


def _marked(slot: Slot) -> str:
    return slot.name + ("…" if slot.is_variadic else "?" * slot.is_optional)


def _arguments(overload: Overload) -> Iterator[Argument]:
    first = next((each for each in overload.parameters if each.is_keyword), None)
    for slot in overload.parameters:
        yield from [Argument("*")] * (slot is first)
        yield Argument(slot.name, (slot.type,) * (slot.type != slot.name), (slot.default,) * bool(slot.default))


def _tables(draft: Draft, operator: Operator) -> Iterator[Node]:
    """Several signatures say all that a table would, and no one table would be true of them all."""
    for part in PARTS if len(operator.overloads) < 2 else ():
        title = part.capitalize() + _counted(operator.counts.get(part))
        if slots := operator.slots(part):
            yield Fields("parameters", title, tuple(_row(draft, part, each) for each in slots))
        elif part in operator.counts:
            yield Heading((title,))
    rows = tuple(
        Field((each.name,), description_nodes(draft, each.doc), written_type=(", ".join(each.types),))
        for each in operator.constraints
    )
    yield from [Fields("parameters", "Type constraints", rows)] * bool(rows)


def _counted(count: Count | None) -> str:
    if count is None:
        return ""
    if count.most is None:
        return f" ({count.fewest} or more)"
    return f" ({count.fewest})" if count.fewest == count.most else f" ({count.fewest} to {count.most})"


def _row(draft: Draft, part: Part, slot: Slot) -> Field:
    marks = ["variadic"] * slot.is_variadic + ["optional"] * (slot.is_optional and part != "attributes")
    marks += ["required"] * (part == "attributes" and not slot.is_optional)
    kind = (slot.type, *(node for each in marks for node in (" ", Span("label", (each,)))))
    return Field(
        (slot.name,) * bool(slot.name),
        description_nodes(draft, slot.doc),
        tuple(filter(None, kind)),
        (slot.default,) * bool(slot.default),
    )


def _facts(draft: Draft, label: str, operator: Operator) -> Iterator[Node]:
    library = draft.library
    if operator.devices:
        yield Paragraph((f"Kernels: {', '.join(operator.devices)}",))
    functions = [each for each in library.exposure.functions.get(label, ()) if library.surface.is_public(each)]
    if links := [
        Ref(RefRole.SYMBOL, each.id, (InlineCode(library.surface.name(each)),), origin=Origin()) for each in functions
    ]:
        yield Paragraph(("In Python: ", *with_commas(links)))
    if not library.repository.link(operator.position.file):
        yield Paragraph(("Source: ", InlineCode(f"{operator.position.file}:{operator.position.line}")))


def _with_code(words: str) -> Nodes:
    return tuple(InlineCode(each) if at % 2 else each for at, each in enumerate(words.split("`")) if each)
