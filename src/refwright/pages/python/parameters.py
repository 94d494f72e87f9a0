"""Completes a docstring's tables with what the code says: types, defaults and accepted values."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from refwright.api.unpacked import unpacked_keywords
from refwright.model.nodes import of_kind, plain_text, with_commas
from refwright.model.symbols import Parameter, Signature
from refwright.model.tree import Field, Fields, InlineCode, Node, Nodes, Origin, Ref, RefRole
from refwright.pages.library import Library
from refwright.pages.python.signatures import annotation_nodes
from refwright.source.lazy_regex import lazy_regex
from refwright.source.text import Text

_DEFAULT = lazy_regex(r"(?:, *optional)?[, ]*\(? *\bdefault\b")
_FILLERS = {"none", "of", "optional", "or", "python"}


def complete_tables(
    library: Library,
    nodes: Nodes,
    signatures: Sequence[Signature],
    accepted: Mapping[str, list[str]],
    *,
    is_inherited: bool,
    describe: Callable[[Text | None], Nodes],
) -> Nodes:
    """A callable's description with the code's facts in its tables, and a row for each parameter that they omit.

    Args:
        library: The project.
        nodes: The description.
        signatures: The ways to call it.
        accepted: The values that the body accepts, by parameter.
        is_inherited: Whether the description is that of something else, which may have other parameters.
        describe: Gives the nodes for what the code says of a parameter, as in ``Doc("...")``.
    """
    unpacked = [
        replace(signature, parameters=keywords)
        for signature in signatures
        if (keywords := unpacked_keywords(library.api, signature))
    ]
    own_rows = _rows(library, signatures, describe)
    keyword_rows = {name: row for name, row in _rows(library, unpacked, describe).items() if name not in own_rows}
    # A field's row may go by the attribute's name, though it is passed under an alias.
    renamed = {
        other: parameter.name
        for signature in signatures
        for parameter in signature.parameters
        for other in parameter.other_names
        if other not in own_rows
    }
    rows = own_rows | keyword_rows
    for name in (name for name in accepted if name in rows and len(accepted[name]) > 1 and not rows[name].values):
        values = with_commas(InlineCode(repr(value)) for value in accepted[name])
        rows[name] = replace(rows[name], values=("The code accepts ", *values))
    known = rows | {other: rows[name] for other, name in renamed.items()}
    if is_inherited and signatures and not any(row.names[0].startswith("**") for row in rows.values()):
        nodes = tuple(_without_others(node, known) for node in nodes)
    tables = [index for index, node in enumerate(nodes) if isinstance(node, Fields) and node.kind == "parameters"]
    completed = [_completed(node, known, signatures) if isinstance(node, Fields) else node for node in nodes]
    named = {
        renamed.get(name, name.lstrip("*"))
        for node in nodes
        if isinstance(node, Fields) and node.kind in ("parameters", "attributes")
        for field in node.children
        if isinstance(field, Field)
        for name in field.names
    }
    missing = tuple(
        row
        for name, row in rows.items()
        if name not in named and name.isidentifier() and (row.children or (name in own_rows and row.names[0][0] != "*"))
    )
    if tables and isinstance(first := completed[tables[0]], Fields):
        completed[tables[0]] = replace(first, children=first.children + missing)
    elif any(row.values or row.children for row in missing):
        # Otherwise a table without descriptions would only repeat the signature.
        completed.append(
            Fields("parameters", "Parameters", tuple(row for row in missing if row.values or row.children or not named))
        )
    has_returns = any(isinstance(node, Fields) and node.kind == "returns" for node in nodes)
    if len(signatures) == 1 and not has_returns and (result := describe(signatures[0].returns_doc)):
        returns = annotation_nodes(signatures[0].returns, signatures[0].module)
        completed.append(Fields("returns", "Returns", (Field(children=result, type=returns),)))
    return tuple(filter(_has_content, completed))


def _has_content(node: Node) -> bool:
    """An inherited table may have lost all its rows."""
    return not isinstance(node, Fields) or bool(node.children)


def _without_others(node: Node, rows: dict[str, Field]) -> Node:
    """An overridden method's table, without the parameters that only that method has."""
    if not isinstance(node, Fields) or node.kind != "parameters":
        return node
    fields = of_kind(Field, node.children)
    return replace(
        node, children=tuple(field for field in fields if any(name.lstrip("*") in rows for name in field.names))
    )


def _rows(
    library: Library, signatures: Sequence[Signature], describe: Callable[[Text | None], Nodes]
) -> dict[str, Field]:
    """A row for each parameter. Where overloads disagree about a default, the table leaves it to them."""
    variants: dict[str, list[tuple[Parameter, str]]] = {}
    for signature in signatures:
        for parameter in signature.parameters:
            variants.setdefault(parameter.name, []).append((parameter, parameter.module or signature.module))
    rows = {}
    for name, found in variants.items():
        first, module = found[0]
        annotations = dict.fromkeys(variant.annotation for variant, _ in found)
        annotation = None if None in annotations else " | ".join(filter(None, annotations))
        defaults = {variant.default for variant, _ in found}
        default = first.default if len(defaults) == 1 and first.default != "..." else None
        rows[name] = Field(
            (first.label,),
            children=describe(next((variant.doc for variant, _ in found if variant.doc), None)),
            type=annotation_nodes(annotation, module),
            default=(default,) if default else (),
            values=tuple(_values(library, annotation, module)) if annotation else (),
        )
    return rows


def _values(library: Library, annotation: str, module: str) -> Iterator[Node]:
    values, are_all = library.choices_of(annotation, module)
    lead = "One of " if are_all else "Named values: "
    for index, value in enumerate(values):
        yield ", " if index else lead
        if isinstance(value, str):
            yield InlineCode(value)
        else:
            yield Ref(RefRole.SYMBOL, value.id, (InlineCode(value.qualname),), origin=Origin())


def _completed(table: Fields, rows: dict[str, Field], signatures: Sequence[Signature]) -> Fields:
    fields = of_kind(Field, table.children)
    # The attributes of a dataclass are its parameters too.
    if table.kind == "attributes":
        values = (rows[field.names[0]].values if field.names and field.names[0] in rows else () for field in fields)
        return replace(
            table, children=tuple(replace(field, values=found) for field, found in zip(fields, values, strict=True))
        )
    if table.kind == "parameters":
        return replace(table, children=tuple(row for field in fields for row in _merged(field, rows)))
    if table.title == "Returns" and len(fields) == len(signatures) == 1 and signatures[0].returns:
        returns = annotation_nodes(signatures[0].returns, signatures[0].module)
        return replace(table, children=(with_type(fields[0], Field(type=returns)),))
    return table


def with_type(field: Field, row: Field) -> Field:
    """The field with the code's type. A shape, a range or a list of values in its own type is kept beside that."""

    def words(nodes: Nodes) -> set[str]:
        return set(re.findall(r"\w+", plain_text(nodes).lower()))

    written = field.type
    if row.default and written:
        cut = next(
            (index for index, node in enumerate(written) if isinstance(node, str) and _DEFAULT.search(node)), None
        )
        written = written if cut is None else (*written[:cut], _DEFAULT.split(str(written[cut]))[0])
    says_more = bool(row.type and written) and not words(written) - _FILLERS <= words(row.type + row.values)
    return replace(field, type=row.type or written, written_type=written if says_more else ())


def _merged(field: Field, rows: dict[str, Field]) -> Iterator[Field]:
    """The field with the code's facts. One that names unlike parameters becomes a row for each."""
    found = [rows.get(name.lstrip("*")) or Field((name,)) for name in field.names]
    merged = [
        replace(
            with_type(field, row),
            names=row.names,
            default=row.default,
            values=row.values,
            children=field.children or row.children,
        )
        for row in found
    ]
    if len(merged) == 1 or len({(row.type, row.default) for row in merged}) > 1:
        yield from merged
    else:
        yield replace(merged[0], names=tuple(row.names[0] for row in merged)) if merged else field
