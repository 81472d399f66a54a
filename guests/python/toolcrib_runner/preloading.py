"""The `preload` job: makes a tool's first imports once, for many calls to start from.

A call must not be able to tell. So an import is unfit if a module read the clock or randomness,
or left something running or open. What else the imports looked at is reported, and the host uses
them only for a call that would show them the same.
"""

from __future__ import annotations

import _frozen_importlib
import _thread
import gc
import io
import os
import sys

from toolcrib_runner import environment, popular

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from toolcrib_runner.jobs import Job


class _WatchedVariables(dict[bytes, bytes]):
    """Stands for the data of `os.environ`, and notes what is read of the job's own variables."""

    def __init__(self, data: dict[bytes, bytes], given: dict[str, str]) -> None:
        super().__init__(data)
        self.given = given
        self.read: dict[str, str | None] = {}
        self.is_listed = False

    def __getitem__(self, key: bytes) -> bytes:
        name = os.fsdecode(key)
        self.read[name] = self.given.get(name)
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[bytes]:
        self.is_listed = True
        return super().__iter__()


class _Watch:
    """Notes the modules that are looked for, and which of them take a reading."""

    def __init__(self, count_readings: Callable[[], int]) -> None:
        self.modules: set[str] = set()
        self.cwd: str | None = None
        self.readers: list[str] = []
        self._count_readings = count_readings
        self._loading = [""]
        self._last = self._readings()
        self._find_and_load = vars(_frozen_importlib)["_find_and_load"]
        self._getcwd = os.getcwd

    def __enter__(self) -> _Watch:
        vars(_frozen_importlib)["_find_and_load"] = self._load
        vars(os)["getcwd"] = self._ask_folder
        return self

    def __exit__(self, *_: object) -> None:
        vars(_frozen_importlib)["_find_and_load"] = self._find_and_load
        vars(os)["getcwd"] = self._getcwd

    def _ask_folder(self) -> str:
        self.cwd = self._getcwd()
        return self.cwd

    def _readings(self) -> tuple[int, object]:
        generator = getattr(sys.modules.get("random"), "getstate", None)
        return self._count_readings(), generator and generator()

    def _blame(self) -> None:
        before, self._last = self._last, self._readings()
        name = self._loading[-1]
        is_excused = name.partition(".")[0] in sys.stdlib_module_names or name in popular.EXCUSED
        if self._last != before and not is_excused:
            self.readers.append(name)

    def _load(self, name: str, importer: object) -> object:
        self.modules.add(name.partition(".")[0])
        self._blame()
        self._loading.append(name)
        try:
            return self._find_and_load(name, importer)
        finally:
            self._blame()
            self._loading.pop()


def _leftovers() -> tuple[object, ...]:
    """What an import may change and a call would not find as it was left."""
    files = sum(type(item) is io.FileIO and not item.closed for item in gc.get_objects())
    # In the sandbox, each job replaces the variables.
    variables = dict.copy(vars(os.environ)["_data"]) if environment.SANDBOXED else None
    return files, variables, _thread._count(), list(sys.path), sys.stdout, sys.stderr


def preload(job: Job, count_readings: Callable[[], int]) -> dict[str, object]:
    """`count_readings` grows with each thing that the interpreter takes from outside."""
    environ: Any = os.environ
    data = environ._data
    variables = environ._data = _WatchedVariables(data, job["env"])
    modules_before = len(sys.modules)
    fit = 0
    with _Watch(count_readings) as watch:
        before = _leftovers()
        for statement in job["imports"]:
            try:
                __import__(statement["module"], fromlist=statement["names"])
            except BaseException:
                # The tool's own import fails again, where that can be reported.
                break
            if watch.readers or _leftovers() != before:
                break
            fit += 1
    environ._data = data
    data.clear()
    data.update(dict.items(variables))
    if fit == len(job["imports"]):
        popular.rehearse()
    return {
        "fit": fit,
        "loaded": len(sys.modules) > modules_before,
        "variables": variables.read,
        "listed": sorted(job["env"]) if variables.is_listed else None,
        "cwd": watch.cwd,
        "modules": sorted(watch.modules | {name.partition(".")[0] for name in sys.modules}),
    }
