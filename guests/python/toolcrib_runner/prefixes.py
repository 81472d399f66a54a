"""Lets a native tool reach the file that a path starting with `~/` or `$PROJECT/` names.

Arguments arrive as they were sent, and to the kernel such a path is relative. In WebAssembly the
host's disk reads it the same way as this does.
"""

from __future__ import annotations

import builtins
import io
import os

from toolcrib_runner.replacement import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_ONE_PATH = """
    access chdir chmod chown listdir lstat mkdir open readlink remove rmdir scandir stat statvfs
    truncate unlink utime getxattr listxattr setxattr
"""
_TWO_PATHS = ("link", "rename", "replace", "symlink")
_KEYWORDS = ("path", "file", "src", "dst", "database")

# What each prefix stands for, and the folder in which it is recognised.
_targets: dict[str, str] = {}
_project = ""
# While a fork server makes its imports: every path that was named.
watched: set[str] | None = None


def watch() -> set[str]:
    global watched
    watched = set()
    return watched


def install(home: str, project: str) -> None:
    global _project
    _project = project
    was_installed = bool(_targets)
    _targets.update({"~": home, "$PROJECT": project})
    if was_installed:
        return
    for name in (*_ONE_PATH.split(), *_TWO_PATHS):
        if hasattr(os, name):
            replace(os, name, expanding(getattr(os, name), 2 if name in _TWO_PATHS else 1))
    replace(io, "open", expanding(io.open, 1))
    vars(builtins)["open"] = io.open


def expand(path: Any) -> Any:
    """Gives the real path for one that has a prefix, and anything else as it is."""
    if not isinstance(path, str | bytes | os.PathLike):
        return path
    text = os.fsdecode(path)
    if watched is not None:
        watched.add(os.path.normpath(os.path.join(_project, text)))
    if "~" not in text and "$PROJECT" not in text:
        return path
    # `abspath` and `resolve` have put the current folder before it.
    first, slash, rest = text.removeprefix(f"{_project}/").partition("/")
    if first not in _targets:
        return path
    real = _targets[first] + slash + rest
    return os.fsencode(real) if isinstance(os.fspath(path), bytes) else real


def expanding(function: Callable[..., Any], paths: int) -> Callable[..., Any]:
    """Gives `function` with its first `paths` arguments expanded."""

    def call(*args: Any, **options: Any) -> Any:
        if options:
            # A name within an open folder is that folder's own entry.
            if any(value is not None for key, value in options.items() if key.endswith("dir_fd")):
                return function(*args, **options)
            options.update({key: expand(options[key]) for key in _KEYWORDS if key in options})
        return function(*map(expand, args[:paths]), *args[paths:], **options)

    return call
