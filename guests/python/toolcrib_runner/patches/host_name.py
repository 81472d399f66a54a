"""Refuses a tool the machine's name, which the sandbox does not know.

Libraries that only need some name, as for a mail's greeting, still get the C library's stand-in.
"""

from collections.abc import Callable
from typing import Any

from toolcrib_runner.callers import called_by_tool
from toolcrib_runner.replacement import replace
from toolcrib_runner.unavailable import UnavailableError

_FUNCTIONS = {"socket": ("gethostname", "getfqdn"), "platform": ("node",)}


class NoHostNameError(UnavailableError, OSError):
    """An OSError, so that code which has a fallback takes it."""


def apply(module: Any) -> None:
    for name in _FUNCTIONS[module.__name__]:
        replace(module, name, _refusing(getattr(module, name)))


def _refusing(function: Callable[..., str]) -> Callable[..., str]:
    def call(*args: object, **options: object) -> str:
        if called_by_tool() and not any((*args, *options.values())):
            hint = "Take it as a parameter, or use the native-python runtime."
            raise NoHostNameError("The machine's name is", hint)
        return function(*args, **options)

    return call
