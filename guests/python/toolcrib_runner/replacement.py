"""Puts a Python function in the place of a built-in one."""

from __future__ import annotations

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class _Builtin(staticmethod):  # type: ignore[type-arg]
    """Like a built-in function, it pickles by name and does not become a method in a class."""

    def __reduce__(self) -> str:
        return self.__name__


def replace(module: Any, name: str, function: Callable[..., object]) -> None:
    builtin = _Builtin(function)
    vars(builtin).update(vars(function))
    vars(builtin).update(__module__=module.__name__, __name__=name, __qualname__=name)
    if module.__name__ == "os":
        original = getattr(module, name)
        for ability in ("dir_fd", "effective_ids", "fd", "follow_symlinks"):
            if original in (able := getattr(module, f"supports_{ability}")):
                able.add(builtin)
    setattr(module, name, builtin)


def replace_methods(kind: type, **methods: Any) -> None:
    """Changes a class that is written in C, and so refuses `setattr`. Only for the snapshot."""
    for name, method in methods.items():
        # Pickle finds a bound method by this name.
        getattr(method, "__func__", method).__name__ = name
    [attributes] = gc.get_referents(vars(kind))
    attributes.update(methods)
    sys._clear_internal_caches()
