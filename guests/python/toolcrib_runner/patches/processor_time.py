"""Gives `time` a processor clock, which WASI lacks: the time that was not spent waiting."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

from toolcrib import _host
from toolcrib_runner.replacement import replace

_now = time.monotonic_ns
_waited_ns = 0


def apply(module: Any) -> None:
    replace(module, "sleep", _uncounted(module.sleep))
    for clock in ("process_time", "thread_time"):
        replace(module, clock, _seconds)
        replace(module, f"{clock}_ns", _nanoseconds)


def _uncounted(wait: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: object) -> Any:
        global _waited_ns
        start = _now()
        try:
            return wait(*args)
        finally:
            _waited_ns += _now() - start

    return call


@cache
def _start() -> int:
    """The clock starts at its first reading, so that other calls pay nothing for each request."""
    if _host._exchange:
        _host.connect(_uncounted(_host._exchange))
    return _now() - _waited_ns


def _nanoseconds() -> int:
    start = _start()
    return _now() - _waited_ns - start


def _seconds() -> float:
    return _nanoseconds() / 1e9
