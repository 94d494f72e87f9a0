"""The plain text of signatures, which every output shares."""

from refwright.model import tree
from refwright.model.nodes import of_kind, plain_text


def declaration_text(node: tree.Declaration, width: int) -> str:
    """A signature, with a line for each parameter if it is wider than ``width``."""
    separator = "::" if node.is_cpp else "."
    qualifier = node.qualifier + separator if node.qualifier else ""
    start = f"{node.keyword} {_exact(node.prefix)}{qualifier}{node.name}".lstrip()
    start += "" if node.is_cpp else _exact(node.template)
    end = ""
    if node.type:
        end += (" -> " if node.is_call else ": ") + plain_text(node.type)
    if node.value:
        end += f" = {plain_text(node.value)}"
    end += _exact(node.suffix)
    above = f"{_exact(node.template)}\n" if node.template and node.is_cpp else ""
    if not node.is_call:
        return above + start + end
    arguments = [_argument_text(argument) for argument in of_kind(tree.Argument, node.parameters)]
    line = f"{start}({', '.join(arguments)}){end}"
    if len(line) <= width or not arguments:
        return above + line
    listed = ",\n".join(f"    {argument}" for argument in arguments)
    last_comma = "" if node.is_cpp else ","
    return f"{above}{start}(\n{listed}{last_comma}\n){end}"


def _argument_text(argument: tree.Argument) -> str:
    text = ": ".join(filter(None, (argument.name, plain_text(argument.type))))
    if argument.default:
        text += (" = " if argument.type else "=") + plain_text(argument.default)
    return text


def _exact(nodes: tree.Nodes) -> str:
    """The text of some nodes with its spaces as they are."""
    return "".join([node if isinstance(node, str) else _exact(getattr(node, "children", ())) for node in nodes])
