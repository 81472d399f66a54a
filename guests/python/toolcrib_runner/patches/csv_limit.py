"""Lets `csv.field_size_limit` take a 64-bit limit, as in the usual `sys.maxsize`."""

from typing import Any

from toolcrib_runner.patches.maxsize import NATIVE
from toolcrib_runner.replacement import replace


def apply(module: Any) -> None:
    original = module.field_size_limit
    current: int = original()

    def field_size_limit(new_limit: int | None = None) -> int:
        nonlocal current
        previous = current
        if new_limit is not None:
            # No field can be longer than that in any case.
            original(min(new_limit, NATIVE))
            current = new_limit
        return previous

    replace(module, "field_size_limit", field_size_limit)
