"""Gives asyncio a loop for the sandbox, which has no threads, signals or pipes to wake it."""

import selectors
import time
from asyncio.selector_events import BaseSelectorEventLoop
from typing import Any, NoReturn

from toolcrib_runner.unavailable import UnavailableError


def apply(asyncio: Any) -> None:
    type(asyncio.events._get_event_loop_policy())._loop_factory = SandboxLoop


class _Selector(selectors.PollSelector):
    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.get_map():
            return super().select(timeout)
        if timeout is None:
            raise RuntimeError("Deadlock: every task is waiting, and nothing is left to wake one.")
        if timeout > 0:
            time.sleep(timeout)
        return []


class SandboxLoop(BaseSelectorEventLoop):
    def __init__(self) -> None:
        super().__init__(_Selector())

    def _make_self_pipe(self) -> None:
        """There is no other thread that could need to wake the loop."""

    _close_self_pipe = _write_to_self = _make_self_pipe

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        """The executor runs its work inline, so there is nothing to wait for."""

    async def _make_subprocess_transport(self, *args: Any, **options: Any) -> NoReturn:
        hint = "Use subprocess.run in the hybrid runtime, or the native-python runtime."
        raise UnavailableError("asyncio's subprocesses are", hint)
