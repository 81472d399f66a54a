"""Gives the interpreter a job's variables, folder and import path, and fresh randomness."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from toolcrib_runner.jobs import Job

SANDBOXED = sys.platform == "wasi"

# The standard library's folders. The entry point has set `sys.path` to just those.
standard_path: list[str] = []
shell_allowed = False
# True while the snapshot is made, when there is no host to ask.
building = False
# The name in TZ, as of the job's start or the last `time.tzset()`.
time_zone = ""
# The placeholder of each secret whose value the tool does not have.
placeholders: dict[str, str] = {}
# The `host:port` grants that a native tool's own sockets can reach.
direct_tcp: list[str] = []
_variables: dict[str, str] = {}


def enter(job: Job) -> None:
    global shell_allowed, _variables
    shell_allowed = bool(job.get("shell"))
    sys.path[:] = standard_path + (job.get("paths") or [])

    variables = job.get("env") or {}
    if variables != _variables:
        _set_variables(variables)
        _variables = variables

    # Changing folder asks the host whether it exists; reading the current one does not.
    cwd = job.get("cwd")
    if cwd and cwd != os.getcwd():
        os.chdir(cwd)

    if SANDBOXED:
        # With no argument it would draw 2,496 bytes, which shows in the time of a small call.
        sys.modules["random"].seed(int.from_bytes(os.urandom(32)))
        return
    _enter_process(job)


def _enter_process(job: Job) -> None:
    import time

    from toolcrib_runner import prefixes

    if time_zone and hasattr(time, "tzset"):
        time.tzset()
    direct_tcp[:] = job.get("direct_tcp") or []
    if home := _variables.get("HOME"):
        prefixes.install(home, os.getcwd())
    if paths := job.get("paths"):
        _share_with_children(paths)
    if ungoverned := job.get("ungoverned"):
        from toolcrib_runner import announcing

        announcing.install(ungoverned)


def _share_with_children(paths: list[str]) -> None:
    """Lets a native tool start its packages' programs, and those import the locked versions."""
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    # The packages, if there are any, come last.
    programs = os.path.join(paths[-1], "bin")
    search_path = os.environ.get("PATH", os.defpath)
    if os.path.isdir(programs) and not search_path.startswith(programs):
        os.environ["PATH"] = programs + os.pathsep + search_path


def _set_variables(variables: dict[str, str]) -> None:
    global time_zone
    time_zone = variables.get("TZ", "")
    placeholders.clear()
    for name, value in variables.items():
        if value.startswith("toolcrib-secret-") and value.endswith("-placeholder"):
            placeholders[name] = value
    if not SANDBOXED:
        os.environ.update(variables)
        return
    # No child process will read the C environment, and the mapping's own methods touch many pages.
    environ: Any = os.environ
    environ._data.clear()
    for name, value in variables.items():
        environ._data[name.encode()] = value.encode()
    # It may have chosen its folder before this job.
    vars(sys.modules["tempfile"])["tempdir"] = None
