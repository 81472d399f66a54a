"""What Linux tells of a process that a test started."""

import contextlib
import sys
from pathlib import Path

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def status(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return {key: value.strip() for key, value in (line.split(":", 1) for line in lines)}


def megabytes(pid, field):
    return int(status(pid)[field].split()[0]) / 1024


def is_running(pid):
    try:
        return not status(pid)["State"].startswith("Z")
    except OSError:
        return False


def descendants(pid):
    """The command line of each running process under this one, by its id."""
    parents, commands = {}, {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            parents[int(folder.name)] = int(status(folder.name)["PPid"])
    pending = [pid]
    for parent in pending:
        pending += [child for child in parents if parents[child] == parent]
    for child in filter(is_running, pending[1:]):
        with contextlib.suppress(OSError):
            commands[child] = Path(f"/proc/{child}/cmdline").read_text().replace("\0", " ")
    return commands


def shell_workers(pid):
    return {child for child, command in descendants(pid).items() if "shell-worker" in command}
