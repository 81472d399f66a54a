"""Adapts library modules to the host as they are imported, so that unused ones cost nothing.

Each patch is a module here with an `apply(module)` function.
"""

from __future__ import annotations

import sys
from _frozen_importlib_external import PathFinder

from toolcrib_runner.loading import is_the_tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

EVERYWHERE = {
    "http.client": "http_client",
    "urllib.request": "urllib_request",
    "requests.adapters": "requests_adapter",
    "requests.sessions": "requests_netrc",
}
IN_SANDBOX = {
    **EVERYWHERE,
    "asyncio": "event_loop",
    "concurrent.futures.thread": "thread_pool",
    "shutil": "program_search",
    "socket": "sockets",
    "subprocess": "processes",
    "threading": "threads",
}


def install(patches: dict[str, str]) -> None:
    for name, patch in patches.items():
        if name in sys.modules:
            _apply(patch, sys.modules[name])
    sys.meta_path.insert(0, _Finder(patches))


def _apply(patch: str, module: ModuleType) -> None:
    __import__(f"{__name__}.{patch}", fromlist=["apply"]).apply(module)


class _Finder:
    def __init__(self, patches: dict[str, str]) -> None:
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._patches:
            return None
        spec = PathFinder.find_spec(name, path)
        # A tool's own `socket.py` is not the module that the patch was written for.
        if spec is None or is_the_tools(spec.origin or ""):
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            _apply(self._patches[name], module)

        loader.exec_module = execute_and_patch
        return spec
