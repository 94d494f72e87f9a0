"""The plain text of code and signatures, which every output shares."""

import re

from refwright.model import tree
from refwright.model.tree import PYTHON_NAMES, Code, of_kind, plain_text, walk

_DOCTEST_NOISE = re.compile(r"^(>>>|\.\.\.) *# *x?doctest:.*\n?|[ \t]*# *x?doctest:.*|^ *<BLANKLINE>$", re.M)


def shown_text(code: Code) -> str:
    """The code without the comments and marks that only doctest reads."""
    return _DOCTEST_NOISE.sub("", code.text) if ">>>" in code.text and code.language in PYTHON_NAMES else code.text


def declaration_text(node: tree.Declaration, width: int) -> str:
    """A signature, with a line for each parameter if it is wider than ``width``."""

    def argument(each: tree.Argument) -> str:
        default = f"{' = ' if each.type else '='}{plain_text(each.default)}" if each.default else ""
        return ": ".join(filter(None, (each.name, plain_text(each.type)))) + default

    qualifier = node.qualifier and node.qualifier + ("::" if node.is_cpp else ".")
    start = f"{node.keyword} {_exact(node.prefix)}{qualifier}{node.name}".lstrip()
    end = f"{' -> ' if node.is_call else ': '}{plain_text(node.type)}" if node.type else ""
    end += f" = {plain_text(node.value)}" if node.value else ""
    end += _exact(node.suffix)
    above = f"{_exact(node.template)}\n" * bool(node.template)
    if not node.is_call:
        return above + start + end
    arguments = [argument(each) for each in of_kind(tree.Argument, node.parameters)]
    line = f"{start}({', '.join(arguments)}){end}"
    return above + (
        line if len(line) <= width else "".join([f"{start}(\n", *(f"    {each},\n" for each in arguments), f"){end}"])
    )


def _exact(nodes: tree.Nodes) -> str:
    """The text of some nodes with its spaces as they are."""
    return "".join(each for each in walk(nodes) if isinstance(each, str))
