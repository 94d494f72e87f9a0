"""Writes a file of the user's, so that it keeps its links, owner and mode, and outlasts a full disk."""

import os
import shutil
import tempfile
from pathlib import Path


def replace_file(path: Path, data: bytes, expected: bytes | None = None) -> bool:
    """Gives a file new contents. Returns False, and does nothing, if it does not hold what is expected.

    A complete new file takes the old one's place in one step. That would part it from its hard links, and only some
    users may give a file away, so in those cases the old file is overwritten.
    """
    try:
        return _replace(Path(os.path.realpath(path)), data, expected)
    except OSError as error:  # The system names no file for a failed write, or else the temporary one.
        raise OSError(error.errno, error.strerror, str(path)) from error


def _replace(path: Path, data: bytes, expected: bytes | None) -> bool:
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=".refwright-")
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        if expected is not None and path.read_bytes() != expected:
            return False
        if not path.exists():
            path.touch()  # A new file takes the usual mode from this.
        if path.stat().st_nlink == 1 and _copy_owner(path, temporary):
            shutil.copystat(path, temporary)  # The mode, and extended attributes such as access lists.
            os.utime(temporary)
            os.replace(temporary, path)
        else:
            os.unlink(temporary)  # Frees as much room as overwriting can take.
            _overwrite(path, data)
    finally:
        Path(temporary).unlink(missing_ok=True)
    return True


def _copy_owner(source: Path, target: str) -> bool:
    """Gives a file the owner and group of another. False if this user may not."""
    wanted, present = source.stat(), os.stat(target)
    if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
        try:
            os.chown(target, wanted.st_uid, wanted.st_gid)
        except OSError:
            return False
    return True


def _overwrite(path: Path, data: bytes) -> None:
    """Writes into the file itself. It grows first, so that a full disk is met before any old byte is lost."""
    old = path.read_bytes()
    try:
        _write_at(path, len(old), data[len(old) :])
    except BaseException:
        os.truncate(path, len(old))
        raise
    try:
        _write_at(path, 0, data)
    except BaseException:
        _write_at(path, 0, old)
        raise


def _write_at(path: Path, offset: int, data: bytes) -> None:
    """Makes some bytes the end of a file, from an offset on."""
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
