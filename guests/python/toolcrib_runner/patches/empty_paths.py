"""Makes the empty path name nothing. The sandbox's C library takes it for the current folder."""

import errno
import os
from collections.abc import Callable
from typing import Any

from toolcrib_runner.replacement import replace

_FUNCTIONS = ("chdir", "listdir", "lstat", "mkdir", "open", "rmdir", "scandir", "stat")


def apply(module: Any) -> None:
    for name in _FUNCTIONS:
        replace(module, name, _refusing(getattr(module, name)))


def _refusing(function: Callable[..., object]) -> Callable[..., object]:
    def call(*args: object, **options: object) -> object:
        if args and args[0] in ("", b""):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), args[0])
        return function(*args, **options)

    return call
