"""The fork server, on Linux: makes a native tool's imports once, and forks for each call.

Its standard input is a socket that carries JSON and open files. `fork_server.rs` is the other end.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import array
import ctypes
import gc
import os
import resource
import select
import sys

from toolcrib import _host, _wire
from toolcrib_runner import environment, popular, prefixes, preloading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from toolcrib_runner.jobs import Job

_CLONE_NEWNS = 0x0002_0000
_CLONE_NEWIPC = 0x0800_0000
_CLONE_NEWPID = 0x2000_0000
_PR_SET_SECCOMP = 22
_SECCOMP_MODE_FILTER = 2
_CAPABILITIES_VERSION = 0x2008_0522
_LONGEST_MESSAGE = 200 << 10
_MOST_FILES = 5
# The built-in functions that read the clock or randomness, by their modules or classes.
_READINGS = {
    "time": "time time_ns monotonic monotonic_ns perf_counter perf_counter_ns localtime gmtime "
    "ctime strftime",
    "posix": "urandom getrandom",
    "datetime": "now utcnow today",
    "date": "today",
    "Random": "seed",
}

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("steps", ctypes.c_char_p))


class _Readings:
    def __init__(self) -> None:
        self.count = 0
        self._owners = {name: set[str]() for names in _READINGS.values() for name in names.split()}
        for owner, names in _READINGS.items():
            for name in names.split():
                self._owners[name].add(owner)

    def profile(self, _frame: object, event: str, function: Any) -> None:
        if event == "c_call" and (owners := self._owners.get(function.__name__)):
            self.count += (function.__module__ or function.__qualname__.split(".")[0]) in owners

    def refuse(self, _request: str) -> str:
        self.count += 1
        return '{"error":{"code":"PERMISSION_DENIED","message":"There is no call yet."}}'


def _check(status: int) -> None:
    if status < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _receive(channel: _socket.socket) -> tuple[Any, list[int]]:
    """Ends the process once the host has let go."""
    message, attached, _, _ = channel.recvmsg(_LONGEST_MESSAGE, _socket.CMSG_LEN(4 * _MOST_FILES))
    if not message:
        os._exit(0)
    files = [file for _, _, data in attached for file in array.array("i", data)]
    return _wire.loads(message.decode()), files


def _next_descriptor() -> int:
    descriptor = os.dup(1)
    os.close(descriptor)
    return descriptor


def _preload(job: Job) -> dict[str, object]:
    readings = _Readings()
    _host.connect(readings.refuse)
    environment.enter(job)
    paths = prefixes.watch()
    descriptor = _next_descriptor()
    gc.freeze()
    sys.setprofile(readings.profile)
    report = preloading.preload(job, lambda: readings.count)
    sys.setprofile(None)
    prefixes.watched = None
    sys.stdout.flush()
    sys.stderr.flush()
    if _next_descriptor() != descriptor:
        report["fit"] = min(report["fit"], len(job["imports"]) - 1)  # type: ignore[call-overload]
    known = tuple(f"{path}/" for path in job["known"])
    return report | {"paths": [path for path in paths if not f"{path}/".startswith(known)]}


def serve() -> None:
    """Returns only in a child, which is then confined and has the streams of its call."""
    server = _socket.socket(fileno=os.dup(0))
    server.send(_wire.dumps_report(_preload(_receive(server)[0])).encode())
    # A collection in a child would otherwise write to every page, and so copy it.
    gc.freeze()
    own_process = os.pidfd_open(os.getpid())
    on_child_exit = _signal.signal(_signal.SIGCHLD, _signal.SIG_IGN)
    while True:
        _, (channel,) = _receive(server)
        _check(_libc.unshare(_CLONE_NEWPID))
        if os.fork() == 0:
            break
        _check(_libc.setns(own_process, _CLONE_NEWPID))
        os.close(channel)
    server.close()
    os.close(own_process)
    _signal.signal(_signal.SIGCHLD, on_child_exit)
    _become_call(_socket.socket(fileno=channel))


def _become_call(channel: _socket.socket) -> None:
    os.setsid()
    _check(_libc.unshare(_CLONE_NEWIPC))
    process = os.pidfd_open(os.getpid())
    rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, array.array("i", [process]))
    channel.sendmsg([b"null"], [rights])
    os.close(process)
    # Until its call comes, it copies the pages that the call is likely to write to.
    if not select.select([channel], [], [], 0)[0]:
        popular.use(1)

    steps, files = _receive(channel)
    *streams, mounts, rules = files
    _check(_libc.setns(mounts, _CLONE_NEWNS))
    _check(_libc.syscall(steps["landlock_call"], rules, 0))
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for file in files:
        os.close(file)
    for limit, most in steps["limits"]:
        highest = resource.getrlimit(limit)[1]
        if highest == resource.RLIM_INFINITY or most < highest:
            resource.setrlimit(limit, (most, most))
    header = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0)
    _check(_libc.capset(header, (ctypes.c_uint32 * 6)()))
    program = bytes.fromhex(steps["filter"])
    steps_filter = _Filter(len(program) // 8, program)
    _check(_libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(steps_filter)))
    channel.send(b"null")
    channel.close()
