"""The entry for an operator. Generated pages and the ``autooperator`` directive both use it."""

from collections.abc import Iterator

from refwright.model.nodes import with_commas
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
    Node,
    Nodes,
    Origin,
    Paragraph,
    Ref,
    RefRole,
    Span,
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
    body = (*text, *_tables(draft, operator), *_facts(draft, label, operator))
    if not operator.is_complete:
        note = "Part of this schema is computed in a way that was not followed, and is not shown."
        body = (Box("version", (Paragraph((note,)),), ("Incomplete",), "incomplete"), *body)
    declarations, badges = tuple(_declarations(operator)), tuple(_badges(operator))
    return Entry("operator", declarations, body, anchor=anchor, badges=badges, source=operator.position)


def _badges(operator: Operator) -> Iterator[str]:
    if operator.domain and "::" not in operator.name:
        yield operator.domain
    if operator.version is not None:
        yield f"version {operator.version}"
    if operator.is_deprecated:
        yield "deprecated"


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
    if not (operator := next((version for version in versions if wanted in (None, str(version.version))), None)):
        draft.report(directive.at, Cause.MISSING_OBJECT, f"operator '{name}' has no version {wanted}", name)
        return ()
    is_indexed = operator is versions[0] and not directive.options.keys() & {"no-index", "noindex"}
    return (operator_entry(draft, label, operator, is_indexed=is_indexed),)


def operator_link(label: str) -> Ref:
    """An operator's name, linked to wherever it is published."""
    return Ref(RefRole.OPERATOR, label, (InlineCode(label),), origin=Origin())


def _declarations(operator: Operator) -> Iterator[Declaration]:
    for overload in operator.overloads:
        name = f"{operator.name}.{overload.name}" if overload.name else operator.name
        yield Declaration(name, is_call=True, parameters=tuple(_arguments(overload)), type=(overload.returns,))
    if not operator.overloads:
        inputs, outputs = ([_marked(slot) for slot in slots] for slots in (operator.inputs, operator.outputs))
        is_known = bool(inputs or outputs)
        if len(inputs) < operator.counts.get("inputs", Count(0, 0)).fewest:
            inputs.append("…")
        returns = (", ".join(outputs),) if outputs else ()
        yield Declaration(operator.name, is_call=is_known, parameters=tuple(map(Argument, inputs)), type=returns)


def _marked(slot: Slot) -> str:
    if slot.is_variadic:
        return f"{slot.name}…"
    return f"{slot.name}?" if slot.is_optional else slot.name


def _arguments(overload: Overload) -> Iterator[Argument]:
    first = next((slot for slot in overload.parameters if slot.is_keyword), None)
    for slot in overload.parameters:
        if slot is first:
            yield Argument("*")
        yield Argument(
            slot.name,
            type=(slot.type,) if slot.type != slot.name else (),
            default=(slot.default,) if slot.default else (),
        )


def _tables(draft: Draft, operator: Operator) -> Iterator[Node]:
    """The tables of attributes, inputs and outputs. An overloaded operator has none, as no table fits all."""
    for part in PARTS if len(operator.overloads) < 2 else ():
        title = part.capitalize() + _counted(operator.counts.get(part))
        if slots := operator.slots(part):
            yield Fields("parameters", title, tuple(_row(draft, part, slot) for slot in slots))
        elif part in operator.counts:
            yield Heading((title,))
    rows = tuple(
        Field((constraint.name,), description_nodes(draft, constraint.doc), written_type=(", ".join(constraint.types),))
        for constraint in operator.constraints
    )
    if rows:
        yield Fields("parameters", "Type constraints", rows)


def _counted(count: Count | None) -> str:
    if count is None:
        return ""
    if count.most is None:
        return f" ({count.fewest} or more)"
    return f" ({count.fewest})" if count.fewest == count.most else f" ({count.fewest} to {count.most})"


def _row(draft: Draft, part: Part, slot: Slot) -> Field:
    marks = ["variadic"] if slot.is_variadic else []
    # An attribute is usually optional, and an input or output is usually required. Only the exception is marked.
    if slot.is_optional and part != "attributes":
        marks.append("optional")
    elif not slot.is_optional and part == "attributes":
        marks.append("required")
    kind = (slot.type, *(node for mark in marks for node in (" ", Span("label", (mark,)))))
    return Field(
        names=(slot.name,) if slot.name else (),
        children=description_nodes(draft, slot.doc),
        type=tuple(filter(None, kind)),
        default=(slot.default,) if slot.default else (),
    )


def _facts(draft: Draft, label: str, operator: Operator) -> Iterator[Node]:
    library = draft.library
    if operator.devices:
        yield Paragraph((f"Kernels: {', '.join(operator.devices)}",))
    functions = [
        function for function in library.exposure.functions.get(label, ()) if library.surface.is_public(function)
    ]
    if links := [
        Ref(RefRole.SYMBOL, function.id, (InlineCode(library.surface.name(function)),), origin=Origin())
        for function in functions
    ]:
        yield Paragraph(("In Python: ", *with_commas(links)))
    if not library.repository.link(operator.position.file):
        yield Paragraph(("Source: ", InlineCode(f"{operator.position.file}:{operator.position.line}")))
