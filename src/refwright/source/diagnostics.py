"""What is reported about a project, and the error for a call that cannot go ahead."""

from collections.abc import Iterable
from typing import Literal, Self, get_args

from msgspec import Struct
from msgspec.structs import force_setattr

from refwright.source.causes import Cause
from refwright.source.text import Position, Text

Rule = Literal[
    "bad-markup",
    "bad-math",
    "broken-reference",
    "example-bad-call",
    "example-bad-name",
    "example-syntax",
    "example-undefined-name",
    "incomplete-docstring",
    "misplaced-docstring",
    "missing-docstring",
    "missing-parameter",
    "not-in-reference",
    "open-ended-options",
    "operator-arity",
    "sibling-mismatch",
    "signature-mismatch",
    "stale-raises",
    "unknown-parameter",
    "unlisted-option",
    "unreadable-source",
    "unsupported-directive",
    "untested-example",
    "wrong-default",
    "wrong-return",
    "wrong-type",
]


_GENERAL_CAUSES: dict[Rule, Cause] = {
    cause.rule: cause
    for cause in (Cause.BROKEN_LINK, Cause.MALFORMED_MARKUP, Cause.UNBALANCED_FORMULA, Cause.UNREADABLE_SOURCE)
}
"""The cause of a problem that is made from its rule alone."""


class Edit(Struct, frozen=True, order=True, gc=False):
    """Replaces the characters ``old``, which stand at a position. Its line ends are ``\\n``, whatever the file has."""

    position: Position
    old: str
    new: str
    is_safe: bool = True
    """False if it changes what the docs say, which a person should confirm."""


def edit_of(text: Text, at: int, old: str, new: str, *, is_safe: bool = True) -> tuple[Edit, ...]:
    """The edit for a part of one line of a text. Empty unless the file has exactly those characters there."""
    is_there = text.value.startswith(old, at) and text.is_exact(at, at + len(old))
    if text.position(at).file.endswith(".ipynb") and (not new.isprintable() or {*new} & {'"', "\\"}):
        return ()  # It would need escapes within the notebook's JSON.
    return (Edit(text.position(at), old, new, is_safe),) if old and is_there else ()


class Diagnostic(Struct, frozen=True, order=True):
    """One finding, at its place in a real file."""

    position: Position
    rule: Rule
    message: str
    symbol: str = ""
    """The id of the symbol that it is about, where the position alone does not tell."""
    subject: str = ""
    """The parameter, value or name at fault. A baseline knows the finding by it, so it holds no wording."""
    hint: str = ""
    fix: tuple[Edit, ...] = ()
    cause: Cause | None = None
    """Why reading the project gave it. None for the finding of a check, whose rule says enough."""
    name: str = ""
    """The directive, role, file, page or object at issue. Each :class:`Cause` says which."""

    def __post_init__(self) -> None:
        if self.cause is not None:
            return
        if self.rule == "unsupported-directive":
            raise ValueError("a note needs a cause: make it with Diagnostic.of")
        # All of a rule's diagnostics have a cause, or none has. So sorting never compares a cause with None.
        force_setattr(self, "cause", _GENERAL_CAUSES.get(self.rule))
        if self.cause is Cause.UNREADABLE_SOURCE:
            force_setattr(self, "name", self.position.file)

    @classmethod
    def of(
        cls,
        position: Position,
        cause: Cause,
        message: str,
        *,
        name: str = "",
        subject: str = "",
        hint: str = "",
        fix: tuple[Edit, ...] = (),
    ) -> Self:
        """The diagnostic for a cause, under the rule that reports that cause."""
        return cls(position, cause.rule, message, subject=subject, hint=hint, fix=fix, cause=cause, name=name)

    @property
    def is_problem(self) -> bool:
        """False for a note, which tells of a limit of refwright's and is no fault of the project."""
        return self.cause is None or not self.cause.is_note

    def __str__(self) -> str:
        return f"{self.position}: {self.rule}: {self.message}"


class UsageError(Exception):
    """The call or the settings are wrong. The message is for the user, and the exit status is 2."""


def nearest(word: str, known: Iterable[str]) -> str:
    """The known word that is most like another. Empty if none is near."""
    from rapidfuzz import fuzz, process  # Most runs need no suggestion.

    least_likeness = 66 if len(word) < 8 else 80
    best = process.extractOne(word, sorted(known, reverse=True), scorer=fuzz.ratio, score_cutoff=least_likeness)
    return best[0] if best else ""


def suggestion(word: str, known: Iterable[str], prefix: str = "") -> str:
    """A "did you mean" clause to append to a message, or nothing if no known word is near."""
    return f"; did you mean '{prefix}{near}'?" if (near := nearest(word, known)) else ""


def unknown_rule(names: Iterable[str]) -> str | None:
    """The complaint about the first name that is neither a rule nor a group of them."""
    known = (*get_args(Rule), "default", "recommended", "all")
    wrong = (name for name in names if name not in known)
    return next((f"there is no rule '{name}'{suggestion(name, known)}" for name in wrong), None)


def is_one_slip(word: str, meant: str) -> bool:
    """Whether a character is missing, added, changed, or swapped with the next."""
    at = next(
        (index for index, pair in enumerate(zip(word, meant, strict=False)) if pair[0] != pair[1]),
        min(len(word), len(meant)),
    )
    word, meant = word[at:], meant[at:]
    return word[1:] in (meant, meant[1:]) or word == meant[1:] or word[1::-1] + word[2:] == meant
