"""The parts of a project's docstrings. A module's are unpacked when they are first wanted."""

from collections.abc import Mapping, Sequence

from refwright.model.pages import Reading
from refwright.model.symbols import Symbol
from refwright.model.written import Docstring
from refwright.source.files import digest
from refwright.source.recording import record

_NONE = Docstring()


class Docstrings:
    """Cached work that asks for a docstring depends on :attr:`digests` for its module.

    Args:
        readings: Those of each module.
    """

    def __init__(self, readings: Mapping[str, Sequence[Reading]]) -> None:
        self._readings = readings
        self._unpacked: dict[str, dict[str, Docstring]] = {}
        self.digests = {module: _digest_of(own) for module, own in readings.items()}

    def of(self, symbol: Symbol) -> Docstring:
        """The parts of a symbol's own docstring."""
        module = symbol.module
        record("docstrings", "digests", "get", module)
        if module not in self._unpacked:
            readings = self._readings.get(module, ())
            self._unpacked[module] = {key: parts for reading in readings for key, parts in reading.docstrings.items()}
        return self._unpacked[module].get(symbol.id, _NONE)


def _digest_of(readings: Sequence[Reading]) -> str:
    return digest(b"".join(reading.packed_docstrings for reading in readings))
