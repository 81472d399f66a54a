"""Finishes a native tool's rename where the kernel answers EXDEV only because of the confinement.

Each granted folder is a mount of its own, and an overlay cannot rename a folder that it did not
make. `os.renames`, `pathlib` and `shutil` all end in the two functions that are wrapped here.
"""

from __future__ import annotations

import errno
import os

from toolcrib_runner.replacement import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_rename = os.rename


def install() -> None:
    for name in ("rename", "replace"):
        replace(os, name, _with_fallback(getattr(os, name)))


def _with_fallback(original: Callable[..., None]) -> Callable[..., None]:
    def rename(
        src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None
    ) -> None:
        try:
            return original(src, dst, src_dir_fd=src_dir_fd, dst_dir_fd=dst_dir_fd)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        try:
            return _move(_path(src, src_dir_fd), _path(dst, dst_dir_fd))
        except OSError as error:
            if error.errno is None:
                raise
            names = os.fspath(src), None, os.fspath(dst)
            raise OSError(error.errno, error.strerror, *names) from None

    return rename


def _path(name: Any, folder: int | None) -> str:
    base = os.getcwd() if folder is None else os.readlink(f"/proc/self/fd/{folder}")
    return os.path.join(base, os.fsdecode(name)).rstrip("/")


def _move(source: str, target: str) -> None:
    try:
        return _rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    if os.path.isdir(source) and not os.path.islink(source):
        return _move_folder(source, target)
    return _move_file(source, target)


def _move_file(source: str, target: str) -> None:
    import shutil

    copy = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        shutil.copy2(source, copy, follow_symlinks=False)
        _rename(copy, target)
    finally:
        if os.path.lexists(copy):
            os.remove(copy)
    os.remove(source)


def _move_folder(source: str, target: str) -> None:
    """Moves the entries one by one, and puts them back if one of them cannot be moved."""
    if os.path.realpath(target).startswith(os.path.realpath(source) + "/"):
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
    status = os.stat(source)
    replaces = os.path.lexists(target)
    if replaces:
        # This refuses a file and a folder that is not empty, as a rename does.
        os.rmdir(target)
    os.mkdir(target)
    try:
        for name in os.listdir(source):
            _move(f"{source}/{name}", f"{target}/{name}")
        os.rmdir(source)
    except OSError:
        for name in os.listdir(target):
            _move(f"{target}/{name}", f"{source}/{name}")
        if not replaces:
            os.rmdir(target)
        raise
    os.chmod(target, status.st_mode)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
