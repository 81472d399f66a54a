"""Tells the host which files a native tool opens, so that a refusal can name its permission.

The kernel is what confines the process. This only explains, and sees only what Python opens.
"""

import os
import sys

from toolcrib import _host

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event: whether it writes, and whether its path is a folder.
_EVENTS = {
    "open": (False, False),
    "os.listdir": (False, True),
    "os.scandir": (False, True),
    "os.remove": (True, False),
    "os.rename": (True, False),
}


def install(ungoverned: list[str]) -> None:
    """`ungoverned` lists the paths that no permission speaks of."""
    quiet = tuple(path + "/" for path in ungoverned)

    def announce(event: str, args: tuple[object, ...]) -> None:
        if event not in _EVENTS or not isinstance(args[0], str | bytes | os.PathLike):
            return
        name = os.fsdecode(args[0])
        path = os.path.abspath(name)
        # Tracebacks look for files with names like <string>.
        unreal = name.startswith("<")
        if (path + "/").startswith(quiet) or unreal or _within_open_folder(event, args):
            return
        write, folder = _EVENTS[event]
        if event == "open":
            write = bool(isinstance(args[2], int) and args[2] & _WRITES)
        _host.ask("access", path=path, write=write, folder=folder)

    sys.addaudithook(announce)


def _within_open_folder(event: str, args: tuple[object, ...]) -> bool:
    if os.path.isabs(str(args[0])):
        return False
    # `os.open` reports no mode, and does not say whether it was given a folder.
    return (
        args[1] is None
        if event == "open"
        else event in ("os.remove", "os.rename") and args[-1] != -1
    )
