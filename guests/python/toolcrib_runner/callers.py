"""Tells a tool's own code from the libraries that it uses, in the WebAssembly sandbox."""

import os
import sys

_LIBRARIES = ("/python/", "/packages/", "<frozen ", os.path.dirname(__file__))


def called_by_tool() -> bool:
    """Whether the function that asks was called from the tool's own code."""
    caller = sys._getframe(1).f_back
    return caller is not None and not caller.f_code.co_filename.startswith(_LIBRARIES)
