"""Lets `select.select` and `select.poll`, and so `selectors`, wait for the host's streams."""

from __future__ import annotations

import sys

from toolcrib_runner.replacement import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    # Takes a timeout in seconds, and gives the system's descriptors that are ready.
    SystemWait = Callable[[float | None], list[tuple[int, int]]]

# The originals, once `apply` has run.
_system: dict[str, Any] = {}
# A native tool imports this with `subprocess`, and should not pay for sockets that it never opens.
_ENDPOINTS = "toolcrib_runner.network.endpoints"


def apply(module: Any) -> None:
    _system.update(vars(module))
    _system.setdefault("POLLIN", 1)
    _system.setdefault("POLLOUT", 4)
    replace(module, "select", _select)
    if hasattr(module, "poll"):
        module.poll = Poll


def _hosted() -> dict[int, Any]:
    return getattr(sys.modules.get(_ENDPOINTS), "by_descriptor", {})


def _descriptor(file: Any) -> int:
    return file if isinstance(file, int) else int(file.fileno())


def _select(
    reading: Iterable[Any], writing: Iterable[Any], failing: Iterable[Any], timeout: Any = None, /
) -> Any:
    groups = [list(reading), list(writing), list(failing)]
    hosted = _hosted()
    if not hosted or not any(_descriptor(file) in hosted for group in groups for file in group):
        return _system["select"](*groups, timeout)
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    masks = _system["POLLIN"], _system["POLLOUT"], 1 << 30
    wanted: dict[int, int] = {}
    for group, mask in zip(groups, masks, strict=True):
        for number in map(_descriptor, group):
            if number in hosted:
                wanted[number] = wanted.get(number, 0) | mask
    own = [[n for n in map(_descriptor, group) if n not in hosted] for group in groups]

    def system_wait(seconds: float | None) -> list[tuple[int, int]]:
        found = _system["select"](*own, seconds)
        return [(n, mask) for group, mask in zip(found, masks, strict=True) for n in group]

    ready = _wait(wanted, system_wait if any(own) else None, timeout)
    return tuple(
        [file for file in group if any(n == _descriptor(file) and m & mask for n, m in ready)]
        for group, mask in zip(groups, masks, strict=True)
    )


class Poll:
    def __init__(self) -> None:
        self._system = _system["poll"]()
        self._own: set[int] = set()
        self._wanted: dict[int, int] = {}

    def register(self, file: Any, eventmask: int | None = None, /) -> None:
        if eventmask is None:
            eventmask = _system["POLLIN"] | _system["POLLPRI"] | _system["POLLOUT"]
        number = _descriptor(file)
        if number in _hosted():
            self._wanted[number] = eventmask
        else:
            self._system.register(number, eventmask)
            self._own.add(number)

    def modify(self, file: Any, eventmask: int, /) -> None:
        if (number := _descriptor(file)) in self._wanted:
            self._wanted[number] = eventmask
        else:
            self._system.modify(number, eventmask)

    def unregister(self, file: Any, /) -> None:
        if self._wanted.pop(number := _descriptor(file), None) is None:
            self._system.unregister(number)
            self._own.discard(number)

    def poll(self, timeout: float | None = None, /) -> Any:
        if not self._wanted:
            return self._system.poll(timeout)
        seconds = None if timeout is None or timeout < 0 else timeout / 1000
        return _wait(self._wanted, self._system_wait if self._own else None, seconds)

    def _system_wait(self, seconds: float | None) -> Any:
        return self._system.poll(None if seconds is None else seconds * 1000)


def _wait(
    wanted: dict[int, int], system_wait: SystemWait | None, timeout: float | None
) -> list[tuple[int, int]]:
    """Gives each ready descriptor with its events. The host and the system are asked in turn."""
    from toolcrib_runner.network import streams

    for wait in streams.slices(timeout, system_wait is not None or streams.threaded()):
        own = system_wait(0) if system_wait else []
        quiet = [
            stream
            for number, mask in wanted.items()
            if mask & _system["POLLIN"]
            and (stream := getattr(_hosted().get(number), "stream", None))
            and not stream.readable
        ]
        known = own or _events(wanted)
        if quiet:
            streams.poll(quiet, 0 if known else wait)
        elif not known:
            own = (system_wait or _sleep)(wait)
        if ready := own + _events(wanted):
            return ready
    return []


def _sleep(seconds: float | None) -> list[tuple[int, int]]:
    _system["select"]([], [], [], seconds)
    return []


def _events(wanted: dict[int, int]) -> list[tuple[int, int]]:
    ready = []
    for number, mask in wanted.items():
        if (endpoint := _hosted().get(number)) is None:
            events = _system.get("POLLNVAL", mask)
        elif endpoint.stream is None or endpoint.stream.readable:
            events = mask & (_system["POLLIN"] | _system["POLLOUT"])
        else:
            # The host takes whatever is sent.
            events = mask & _system["POLLOUT"]
        if events:
            ready.append((number, events))
    return ready
