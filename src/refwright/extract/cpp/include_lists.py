"""Follows the long lists of includes in generated headers last, so that the tails need not wait for them.

Such a list names thousands of files that declare one operator each, and that seldom define a macro. The preprocessor
postpones a list once its first files have defined none. If a later one does, the caller must read all again in order.
"""

from refwright.extract.cpp.preprocessor import IncludeList, Preprocessor
from refwright.extract.cpp.tokens import SourceFile


def follow_lists(source: Preprocessor, lists: list[IncludeList]) -> bool:
    """Adds the listed files to those of a preprocessor. False if postponing them may have changed what it read."""
    read: dict[str, int] = {}
    for listed in lists:
        follower = source.branch(listed.macros, listed.reads | read)
        if not follower.skim_alone(SourceFile(listed.file, listed.text)) or follower.changes or follower.diagnostics:
            return False
        read |= follower.reads
    source.reads = read | source.reads
    return True
