"""Writing a file so that it is always either as it was or wholly new."""

import contextlib
import errno
import os
import stat

from assertlint.findings import FileError
from assertlint.paths.termination import unwinding_on_termination

TEMPORARY = ".assertlint-{}.tmp"
_ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@unwinding_on_termination()
def write_file(
    path: str, data: bytes, *, replacing: bytes | None = None, durable: bool = True, outdates_bytecode: bool = False
) -> None:
    """Writes a sibling and renames it. With `replacing`, a file that holds anything else by now is left alone."""
    target = os.path.realpath(path)
    sibling = os.path.join(os.path.dirname(target), TEMPORARY.format(os.urandom(6).hex()))
    try:
        with open(sibling, "xb") as file:
            if os.path.exists(target):
                _copy_permissions(target, sibling)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if outdates_bytecode and os.path.exists(target):
            _date_after(target, sibling)
        if replacing is not None and not _holds(target, replacing):
            raise FileError(path, "was not written: it changed after it was read")
        os.replace(sibling, target)
    except OSError as error:
        raise FileError(path, f"was not written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(sibling)


def _copy_permissions(target: str, sibling: str) -> None:
    status = os.stat(target)
    # A rename would go round a read-only mode, and would replace a device.
    if not (os.access(target, os.W_OK) and status.st_mode & _ANY_WRITE_BIT):
        raise OSError(errno.EACCES, "it is read-only")
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(sibling, status.st_uid, status.st_gid)
    os.chmod(sibling, stat.S_IMODE(status.st_mode))


def _date_after(target: str, sibling: str) -> None:
    """Python takes two versions of a file for the same if they have one size and were written in one second."""
    second = int(os.path.getmtime(target)) + 1
    if os.path.getmtime(sibling) < second:
        os.utime(sibling, (second, second))


def _holds(path: str, data: bytes) -> bool:
    with open(path, "rb") as file:
        return file.read(len(data) + 1) == data
