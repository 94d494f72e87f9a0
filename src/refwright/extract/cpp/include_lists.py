"""Follows the long lists of includes in generated headers last, so that the tails need not wait for them.

Such a list names thousands of files that declare one operator each, and that seldom define a macro. The preprocessor
postpones a list once its first files have defined none. If a later one does, all must be read again in order.
"""

from refwright.extract.cpp.preprocessor import IncludeList, Preprocessor
from refwright.extract.cpp.tokens import SourceFile


class PostponedLists:
    """Takes the lists that a preprocessor passes over."""

    def __init__(self, source: Preprocessor) -> None:
        self._source = source
        self._lists: list[IncludeList] = []
        self.did_matter = False
        """Whether :meth:`follow` has found that the preprocessor may have needed one of them."""

    def add(self, listed: IncludeList) -> None:
        """Keeps a list for later."""
        self._lists.append(listed)

    def follow(self) -> None:
        """Adds the listed files to those of the preprocessor."""
        reads: dict[str, int] = {}
        for listed in self._lists:
            follower = self._source.branch(listed.macros, listed.reads | reads)
            if (
                not follower.skim_alone(SourceFile(listed.file, listed.text))
                or follower.changes
                or follower.diagnostics
            ):
                self.did_matter = True
                return
            reads |= follower.reads
        self._source.reads = reads | self._source.reads
