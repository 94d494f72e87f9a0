"""Finds paths in an example's output that would be others on another machine."""

import os
import re
import sys
import tempfile
from pathlib import Path

from refwright.source.lazy_regex import lazy_regex

_ABSOLUTE = lazy_regex(r"""(?:(?<![\w./<>~:*)\]}-])|(?<=file://)|(?<=:)(?!//)|(?<=\.\.))/[^\s/'"`,;:()\[\]<>]+""")
"""The first part of an absolute path, but not of a web address, a fraction or a closing tag."""
_ANYWHERE = lazy_regex(
    r"(?<!\w)[A-Za-z]:(?:\\+|/)[\w.~$]|(?<![\w\\])\\{2,}[\w.-]+\\+[\w$]+\\"  # A drive or a share on Windows.
    r"|(?<![\w.])/(?:home|Users)/\w|[\\/](?:site|dist)-packages\b|[\\/]lib(?:64)?[\\/]+python\d"
)


def holds_machine_path(text: str, root: Path) -> bool:
    """Whether a text names the project's folder, a home, temporary or interpreter folder, or any that is here."""
    if _ANYWHERE.search(text) or any(os.path.lexists(first) for first in _ABSOLUTE.findall(text)):
        return True
    folders = {str(root), os.path.expanduser("~"), tempfile.gettempdir(), sys.prefix, sys.base_prefix}
    folders |= {os.path.realpath(folder) for folder in folders}
    text = re.sub(r"\\+", "/", text)
    spelt = (folder.replace("\\", "/").rstrip("/") for folder in folders)
    return any(re.search(_whole(folder), text) for folder in spelt if folder)


def _whole(folder: str) -> str:
    """The pattern for a folder. One of a single part, such as ``/tmp``, may also stand inside a web address."""
    start = r"(?<![\w.])" if folder.count("/") == 1 else ""
    return rf"{start}{re.escape(folder)}(?![\w-])"
