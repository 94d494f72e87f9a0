"""The rule ``unlisted-option``."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence

from refwright.model.findings import About, Example
from refwright.model.symbols import Symbol
from refwright.model.written import Item
from refwright.rules.evidence.callables import Documented
from refwright.rules.evidence.case import Case
from refwright.rules.evidence.notes import Note, habits_in, noted
from refwright.rules.evidence.options import mentions, options_of, quoted
from refwright.source.diagnostics import Diagnostic, Edit
from refwright.source.lazy_regex import lazy_regex

_EXAMPLE = '''
def decode(data, color_space="RGB"):
    """Reads a picture.

    Args:
        data: Its bytes.
        color_space: ``"RGB"`` or ``"BGR"``.%s
    """
    if color_space.upper() not in ("RGB", "BGR", "GRAY"):
        raise ValueError(color_space)
'''
ABOUT = About(
    name="unlisted-option",
    severity="warning",
    summary="A parameter accepts a string that its docstring does not name.",
    reason="Nobody can guess a string, so an option that is not listed is only found by reading the source. The values "
    "come from a `Literal`, or from a check that refuses all others: `in`, `assert`, `match`, a chain of `==` that "
    "ends in `raise`, a dictionary's keys or an enumeration. The value is followed through `self.x`, changes of "
    "case, and up to four calls within the project.",
    exceptions="A value that is named elsewhere in the docstring, only raises, is warned of as deprecated, or shares "
    "its branch with a listed one. An entry "
    "that points elsewhere for the list, or leaves it to a table. A docstring that allows only some values. A "
    "registry that is filled at run time, or has over 15 unnamed values. The strings of an alias that also takes other "
    "types, such as a dtype's codes, where the entry names none. A value that five or more lists, and most, leave "
    "out. A list that is given as examples. Where pages show a reference, an object that is on none.",
    hint="name each value in the entry, and say what it does",
    example=Example(_EXAMPLE % "", _EXAMPLE % '\n            Also accepts ``"GRAY"``.'),
    fix="`--unsafe-fixes` adds a sentence with the values to the entry, unless that is a list.",
)
_WIDTH = 79
_MOST_MISSING = 15
"""More are a registry, such as that of all activations, which no entry would list."""
_TABLE = lazy_regex(r"^ *(=+ +=+|\+[-=]{3}|\|? *:?-{3,}:? *\|)", re.M)
_POINTS_ELSEWHERE = lazy_regex(
    r"\b(names?|keys?|values?|options?)\s+(from|in|of|(in)?to)\s+(:\w+:)?[`~]*\w+\.\w|"
    r"\b(in|under)\s+`*[\w.]*[A-Z]{2,}_[A-Z]|"
    r"\b(see|cf|refer|passed (on )?to|forwarded|documentation|documented|docs)\b|:(class|func|meth|ref|data|doc):|https?://|`_|\]\[",
    re.I,
)


def gather(case: Case) -> Iterator[Note]:
    """Looks for each accepted string in the whole docstring."""
    for callable_ in case.callables:
        if not all(source.doc_complete for source in callable_.sources):
            continue
        identity = callable_.symbol.id
        is_helper = case.survey.has_reference and not case.is_shown(callable_.symbol)
        for item, values in options_of(case.library, callable_):
            said = [value for value in values if mentions(callable_.text, value)]
            # Naming no value at all is a plain omission, however often it happens.
            for value in values if said else ():
                yield Note("said" if value in said else "unsaid", identity, _option(item, value))
            if not is_helper and not all(_is_listed(callable_, item, values, value) for value in values):
                yield Note("suspect", identity)


def conclude(case: Case, notes: Sequence[Note]) -> Iterator[Diagnostic]:
    """Reports the strings that are not named, unless the project makes a habit of leaving them out."""
    habits, suspects = habits_in(notes), case.callables_among(sorted(noted(notes, "suspect")))
    options = [(suspect, item, values) for suspect in suspects for item, values in options_of(case.library, suspect)]
    for callable_, item, values in options:
        missing = [value for value in values if not _is_listed(callable_, item, values, value)]
        unusual = [value for value in missing if not habits.leaves_out(callable_.symbol, _option(item, value))]
        if not unusual or (len(missing) >= _MOST_MISSING and unusual != missing):  # It is most of a registry.
            continue
        # Where the docstring names no value, a part of the list would read as the whole.
        missing = missing if missing == values else unusual
        if _names_an_enumeration(case, callable_, item, values):
            continue
        missing = _without_aliases(case, callable_, item.names[0], missing, values)
        missing = [value for value in missing if not _is_refused_as_member(case, callable_, item.names[0], value)]
        if 0 < len(missing) <= _MOST_MISSING and not _is_left_out_knowingly(callable_, item, values):
            yield Diagnostic(
                item.text.position(0),
                "unlisted-option",
                f"'{item.names[0]}' accepts {quoted(missing)}, which the docstring does not name",
                callable_.symbol.id,
                f"{item.names[0]}: {', '.join(sorted(missing))}",
                fix=_fix(
                    case, callable_, item, missing, is_all=not any(mentions(item.text.value, value) for value in values)
                ),
            )


def _option(item: Item, value: str) -> str:
    return f"{','.join(item.names)}={value}"


def _names_an_enumeration(case: Case, callable_: Documented, item: Item, values: list[str]) -> bool:
    """Whether an entry leaves the list to an enumeration that it names, whose own entry has the members."""
    classes = (case.api.resolve(name, callable_.symbol) for name in re.findall(r"\b[A-Z]\w+", item.text.value))
    is_named = any(isinstance(cls, Symbol) and cls.kind == "class" and case.api.is_enum(cls) for cls in classes)
    return is_named and sum(mentions(item.text.value, value) for value in values) < 2


def _without_aliases(case: Case, callable_: Documented, name: str, missing: list[str], values: list[str]) -> list[str]:
    """Leaves out the values that mean the same as one which is listed."""
    listed = (
        group
        for group in case.library.accepted.aliases(callable_.symbol, name)
        if any(value not in missing and mentions(callable_.text, value) for value in group)
    )
    aliases = {value for group in listed for value in group}
    aliases.update(value for value in missing if _is_other_spelling(callable_, value, values))
    return [value for value in missing if value not in aliases]


def _is_other_spelling(callable_: Documented, value: str, values: list[str]) -> bool:
    """Whether a word differs from a listed one only in its last two letters, as ``silence`` does from ``silent``."""
    words = (other for other in values if other != value and other.isalpha() and mentions(callable_.text, other))
    return value.isalpha() and any(len(word) > 5 and word[:-1] == value[:-2] for word in words)


def _is_refused_as_member(case: Case, callable_: Documented, name: str, value: str) -> bool:
    """Whether the function raises for the member of an enumeration that the value is converted to."""
    function = case.library.bodies.function(callable_.function) if callable_.function else None
    for node in ast.walk(function) if function else ():
        match node:
            case ast.If(ast.Compare(ast.Name(left), [ast.Eq() | ast.Is() | ast.In()], [right]), [*_, ast.Raise()]):
                members = (part.attr.lower() for part in ast.walk(right) if isinstance(part, ast.Attribute))
                if left == name and value.lower() in members:
                    return True
    return False


def _is_listed(callable_: Documented, item: Item, values: list[str], value: str) -> bool:
    """Where an entry quotes its values, a plain word elsewhere, as in "the sum of errors", is no listing."""

    def is_quoted(text: str, word: str) -> bool:
        return bool(
            re.search(
                rf"""["'`*]{re.escape(word)}(?!\w)|^ *([-*+|] *)?{re.escape(word)} *([-:|]|  )""", text, re.I | re.M
            )
        )

    entry = item.text.value
    for stem, endings in re.findall(r"(\w[\w-]*)\{([^{}]*)\}", entry):  # As in `resnet-{18, 34}`.
        if value.startswith(stem) and mentions(endings, value.removeprefix(stem)):
            return True
    for word in re.findall(r"\w*(?:\{[\w,]+\}\w*)+", entry):  # As in `{false,true}_{positive,negative}_rate`.
        if re.fullmatch(word.translate(str.maketrans("{,}", "(|)")), value):
            return True
    if re.fullmatch("[a-z]+", value) and sum(is_quoted(entry, option) for option in values) > 1:
        return mentions(entry, value) or is_quoted(callable_.text, value)
    return mentions(callable_.text, value)


def _is_left_out_knowingly(callable_: Documented, item: Item, values: list[str]) -> bool:
    """Whether the list is in a table or another place, or the docstring says that only some values will do."""

    def count(text: str) -> int:
        return sum(mentions(text, value) for value in values)

    entry = item.text.value
    tables = (paragraph for paragraph in callable_.text.split("\n\n") if _TABLE.search(paragraph))
    is_elsewhere = _POINTS_ELSEWHERE.search(entry) or any(count(table) > 1 for table in tables)
    limits = re.findall(
        r"\bonly (?:with|the following|supports?|accepts?)\b(?s:.{0,100})|\bonly [`'\"].*", callable_.text, re.I
    )
    return (
        bool(is_elsewhere and count(entry) < 2)
        or bool(re.search(r"\bsame( \w+)? as\b", entry))
        or bool(re.search(r"\b(such as|e\.g|for example|etc)\b|, (\.\.\.|…), ", entry) and count(entry))
        or any(map(count, limits))
    )


def _fix(case: Case, callable_: Documented, item: Item, missing: list[str], *, is_all: bool) -> tuple[Edit, ...]:
    """A sentence on a line of its own, after the entry's first paragraph, if that is plain prose."""
    text = item.text
    lines = re.split(r"\n *\n|\n(?= *:type )", text.value)[0].rstrip().split("\n")
    if any(re.match(r" *([-*+|] |\d+\. |\.\. |>>>)", line) for line in lines[1:]) or lines[-1].endswith(":"):
        return ()
    if not all(value.isprintable() and not re.search(r"""[`'"\\]|  """, value) for value in missing):
        return ()  # Between quotes and backticks, it would read as another value.
    end = len("\n".join(lines))
    position = text.position(end - 1)
    source = case.library.files.lines(position.file)[position.line - 1]
    indent = source[: len(source) - len(source.lstrip())]
    if len(lines) == 1:
        indent += "\t" if "\t" in indent else "    "
    ticks = "`" if case.library.docstring_markup(callable_.text) == "markdown" else "``"
    quote = "'" if re.search(r"'[\w-]+'", text.value) else '"'
    values = ", ".join(f"{ticks}{quote}{value}{quote}{ticks}" for value in missing)
    last = text.value[end - 1]
    is_numpy_head = len(lines) == 1 and re.match(r"\w+ : ", lines[0])
    stop = "" if last in ".。!?" or is_numpy_head else "."
    words = f"{'Accepts' if is_all else 'Also accepts'} {values}."
    wrapped = textwrap.wrap(words, _WIDTH - len(indent.expandtabs(4)), break_long_words=False, break_on_hyphens=False)
    sentence = last + stop + "".join(f"\n{indent}{line}" for line in wrapped)
    return callable_.edit(text, end - 1, last, sentence, is_safe=False)
