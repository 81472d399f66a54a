"""Hands a native tool's child programs the real path for one with `~/` or `$PROJECT/`."""

from __future__ import annotations

import os

from toolcrib_runner.prefixes import expand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def apply(subprocess: Any) -> None:
    original = subprocess.Popen.__init__

    def __init__(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if "cwd" in options:
            options["cwd"] = expand(options["cwd"])
        if isinstance(args, list | tuple):
            args = type(args)(map(_argument, args))
        original(self, args, *more, **options)

    subprocess.Popen.__init__ = __init__


def _argument(word: Any) -> Any:
    """A word with `~` may well be text to search for, so it is a path only if that file exists."""
    real = expand(word)
    if real is word or isinstance(word, os.PathLike):
        return real
    text = os.fsdecode(word)
    if text.startswith("~") and not (text.startswith("~/") and os.path.lexists(real)):
        return word
    return real
