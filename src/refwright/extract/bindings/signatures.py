"""The Python signature of one ``def``, from its ``arg`` annotations and its C++ function."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from refwright.extract.cpp.tokens import find, is_word, split
from refwright.extract.python.functions import signature_of_line
from refwright.extract.registrations.names import Names, parameter_name
from refwright.extract.registrations.pieces import Tokens, groups, is_string, written
from refwright.extract.registrations.values import HOLE, Call, Class, Function, Overloads, Value, as_text
from refwright.model.symbols import Parameter, ParameterKind, Signature
from refwright.source.text import Text

_TYPES = {
    **dict.fromkeys(("double", "float", "float_"), "float"),
    **dict.fromkeys(("int", "int_", "long", "short", "size_t", "ssize_t", "unsigned"), "int"),
    **dict.fromkeys(("char", "str", "string", "string_view"), "str"),
    **dict.fromkeys(("array_t", "ndarray"), "numpy.ndarray"),
    **{name: name for name in ("bool", "bytes", "complex", "object")},
    "handle": "object",
    "void": "None",
}
_GENERICS = {"vector": "list", "list": "list", "map": "dict", "unordered_map": "dict", "dict": "dict"}
_GENERICS |= {"pair": "tuple", "tuple": "tuple", "set": "set", "unordered_set": "set"}
_FRAMEWORKS = {"pytorch": "torch.Tensor", "jax": "jax.Array", "tensorflow": "tensorflow.Tensor", "cupy": "cupy.ndarray"}
_POINTERS = ("shared_ptr", "unique_ptr", "intrusive_ptr")
_NO_TYPE = ("const", "static", "inline", "virtual", "constexpr", "typename")
_CONSTANTS = {"true": "True", "false": "False", "nullptr": "None", "nullopt": "None", "none()": "None"}
_VARIADIC: dict[str, ParameterKind] = {"args": "variadic", "kwargs": "keywords"}


def read_signature(call: Call, start: int, classes: Mapping[str, str], *, has_self: bool) -> Signature | None:
    """The signature of a bound function, or None if nothing is known of it.

    Args:
        call: The ``def``.
        start: The index of its function among the arguments.
        classes: The Python name of each bound class, by its C++ one.
        has_self: Whether it is called on an instance.
    """
    if stated := _stated(call, start + 1, has_self=has_self):
        return stated
    named = _annotated(call, start + 1)
    declared, returns = _declared(call, start, len(named), has_self=has_self)
    if declared is None:
        return Signature(tuple(named)) if named else None
    parameters = []
    pending = list(named)
    for index, tokens in enumerate(declared):
        name, kind = parameter_name(tokens), _type_of(tokens)
        if variadic := _VARIADIC.get(_last_word(kind)):
            # nanobind wants an annotation for it, and pybind11 none.
            if pending and (pending[0].name == name or len(named) == len(declared)):
                name = pending.pop(0).name
            parameters.append(Parameter(name or _last_word(kind), variadic))
            pending = [replace(parameter, kind="keyword-only") for parameter in pending]
        else:
            # Without an annotation, a parameter cannot be passed by name.
            own = pending.pop(0) if pending else Parameter(f"arg{index}", "positional-only")
            label = name if name and (own.name, own.kind) == (f"arg{index}", "positional-only") else own.name
            parameters.append(Parameter(label, own.kind, python_type(kind, classes), own.default))
    return Signature(tuple(named if pending else parameters), python_type(returns, classes))


def property_type(call: Call, classes: Mapping[str, str], names: Names) -> str | None:
    """The type of a property: the one that is stated, its getter's or its field's, or else what its setter takes."""
    getter = [token for token in call.arguments[1] if token.text != "&"] if len(call.arguments) > 1 else []
    for text in _stated_lines(call):
        if (stated := signature_of_line(text)) and stated.returns not in (None, "None"):
            return stated.returns
    found = python_type(_declared(call, 1, 0, has_self=True)[1], classes)
    if not found and len(getter) > 2 and getter[-2].text == "::":
        owner = call.evaluate(getter[:-2], call.frame)
        found = python_type(names.field_type(owner, getter[-1].text), classes) if isinstance(owner, Class) else None
    if not found and (taken := _declared(call, 2, 1, has_self=True)[0]) and len(taken) == 1:
        found = python_type(_type_of(taken[0]), classes)
    return None if found == "object" else found


def _stated_lines(call: Call) -> Iterator[str]:
    """The strings of ``nb::sig(...)``, which may stand inside ``nb::for_getter(...)``."""
    for tokens in call.arguments[2:]:
        for index, token in enumerate(tokens[:-1]):
            if token.text == "sig" and tokens[index + 1].text == "(":
                yield as_text(call.evaluate(groups(tokens[index + 1 :])[0], call.frame), call.position).value


def python_type(tokens: Tokens, classes: Mapping[str, str]) -> str | None:
    """What a C++ type is converted to. None if that is not known."""
    name = _last_word(tokens)
    listed = next((split(group[1:-1]) for group in groups(tokens) if group[0].text == "<"), [])
    inner = [python_type(argument, classes) for argument in listed]
    if bound := bound_class(tokens, classes):
        return bound
    if name == "ndarray" and (framework := next(filter(None, map(_FRAMEWORKS.get, map(_last_word, listed))), None)):
        return framework
    if name == "char" and re.search(r"\b(un)?signed\b", written(tokens)):
        return "int"
    if name in _GENERICS:
        if inner and all(inner):
            return f"{_GENERICS[name]}[{', '.join(map(str, inner))}]"
        return _GENERICS[name]
    if inner and inner[0] and name in ("optional", *_POINTERS):
        return f"{inner[0]} | None" if name == "optional" else inner[0]
    if name == "Tensor" and tokens and re.search(r"\b(at|torch)::", written(tokens)):
        return "torch.Tensor"
    return "int" if re.fullmatch(r"u?int\d+_t", name) else _TYPES.get(name)


def bound_class(tokens: Tokens, classes: Mapping[str, str]) -> str | None:
    """The Python name of a C++ class, if exactly one bound class matches it."""
    name = cpp_name(tokens)
    fitting = {bound for key, bound in classes.items() if f"::{key}".endswith(f"::{name}") or name.endswith(f"::{key}")}
    return classes.get(name) or (fitting.pop() if len(fitting) == 1 else None)


def cpp_name(tokens: Tokens) -> str:
    """A type without its qualifiers, stars and spaces."""
    return "".join(token.text for token in tokens if token.text not in (*_NO_TYPE, "*", "&", "&&")).removeprefix("::")


def python_value(value: Value, code: str) -> str:
    """A default or a constant as Python would write it, or ``...`` if it is not known."""
    if isinstance(value, Text):
        return repr(value.value) if HOLE not in value.value else "..."
    if isinstance(value, (int, float)) or value is None:
        return repr(value)
    return _CONSTANTS.get(code.rpartition("::")[2], "...")


def _last_word(tokens: Tokens) -> str:
    words = [group[0].text for group in groups(tokens) if is_word(group[0].text) and group[0].text not in _NO_TYPE]
    return words[-1] if words else ""


def wrapped(call: Call, start: int, name: str) -> Value:
    """What is in the brackets of an annotation such as ``nb::sig(...)``."""
    for parts in map(groups, call.arguments[start:]):
        if len(parts) > 1 and parts[-2][0].text == name and parts[-1][0].text == "(":
            return call.evaluate(parts[-1][1:-1], call.frame)
    return None


def _stated(call: Call, start: int, *, has_self: bool) -> Signature | None:
    text = wrapped(call, start, "sig")
    signature = signature_of_line(text.value) if isinstance(text, Text) else None
    if signature and has_self:
        return replace(signature, parameters=signature.parameters[1:])
    return signature


def _annotated(call: Call, start: int) -> list[Parameter]:
    parameters: list[Parameter] = []
    kind: ParameterKind = "positional"
    for tokens in call.arguments[start:]:
        cut = find(tokens, "=")
        words, default = [token.text for token in tokens[:cut]], tokens[cut + 1 :]
        if "kw_only" in words:
            kind = "keyword-only"
        elif "pos_only" in words:
            parameters = [
                Parameter(parameter.name, "positional-only", None, parameter.default) for parameter in parameters
            ]
        elif re.match(r"(\w*::)*arg\(\)", "".join(words)):
            value = python_value(call.evaluate(default, call.frame), written(default)) if default else None
            parameters.append(Parameter(f"arg{len(parameters)}", "positional-only", None, value))
        elif listed := _argument(tokens[:cut]):
            default = default or (listed[1] if len(listed) > 1 else ())
            name = as_text(call.evaluate(listed[0], call.frame), call.position).value
            value = python_value(call.evaluate(default, call.frame), written(default)) if default else None
            parameters.append(Parameter(name.replace(HOLE, f"arg{len(parameters)}"), kind, None, value))
    return parameters


def _argument(tokens: Tokens) -> Sequence[Tokens]:
    """What is in the brackets of ``py::arg(...)``, or the string of ``"name"_a``."""
    if len(tokens) > 1 and is_string(tokens[0].text) and tokens[1].text == "_a":
        return [tokens[:1]]
    parts = groups(tokens)
    at = next((at for at, part in enumerate(parts) if part[0].text == "("), 0)
    return split(parts[at][1:-1]) if at and parts[at - 1][0].text in ("arg", "arg_v") else ()


def _declared(call: Call, index: int, count: int, *, has_self: bool) -> tuple[Sequence[Tokens] | None, Tokens]:
    """The C++ parameters that Python passes, and the return type."""
    code = call.arguments[index] if index < len(call.arguments) else ()
    parts = groups(code)
    words = [part[0].text for part in parts]
    if maker := next(
        (word for word in ("init", "init_alias", "init_implicit", "new_", "overload_cast") if word in words), ""
    ):
        following = parts[words.index(maker) + 1 :]
        if following and following[0][0].text == "<":
            return split(following[0][1:-1]), ()
        code, has_self = following[0][1:-1] if following else (), False
    value = call.evaluate(code, call.frame)
    found: list[Function] = []
    if isinstance(value, Overloads):
        found = value.functions
    elif isinstance(value, Function):
        found = [value]

    def passed(function: Function) -> Sequence[Tokens]:
        is_member = function.definition is not None and function.frame.owner is not None
        # A lambda or a free function takes the instance as its first parameter.
        parameters = function.parameters[1:] if has_self and not is_member else function.parameters
        return [parameter for parameter in parameters if written(parameter) != "void"]

    found = [function for function in found if len(passed(function)) == count] or found
    # A declaration and its definition have the same types. Different types mean overloads, and any may be meant.
    if len({tuple(_last_word(_type_of(parameter)) for parameter in passed(function)) for function in found}) != 1:
        return None, ()
    return passed(found[0]), () if maker else found[0].returns


def _type_of(parameter: Tokens) -> Tokens:
    head = parameter[: find(parameter, "=")]
    return head[:-1] if parameter_name(parameter) else head
