"""API documentation for machine-learning frameworks, read statically from the source.

The public Python API is :func:`main` and ``__version__``. The other modules are documented for contributors, and may
change in any release.
"""

from collections.abc import Sequence

from refwright.source.version import VERSION

__all__ = ["__version__", "main"]
__version__ = VERSION


def main(arguments: Sequence[str]) -> int:
    """Runs a command in this process, and returns its exit status.

    It prints what the command would, so ``--format json`` gives a program its results.

    Args:
        arguments: What would follow ``refwright`` in a shell.

    Example:
        >>> refwright.main(["rule", "no-such-rule"])
        2
    """
    from refwright.cli.main import main as run  # So that importing the package costs nothing.

    return run(list(arguments))
