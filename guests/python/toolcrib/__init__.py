"""What a tool can ask of Toolcrib. The host decides what is allowed."""

from __future__ import annotations

from toolcrib import _errors, _host
from toolcrib._errors import ToolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from os import PathLike
    from typing import Any

    from toolcrib import http, knowledge, websocket
    from toolcrib._model import image, model
    from toolcrib._outcome import attach, break_loop, cache, undo
    from toolcrib._shell import sh
    from toolcrib._state import conversation, state

__all__ = [
    "ToolError",
    "agent",
    "attach",
    "break_loop",
    "cache",
    "call",
    "conversation",
    "http",
    "image",
    "isolated",
    "knowledge",
    "log",
    "model",
    "progress",
    "run_main",
    "sh",
    "state",
    "stream",
    "undo",
    "warn",
    "websocket",
]

_SHOWN_PROGRESS = 500
_ACCIDENTS = ("PERMISSION_DENIED", "EXECUTION_FAILED", "TIMEOUT", "OUT_OF_MEMORY", "CANCELLED")
# The module that holds each name that is imported on first use.
_PARTS = {
    "attach": "_outcome",
    "break_loop": "_outcome",
    "cache": "_outcome",
    "conversation": "_state",
    "image": "_model",
    "model": "_model",
    "sh": "_shell",
    "state": "_state",
    "undo": "_outcome",
}

_last_progress: tuple[float | None, str] = (None, "")


def progress(fraction: float | None = None, message: str = "", *, append: bool = False) -> None:
    """Tells the caller how far the work is, from 0 to 1. `append` adds to the last message."""
    global _last_progress
    if isinstance(fraction, str):
        fraction, message = None, fraction
    if fraction is not None:
        fraction = min(1.0, max(0.0, float(fraction)))
    message = str(message)
    if append:
        fraction = _last_progress[0] if fraction is None else fraction
        # The host shows only so much, and the end is the news.
        message = (_last_progress[1] + message)[-_SHOWN_PROGRESS:]
    _last_progress = fraction, message
    _host.ask("progress", fraction=fraction, message=message)


def stream(text: object) -> None:
    """Sends the caller a piece of output now, ahead of the result."""
    _host.ask("stream", text=str(text))


def log(*parts: object) -> None:
    """Adds a line to the result's `logs`."""
    _host.ask("log", message=" ".join(map(str, parts)))


def warn(message: object) -> None:
    """Adds to the result's `warnings`, which makes its status `partial`."""
    _host.ask("warn", message=str(message))


def call(name: str, args: Mapping[str, object] | None = None, /, **kwargs: object) -> Any:
    """Gives another tool's `result`, or raises its error."""
    if args is None and isinstance(named := kwargs.get("args"), dict):
        args = named
        del kwargs["args"]
    arguments = _host.checked({**(args or {}), **kwargs}, "args")
    answer = _host.ask("call", name=str(name), args=arguments)
    if answer.get("error"):
        error = _errors.passed_on(answer["error"])
        error.raised = error.code not in _ACCIDENTS
        raise error
    return answer.get("result")


def isolated(
    code: str,
    function: str,
    args: Mapping[str, object] | None = None,
    *,
    files: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> Any:
    """Calls `function` of `code` in a child that has no grants, and gives what it returns."""
    fields = {"code": code, "function": function, "args": args, "files": files}
    return _host.ask("isolated", **_host.checked({**fields, "timeout_s": timeout}, "isolated"))


def run_main(path: str | PathLike[str]) -> None:
    """Runs a `.py` file of the tool as `__main__`. Any other file is refused, as not reviewed."""
    import os
    import runpy

    from toolcrib_runner.loading import is_the_tools

    file = os.path.abspath(path)
    if not (file.endswith(".py") and is_the_tools(file)):
        raise _errors.failure("EXECUTION_FAILED", f"{file} is not one of the tool's Python files.")
    runpy.run_path(file, run_name="__main__")


def agent(*, history: bool = False) -> dict[str, Any]:
    """Who is calling. `history` adds the conversation, and needs that permission."""
    return dict(_host.ask("agent", history=bool(history)))


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports the larger parts on first use, so that a native call pays only for its own."""
        if name in ("agent_zero", "http", "knowledge", "websocket"):
            part = __import__(f"toolcrib.{name}", fromlist=["__name__"])
        elif name in _PARTS:
            part = getattr(__import__(f"toolcrib.{_PARTS[name]}", fromlist=[name]), name)
        else:
            raise AttributeError(f"toolcrib has no {name!r}; it has {', '.join(__all__)}")
        globals()[name] = part
        return part
