"""Turns a file's bytes into text. Every file of a project is decoded here."""

import codecs
import io
import tokenize
from typing import NamedTuple

from refwright.source.causes import Cause
from refwright.source.diagnostics import Diagnostic
from refwright.source.text import Position, Text

PYTHON_SUFFIXES = (".py", ".pyi")
MAX_TEXT_BYTES = 16 << 20
"""The limit for a file that is parsed. The largest in PyTorch's wheel has under 3 MB."""
MAX_NOTEBOOK_BYTES = 100 << 20
"""A notebook holds its pictures too. GitHub takes no larger file."""
GUESSED = "guessed"
ALSO_UTF_8 = "also-utf-8"
"""The setting names another encoding, but the file is valid UTF-8, which other text seldom is by chance."""
_ALWAYS_UTF_8 = (".toml", ".json", ".ipynb", "mkdocs.yml", "mkdocs.yaml", "METADATA", "PKG-INFO")
"""The ends of the names of files whose format prescribes the encoding."""
# The little-endian mark of UTF-32 starts with that of UTF-16, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Unreadable(Exception):
    """A file could not be opened, decoded or parsed."""

    def __init__(self, position: Position, message: str, cause: Cause = Cause.UNREADABLE_SOURCE) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic.of(position, cause, message, name=position.file)


class Choice(NamedTuple):
    """The encoding to read a file in, and any reason to doubt it."""

    encoding: str
    doubt: str = ""
    """Empty, :data:`GUESSED` or :data:`ALSO_UTF_8`."""


def choose_encoding(data: bytes, name: str, declared: str = "", setting: str = "") -> Choice:
    """The first that applies: a byte-order mark, a declaration, the setting, UTF-8, a guess.

    Args:
        data: The file's content.
        name: The file's name, which tells its format.
        declared: The encoding that something outside the file gives for it, such as ``conf.py``.
        setting: The ``encoding`` setting.
    """
    if marked := marked_encoding(data):
        return Choice(marked)
    if declared:
        return Choice(declared)
    if name.endswith(PYTHON_SUFFIXES):
        try:
            return Choice(python_encoding(data))
        except SyntaxError:
            return Choice("utf-8")
    if name.endswith(_ALWAYS_UTF_8) or len(data) > MAX_TEXT_BYTES:
        return Choice("utf-8")
    if setting:
        is_doubtful = not data.isascii() and _is_utf_8(data) and not is_utf_8_name(setting)
        return Choice(setting, ALSO_UTF_8 if is_doubtful else "")
    if _is_utf_8(data):
        return Choice("utf-8")
    import chardet  # Slow to import, and few projects need it.

    # chardet judges by the start of its input, and code often has long runs of ASCII before the first other text.
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())
    guess = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    # There is no guess for binary data. Decoding it as UTF-8 then reports the first bad byte.
    return Choice(guess, GUESSED) if guess else Choice("utf-8")


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark at the start names."""
    if not data.startswith(tuple(_MARKS)):
        return None
    return next(encoding for mark, encoding in _MARKS.items() if data.startswith(mark))


def python_encoding(data: bytes) -> str:
    """The encoding in which Python reads a module.

    Raises:
        SyntaxError: If the coding line is wrong, or the first two lines cannot be decoded.
    """
    return tokenize.detect_encoding(io.BytesIO(data).readline)[0]


def is_encoding(name: str) -> bool:
    """Whether Python knows a text encoding of this name. Codecs such as ``hex`` are none."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return True


def is_utf_8_name(encoding: str) -> bool:
    """Whether a known encoding is UTF-8, however it is spelt."""
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def decode(data: bytes, name: str, encoding: str) -> Text:
    """A file's text, without a byte-order mark and with ``\\n`` ending its lines.

    Raises:
        Unreadable: If it is too large or is not in that encoding.
    """
    limit, what = (MAX_NOTEBOOK_BYTES, "a notebook") if name.endswith(".ipynb") else (MAX_TEXT_BYTES, "text")
    if len(data) > limit:
        raise Unreadable(Position(name), f"cannot read: it is over the limit of {limit >> 20} MB for {what}")
    try:
        value = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        position = Text.written(before, Position(name)).position(len(before))
        raise Unreadable(position, f"cannot decode as {encoding}: {error.reason}") from error
    except (LookupError, ValueError) as error:
        raise Unreadable(Position(name), f"cannot decode: {error}") from error
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    return Text.written(value.removeprefix("\ufeff"), Position(name))


def _is_utf_8(data: bytes) -> bool:
    if data.isascii():
        return True
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
