"""Adapts library modules to the host as they are imported, so that unused ones cost nothing.

Each patch is a module here with an `apply(module)` function.
"""

from __future__ import annotations

import sys
from _frozen_importlib import BuiltinImporter, ModuleSpec
from _frozen_importlib_external import PathFinder

from toolcrib_runner.loading import is_the_tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

# Each module's patches, in the order in which they apply.
_EVERYWHERE = {
    "hashlib": "hashes",
    "hmac": "signing",
    "httpcore._exceptions": "httpcore_errors",
    "httpcore2._exceptions": "httpcore_errors",
    "requests.sessions": "requests_netrc",
    "select": "polling",
    "socket": "sockets",
    "urllib.request": "urllib_errors",
}
NATIVE = {
    **_EVERYWHERE,
    **{
        f"cryptography.hazmat.primitives.{name}": "cryptography_hashes"
        for name in ("hashes", "hmac", "kdf.hkdf", "kdf.pbkdf2", "kdf.scrypt")
    },
    "selectors": "default_selector",
    "sqlite3.dbapi2": "sqlite_paths",
    "subprocess": "child_paths",
}
IN_SANDBOX = {
    "time": "processor_time clock",
    "datetime": "local_datetime",
    **_EVERYWHERE,
    "asyncio": "event_loop",
    "concurrent.futures.thread": "thread_pool",
    "csv": "csv_limit",
    "hashlib": "key_derivation hashes",
    "locale": "locales",
    "os": "empty_paths file_modes",
    "platform": "host_name",
    "shutil": "program_search",
    "socket": "sockets host_name",
    "sqlite3.dbapi2": "sqlite_time",
    "subprocess": "processes",
    "sys": "maxsize",
    "threading": "threads",
    "zoneinfo._common": "zone_names",
}
_SSL_MODULE = "toolcrib_runner.network.ssl_module"


def install(patches: dict[str, str]) -> None:
    loaded = [name for name in patches if name in sys.modules]
    sys.meta_path.insert(0, _Finder(patches))
    for name in loaded:
        _apply(patches[name], sys.modules[name])


def _apply(patches: str, module: ModuleType) -> None:
    for patch in patches.split():
        __import__(f"{__name__}.{patch}", fromlist=["apply"]).apply(module)


class _Finder:
    def __init__(self, patches: dict[str, str]) -> None:
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == "ssl":
            sys.modules["_ssl"] = __import__(_SSL_MODULE, fromlist=["__name__"])
        if name not in self._patches:
            return None
        spec: ModuleSpec | None
        if name in sys.builtin_module_names:
            spec = ModuleSpec(name, BuiltinImporter(), origin="built-in")
        else:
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
