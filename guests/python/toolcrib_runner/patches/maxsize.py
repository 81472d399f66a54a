"""Shows a tool the `sys.maxsize` of a 64-bit machine, since tools take it for infinity.

Libraries pass it to C as a size, so they still see the sandbox's own, which is 2**31 - 1.
"""

import sys
from typing import Any

from toolcrib_runner.callers import called_by_tool

NATIVE = sys.maxsize
USUAL = 2**63 - 1


def apply(module: Any) -> None:
    def attribute(name: str) -> int:
        if name != "maxsize":
            raise AttributeError(f"module 'sys' has no attribute {name!r}", name=name, obj=module)
        return USUAL if called_by_tool() else NATIVE

    del module.maxsize
    module.__getattr__ = attribute
