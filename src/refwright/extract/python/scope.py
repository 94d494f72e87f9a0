"""Reads the body of a module or class into its members."""

import ast

from msgspec.structs import replace

from refwright.extract.python.comments import attribute_comment
from refwright.extract.python.descriptions import field_description, split_annotation
from refwright.extract.python.flow import Step, every_statement, steps
from refwright.extract.python.functions import (
    Function,
    decorator_names,
    deprecation,
    is_property,
    read_function,
    transforms_of,
)
from refwright.extract.python.imports import import_bindings
from refwright.extract.python.made_classes import made_class
from refwright.extract.python.syntax import Source, dotted, last_name, literal_string
from refwright.extract.python.type_comments import type_after
from refwright.model.symbols import Binding, Symbol, Trait
from refwright.source.text import Position, Text

_NOT_MEMBERS = {"__all__", "__slots__", "__path__", "__annotations__"}


class Scope:
    """Collects what one body defines and binds.

    Args:
        source: The file.
        owner: The module or class, still without members.
        package: Where relative imports start.
        imported: The original names of what is imported under another name. Scopes of one file share it.
    """

    def __init__(self, source: Source, owner: Symbol, package: str, imported: dict[str, str]) -> None:
        self._source = source
        self._owner = owner
        self._package = package
        self._imported = imported
        self._in_class = owner.kind == "class"
        self._members: dict[str, Symbol] = {}
        self.bindings: list[Binding] = []

    def read(self, body: list[ast.stmt]) -> Symbol:
        """The owner with its members."""
        methods = []
        settled: set[str] = set()
        for step in steps(body):
            match statement := step.statement:
                case ast.FunctionDef(name) | ast.ClassDef(name) if step.conditional and name in settled:
                    continue  # A replacement for special circumstances.
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._function(statement)
                    methods.append(statement)
                case ast.ClassDef():
                    self._define(self._class(statement))
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assignment(step, target, value)
                case ast.AnnAssign(target, annotation, value):
                    self._assignment(step, target, value, annotation)
                case ast.AugAssign(target):
                    self._docstring_assignment(target, None)
                case ast.Import() | ast.ImportFrom():
                    self._import(statement)
                case ast.Delete(targets) if not step.conditional:
                    for name in (target.id for target in targets if isinstance(target, ast.Name)):
                        self.bindings.append(Binding("delete", name))
                        if self._in_class:
                            self._members.pop(name, None)
                case _ if type(statement).__name__ == "TypeAlias":  # `ast` has this class from Python 3.12 on.
                    self._type_alias(step)
            if isinstance(statement, (ast.FunctionDef, ast.ClassDef)) and not step.conditional:
                defined = self._members.get(statement.name)
                if defined and (defined.signature or defined.kind == "class"):
                    settled.add(statement.name)
        if self._in_class:
            self._described_slots(body)
            for method in sorted(methods, key=lambda method: method.name != "__init__"):
                self._instance_attributes(method)
        members = sorted(self._members.items(), key=lambda item: item[1].position)
        return replace(self._owner, members=dict(members))

    def _qualname(self, name: str) -> str:
        return f"{self._owner.qualname}.{name}" if self._in_class else name

    def _define(self, symbol: Symbol) -> None:
        name = symbol.name
        earlier = self._members.get(name)
        if earlier and earlier.doc and not symbol.doc and (earlier.kind == symbol.kind or symbol.kind == "property"):
            symbol = replace(
                symbol, doc=earlier.doc, doc_complete=earlier.doc_complete, doc_is_argument=earlier.doc_is_argument
            )
        self._members[name] = symbol
        self.bindings.append(Binding("definition", name))

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        for binding in import_bindings(statement, self._package):
            self.bindings.append(binding)
            if binding.attribute and binding.attribute != binding.name:
                self._imported[binding.name] = binding.attribute
            if self._in_class and binding.attribute and binding.name != "*":
                position = self._source.position(statement)
                value = f"{binding.module}.{binding.attribute}"
                self._define(
                    Symbol(self._owner.module, self._qualname(binding.name), "attribute", position, value=value)
                )

    def _function(self, node: Function) -> None:
        earlier = self._members.get(node.name)
        accessors = {last_name(decorator) for decorator in node.decorator_list if isinstance(decorator, ast.Attribute)}
        if earlier and earlier.kind == "property" and accessors & {"setter", "deleter"}:
            if "setter" in accessors:
                self._members[node.name] = replace(earlier, traits=(*earlier.traits, "writable"))
            return
        if (earlier or node.name == "_") and "register" in decorator_names(node, self._imported):
            return  # One implementation of a singledispatch function.
        qualname = self._qualname(node.name)
        symbol = read_function(
            self._source, node, self._owner.module, qualname, in_class=self._in_class, imported=self._imported
        )
        if self._in_class and accessors & {"getter", "setter"}:
            traits: tuple[Trait, ...] = ("writable",) if "setter" in accessors else ()
            symbol = replace(symbol, kind="property", signature=None, traits=traits)
        if earlier and earlier.overloads and not earlier.signature:
            decorators = symbol.decorators + transforms_of(earlier)
            symbol = replace(symbol, overloads=earlier.overloads + symbol.overloads, decorators=decorators)
        self._define(symbol)

    def _class(self, node: ast.ClassDef) -> Symbol:
        source = self._source
        symbol = Symbol(
            module=self._owner.module,
            qualname=self._qualname(node.name),
            kind="class",
            position=source.position(node),
            end_line=node.end_lineno or node.lineno,
            doc=source.docstring(node.body[0]),
            traits=("final",) if "final" in decorator_names(node, self._imported) else (),
            decorators=tuple(call for decorator in node.decorator_list if (call := source.call(decorator))),
            deprecated=deprecation(node, self._imported),
            bases=tuple(source.annotation(base) or "" for base in node.bases),
            keywords={keyword.arg: source.code(keyword.value) for keyword in node.keywords if keyword.arg},
            type_parameters=source.type_parameters(node),
        )
        return Scope(source, symbol, self._package, self._imported).read(node.body)

    def _type_alias(self, step: Step) -> None:
        name, value = vars(step.statement)["name"], vars(step.statement)["value"]
        self._assignment(step, name, value)
        if (alias := self._members.get(name.id)) and alias.kind == "attribute":
            parameters = self._source.type_parameters(step.statement)
            self._members[name.id] = replace(alias, annotation="TypeAlias", type_parameters=parameters)

    def _assignment(
        self, step: Step, target: ast.expr, value: ast.expr | None, annotation: ast.expr | None = None
    ) -> None:
        if isinstance(target, (ast.Tuple, ast.List)):
            paired = isinstance(value, (ast.Tuple, ast.List)) and len(value.elts) == len(target.elts)
            values = value.elts if paired and isinstance(value, (ast.Tuple, ast.List)) else [None] * len(target.elts)
            for part, part_value in zip(target.elts, values, strict=True):
                self._assignment(step, part, part_value)
            return
        if self._docstring_assignment(target, value) or not isinstance(target, ast.Name) or target.id in _NOT_MEMBERS:
            return
        symbol = self._attribute(
            target.id, target, step.statement, following=step.following, value=value, annotation=annotation
        )
        earlier = self._members.get(target.id)
        if isinstance(value, ast.Call) and self._called(symbol, value):
            return
        may_be_placeholder = step.conditional and symbol.value == "None"
        is_placeholder = may_be_placeholder and any(binding.name == target.id for binding in self.bindings)
        if is_placeholder or (earlier and value is None):
            return  # A placeholder for a missing dependency, or a bare annotation, replaces nothing.
        if earlier and earlier.kind == "attribute" and earlier.annotation and not annotation:
            symbol = replace(symbol, annotation=earlier.annotation, has_type_comment=earlier.has_type_comment)
        alias = dotted(value) if value and not symbol.doc else None
        if alias and earlier and earlier.kind != "attribute":
            # Rebound to a faster or platform-specific version. The definition still describes the name best.
            return
        self._define(symbol)
        if alias:
            self.bindings[-1] = Binding("alias", target.id, attribute=alias)

    def _attribute(
        self,
        name: str,
        target: ast.expr,
        statement: ast.stmt,
        following: ast.stmt | None,
        value: ast.expr | None,
        annotation: ast.expr | None,
    ) -> Symbol:
        source = self._source
        written_type, argument = split_annotation(source, annotation)
        code = source.value(value) if value else None
        is_complete = True
        if isinstance(value, ast.Subscript) and last_name(value.value) == "Annotated":
            code, argument = split_annotation(source, value)
        elif self._in_class and not argument:
            argument, is_complete = field_description(source, value)
        doc = source.docstring(following) or attribute_comment(source, statement)
        is_single = isinstance(statement, ast.Assign) and target in statement.targets
        commented_type = type_after(source, statement) if is_single else None
        return Symbol(
            module=self._owner.module,
            qualname=self._qualname(name),
            kind="attribute",
            position=source.position(target),
            end_line=statement.end_lineno or statement.lineno,
            doc=doc or argument,
            doc_complete=bool(doc) or is_complete,
            doc_is_argument=not doc and argument is not None,
            annotation=written_type or commented_type,
            has_type_comment=commented_type is not None,
            value=code,
            call=source.call(value) if isinstance(value, ast.Call) else None,
        )

    def _called(self, symbol: Symbol, call: ast.Call) -> bool:
        """Handles the calls that make something other than a plain value, and says whether this was one."""
        callee = last_name(call)
        first = call.args[0] if call.args else None
        wrapped = self._members.get(first.id) if isinstance(first, ast.Name) else None
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if self._in_class and is_property(callee):
            written = keywords.get("doc") or (call.args[3] if len(call.args) > 3 else None)
            doc = text.clean() if written and (text := self._source.string(written)) else symbol.doc
            has_setter = "fset" in keywords or (callee == "property" and len(call.args) > 1)
            traits: tuple[Trait, ...] = ("writable",) if has_setter else ()
            returns = wrapped.signature.returns if wrapped and wrapped.signature else None
            doc = doc or (wrapped.doc if wrapped else None)
            self._define(replace(symbol, kind="property", doc=doc, traits=traits, annotation=returns, value=None))
        elif wrapped and wrapped.kind == "method" and callee in ("classmethod", "staticmethod"):
            trait: Trait = "classmethod" if callee == "classmethod" else "staticmethod"
            signature = wrapped.signature if trait == "classmethod" else None
            self._define(replace(wrapped, qualname=symbol.qualname, signature=signature, traits=(trait,)))
        elif made := made_class(self._source, symbol, call):
            self._define(made)
        else:
            # `f = decorate(f)` is a decorator written out.
            earlier = self._members.get(symbol.name)
            is_own = earlier is not None and earlier.kind != "attribute"
            return any(dotted(argument) == symbol.name for argument in call.args) and (
                is_own or self._is_imported(symbol.name)
            )
        return True

    def _is_imported(self, name: str) -> bool:
        return any(binding.kind == "import" and binding.name == name for binding in self.bindings)

    def _described_slots(self, body: list[ast.stmt]) -> None:
        """Where ``__slots__`` is a dictionary, its values are the docstrings of its keys."""
        for statement in body:
            match statement:
                case ast.Assign([ast.Name("__slots__")], ast.Dict(keys, values)) | ast.AnnAssign(
                    ast.Name("__slots__"), _, ast.Dict(keys, values)
                ):
                    for key, value in zip(keys, values, strict=True):
                        if key and (name := literal_string(key)) and (text := self._source.string(value)):
                            self._describe_slot(name, self._source.position(key), text.clean())

    def _describe_slot(self, name: str, position: Position, doc: Text) -> None:
        if name.isidentifier() and doc.value:
            slot = Symbol(
                self._owner.module, self._qualname(name), "attribute", position, position.line, traits=("instance",)
            )
            known = self._members.get(name, slot)
            self._members[name] = replace(known, doc=known.doc or doc)

    def _docstring_assignment(self, target: ast.expr, value: ast.expr | None) -> bool:
        """Applies ``x.__doc__ = ...``, and says whether the target was of that form."""
        if isinstance(target, ast.Name) and target.id != "__doc__":
            return False
        *path, last = (dotted(target) or "").split(".")
        if last != "__doc__":
            return False
        text = self._source.string(value) if value else None

        def changed(symbol: Symbol, rest: list[str]) -> Symbol:
            if not rest:
                return (
                    replace(symbol, doc=text.clean(), doc_complete=True)
                    if text
                    else replace(symbol, doc_complete=False)
                )
            member = symbol.members.get(rest[0])
            return replace(symbol, members={**symbol.members, rest[0]: changed(member, rest[1:])}) if member else symbol

        if not path:
            self._owner = changed(self._owner, [])
        elif path[0] in self._members:
            self._members[path[0]] = changed(self._members[path[0]], path[1:])
        return True

    def _instance_attributes(self, method: Function) -> None:
        if all(type(statement) is ast.Expr for statement in method.body):
            return  # Most methods assign nothing, once they are skimmed.
        receiver = next((argument.arg for argument in (*method.args.posonlyargs, *method.args.args)), None)
        if {"staticmethod", "classmethod"} & set(decorator_names(method, self._imported)):
            return
        for statement, following in every_statement(method.body):
            if isinstance(statement, ast.Assign):
                targets = [part for target in statement.targets for part in getattr(target, "elts", [target])]
                annotation = None
            elif isinstance(statement, ast.AnnAssign):
                targets, annotation = [statement.target], statement.annotation
            else:
                continue
            for target in targets:
                if isinstance(target, ast.Attribute) and dotted(target.value) == receiver:
                    found = self._attribute(
                        target.attr, target, statement, following=following, value=None, annotation=annotation
                    )
                    self._add_instance_attribute(found)

    def _add_instance_attribute(self, found: Symbol) -> None:
        if found.has_type_comment and not found.doc:
            found = replace(found, annotation=None, has_type_comment=False)  # It is no sign that it is public.
        known = self._members.setdefault(found.name, replace(found, traits=("instance",)))
        if known.kind == "attribute" and (found.doc or found.annotation):
            # An annotation outside the class body must not make a dataclass field of it.
            annotation = known.annotation or (found.annotation if "instance" in known.traits else None)
            self._members[found.name] = replace(known, doc=known.doc or found.doc, annotation=annotation)
