"""The plain text of code and signatures, which every output shares."""

import re

from refwright.model import tree
from refwright.model.tree import PYTHON_NAMES, Code, of_kind, plain_text

_DOCTEST_NOISE = re.compile(r"^(>>>|\.\.\.) *# *x?doctest:.*\n?|[ \t]*# *x?doctest:.*|^ *<BLANKLINE>$", re.M)


def shown_text(code: Code) -> str:
    """The code without the comments and marks that only doctest reads."""
    return _DOCTEST_NOISE.sub("", code.text) if ">>>" in code.text and code.language in PYTHON_NAMES else code.text


def declaration_text(node: tree.Declaration, width: int) -> str:
    """A signature, with a line for each parameter if it is wider than ``width``."""

    def argument(each: tree.Argument) -> str:
        default = f"{' = ' if each.type else '='}{plain_text(each.default)}" if each.default else ""
        return each.name + (f": {plain_text(each.type)}" if each.type else "") + default

    start = f"{node.keyword} {node.qualifier}{'.' * bool(node.qualifier)}{node.name}".lstrip()
    end = f"{' -> ' if node.is_call else ': '}{plain_text(node.type)}" if node.type else ""
    end += f" = {plain_text(node.value)}" if node.value else ""
    if not node.is_call:
        return start + end
    arguments = [argument(each) for each in of_kind(tree.Argument, node.parameters)]
    line = f"{start}({', '.join(arguments)}){end}"
    return (
        line if len(line) <= width else "".join([f"{start}(\n", *(f"    {each},\n" for each in arguments), f"){end}"])
    )
