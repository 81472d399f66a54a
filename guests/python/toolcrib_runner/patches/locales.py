"""Refuses a locale that the sandbox lacks. Its C library takes any name, and formats as in C."""

import locale
from typing import Any

from toolcrib_runner.unavailable import UnavailableError

_PRESENT = ("", "C", "POSIX", "C.UTF-8", "C.utf8")


class NoLocaleError(UnavailableError, locale.Error):
    """A `locale.Error`, so that code which has a fallback takes it."""


def apply(module: Any) -> None:
    original = module._setlocale

    def setlocale(category: int, name: str | None = None) -> Any:
        # A name for all categories lists one for each.
        if name is not None and any(part not in _PRESENT for part in name.split(";")):
            hint = "Format with the babel package, or with format specifiers such as `,.2f`."
            raise NoLocaleError(f"The locale {name} is", hint)
        return original(category, name)

    module._setlocale = setlocale
