"""``minigallery``: cards for the examples that use an object, or that a pattern names."""

import ast
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from refwright.extract.python.syntax import dotted, parse_quietly
from refwright.model.symbols import Symbol
from refwright.model.tree import Directive, Heading, InlineCode, Line, Nodes, TocEntry, Toctree
from refwright.pages.draft import Draft
from refwright.pages.extensions.cards import cards_for
from refwright.pages.gallery.layout import as_list, every_example, gallery_settings
from refwright.pages.gallery.order import minigallery_in_order
from refwright.pages.gallery.script import Script, read_script
from refwright.pages.library import Library
from refwright.source.causes import Cause
from refwright.source.files import Unreadable, join
from refwright.source.lazy_regex import lazy_regex
from refwright.source.patterns import has_match, matches

_ROLE = lazy_regex(r":(?:py:)?(?:func|meth|attr|obj|class):`(?:[^`<]*<)?[~.]?([\w.]+)(?:\(\))?>?`")


def minigallery(draft: Draft, directive: Directive) -> Nodes:
    """The directive. It shows nothing, not even its heading, for an object that no example uses."""
    names = [*directive.argument.split(), *(line.text.strip() for line in directive.lines if line.text)]
    title: Nodes = ()
    if written := directive.options.get("add-heading"):
        title = draft.library.reader("rst").inline([Line(written, directive.at)])
    elif "add-heading" in directive.options:
        title = _usual_title(names)
    return _cards(draft, names, title, directive.options.get("heading-level", "^").strip("\\") or "^", directive.at)


def backreferences(draft: Draft, directive: Directive) -> Nodes:
    """An ``include`` of the file in which sphinx-gallery lists the examples that use an object."""
    name = posixpath.basename(directive.argument).removesuffix(".examples")
    has_title = not directive.options.keys() & {"start-after", "start-line"}
    return _cards(draft, [name], _usual_title([name]) if has_title else (), "^", directive.at)


def _usual_title(names: Sequence[str]) -> Nodes:
    return ("Examples using ", InlineCode(names[0]) if len(names) == 1 else "one of multiple objects")


def _cards(draft: Draft, names: Sequence[str], title: Nodes, style: str, at: int) -> Nodes:
    library = draft.library
    pages = {script: page for page, script in every_example(library)}
    scripts: set[str] = set()
    for name in names:
        if "/" not in name and "*" not in name and not name.endswith(".py"):
            scripts.update(_users(library).get(_identity(library, name), ()))
        elif found := [script for script in pages if matches(join(library.docs, name), script)]:
            scripts.update(found)
        else:
            draft.report(at, Cause.MISSING_PAGE, f"'{name}' names no example of a gallery", name)
    if not scripts:
        return ()
    entries = tuple(TocEntry(pages[script]) for script in minigallery_in_order(draft, list(scripts)))
    heading = draft.expand((Heading(title, style=style, at=at),)) if title else ()
    return (*heading, cards_for(draft, Toctree(entries), at))


def _identity(library: Library, name: str) -> str:
    """What all the names of one object have in common."""
    found = library.api.lookup(name)
    return found.id if isinstance(found, Symbol) else name


def _users(library: Library) -> dict[str, set[str]]:
    """The scripts that use each object of the packages in ``doc_module``."""

    def find() -> dict[str, set[str]]:
        settings = gallery_settings(library.options)
        packages = tuple(as_list(settings.doc_module))
        users = defaultdict(set)
        for _, file in every_example(library) if settings.backreferences_dir else ():
            try:
                script = read_script(library.files.read_python(file))
            except Unreadable:
                continue
            in_code = {name for name in _names_in_code(script) if name.startswith(packages)}
            names = {
                name for name in in_code if not any(has_match(rule, name) for rule in settings.exclude_implicit_doc)
            }
            names.update(
                name for text in script.prose for name in _ROLE.findall(text.value) if name.startswith(packages)
            )
            for name in names:
                users[_identity(library, name)].add(file)
        return users

    return library.memo.get("gallery backreferences", find)


def _names_in_code(script: Script) -> Iterator[str]:
    """The full name of all that is reached through an import, or through a variable that was given such a call."""
    trees = (parse_quietly(code.value) for code in script.code)
    nodes = [node for tree in trees if isinstance(tree, ast.Module) for node in ast.walk(tree)]
    meanings: dict[str, str] = {}

    def full_name(node: ast.expr) -> str:
        first, dot, rest = (dotted(node) or "").partition(".")
        return meanings[first] + dot + rest if first in meanings else ""

    for node in nodes:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    meanings[alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom(str(module), aliases, 0):
                meanings |= {alias.asname or alias.name: f"{module}.{alias.name}" for alias in aliases}
            case ast.Assign([ast.Name(variable)], ast.Call(callee)) if variable not in meanings and full_name(callee):
                meanings[variable] = full_name(callee)
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, (ast.Name, ast.Attribute)) and node not in owners and (name := full_name(node)):
            yield name
