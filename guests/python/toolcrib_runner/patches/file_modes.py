"""Gives files their modes, which WASI lacks. An archive would otherwise record each one as 000."""

import os
import stat
from collections.abc import Callable
from typing import Any

from toolcrib import ToolError, _host
from toolcrib_runner import environment
from toolcrib_runner.replacement import replace, replace_methods
from toolcrib_runner.unavailable import UnavailableError

_system: dict[str, Any] = {}
_READ_ONLY = ("/python/", "/packages/", "/libraries/", "/tool/")
_UMASK = 0o022

# The modes that were set on files for which the host keeps none, such as those in memory.
_remembered: dict[str, int] = {}
# What `os.open` opened, by descriptor, each with its inode, since a descriptor is used again.
_opened: dict[int, tuple[str, int]] = {}


def apply(module: Any) -> None:
    _system.update(vars(module))
    for name in ("stat", "lstat", "fstat"):
        replace(module, name, _describing(_system[name]))
    for name in ("remove", "unlink", "rmdir", "rename", "replace"):
        replace(module, name, _following(_system[name]))
    replace(module, "chmod", _chmod)
    replace(module, "mkdir", _mkdir)
    replace(module, "open", _open)
    module.fchmod = module.chmod
    entry_stat = os.DirEntry.stat

    def stat_entry(entry: os.DirEntry[str], *, follow_symlinks: bool = True) -> os.stat_result:
        return _with_mode(entry_stat(entry, follow_symlinks=follow_symlinks), _path(entry.path))

    replace_methods(os.DirEntry, stat=stat_entry)


def _path(file: Any, dir_fd: int | None = None) -> str | None:
    """Gives None for a descriptor whose path is not known."""
    if isinstance(file, int):
        path, inode = _opened.get(file, (None, None))
        return path if inode == _system["fstat"](file).st_ino else None
    folder = "" if dir_fd is None else _path(dir_fd)
    return None if folder is None else os.path.abspath(os.path.join(folder, os.fsdecode(file)))


def _hosts_mode(path: str) -> int | None:
    if environment.building or path.startswith(_READ_ONLY):
        return None
    try:
        mode: int | None = _host.ask("fs_stat", path=path).get("mode")
    except ToolError:
        # It is gone since it was opened, or is only a step on the way to a grant.
        return None
    return None if mode is None else stat.S_IMODE(mode)


def _with_mode(status: os.stat_result, path: str | None) -> os.stat_result:
    if stat.S_ISLNK(status.st_mode):
        mode: int | None = 0o777
    else:
        mode = None if path is None else _hosts_mode(path)
    if mode is None:
        usual = (0o777 if stat.S_ISDIR(status.st_mode) else 0o666) & ~_UMASK
        mode = _remembered.get(path or "", usual)
    fields: Any = status.__reduce__()[1]
    return os.stat_result((status.st_mode | mode, *fields[0][1:]), fields[1])


def _describing(function: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
    def describe(path: Any, **options: Any) -> os.stat_result:
        return _with_mode(function(path, **options), _path(path, options.get("dir_fd")))

    return describe


def _following(function: Callable[..., None]) -> Callable[..., None]:
    """Has a remembered mode go with its file, when that is renamed or removed."""

    def change(*paths: Any, **options: Any) -> None:
        function(*paths, **options)
        if not (_remembered and paths):
            return
        source = _path(paths[0], options.get("dir_fd", options.get("src_dir_fd")))
        target = _path(paths[1], options.get("dst_dir_fd")) if paths[1:] else None
        inside = [path for path in _remembered if f"{path}/".startswith(f"{source}/")]
        moved = {path.removeprefix(source or ""): _remembered.pop(path) for path in inside}
        if target:
            _remembered.pop(target, None)
            _remembered.update({target + rest: mode for rest, mode in moved.items()})

    return change


def _chmod(
    path: Any, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True
) -> None:
    _system["stat"](path, dir_fd=dir_fd)
    if (real := _path(path, dir_fd)) is None:
        raise UnavailableError("Changing an open file's mode is", "Give os.chmod the file's path.")
    _set_mode(real, stat.S_IMODE(mode))


def _set_mode(path: str, mode: int) -> None:
    before = _hosts_mode(path)
    if before is None:
        _remembered[path] = mode
    elif before != mode:
        _host.ask("fs_chmod", path=path, mode=mode)
        after = _hosts_mode(path) or 0
        if mode & ~after & stat.S_IXUSR:
            _host.ask("warn", message=f"{path} was not made executable: the sandbox cannot do so.")


def _mkdir(path: Any, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    _system["mkdir"](path, mode, dir_fd=dir_fd)
    if mode & ~_UMASK != 0o755 and (real := _path(path, dir_fd)):
        _set_mode(real, mode & ~_UMASK)


def _open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    real = _path(path, dir_fd)
    narrow = flags & os.O_CREAT and 0o644 & ~mode
    made = narrow and real and (flags & os.O_EXCL or not os.path.exists(real))
    descriptor: int = _system["open"](path, flags, mode, dir_fd=dir_fd)
    if real:
        _opened[descriptor] = real, _system["fstat"](descriptor).st_ino
        if made:
            _set_mode(real, mode & ~_UMASK)
    return descriptor
