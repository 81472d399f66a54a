"""Takes a job's JSON and gives its outcome's. Never raises."""

from __future__ import annotations

import sys

from toolcrib import _wire
from toolcrib._errors import failure
from toolcrib_runner import environment, loading, popular, shutdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Job = dict[str, Any]


_OUT_OF_MEMORY = '{"error":{"code":"OUT_OF_MEMORY","message":"The tool ran out of memory."}}'
_UNFINISHED = "The tool returned, but what it left to be written or closed failed."

# Given up when a job fails, so that a tool which took all memory leaves room for the report.
reserve: list[bytes] = []


def run(text: str, code: bytes) -> str:
    try:
        return _run(text, code)
    except MemoryError:
        return _OUT_OF_MEMORY


def _run(text: str, code: bytes) -> str:
    root = ""
    recorder = None
    job: Job = {}
    try:
        job = _wire.loads(text)
        environment.enter(job)
        popular.refresh()
        root = job.get("root") or ""
        if job.get("coverage"):
            from toolcrib_runner.coverage import Recorder

            recorder = Recorder(root)
        outcome = '{"ok":' + _perform(job, code)
    except BaseException as error:
        outcome = '{"error":' + _wire.dumps_report(_describe(error, root))
    if job.get("mode") == "call":
        # The tool may have wrapped a standard stream, and closing that closes what is under it.
        _flush()
        try:
            shutdown.run(exit_functions=not job.get("rehearsal"))
        except BaseException as error:
            if outcome.startswith('{"ok"'):
                fields = _describe(error, root)
                fields["message"] = f"{_UNFINISHED} {fields['message']}"
                outcome = '{"error":' + _wire.dumps_report(fields)
    if recorder is not None:
        outcome += ',"coverage":' + _wire.dumps_report(recorder.finish())
    _flush()
    return outcome + "}"


def _describe(error: BaseException, root: str) -> dict[str, object]:
    reserve.clear()
    loading.restore_standard_modules()
    from toolcrib_runner.failures import describe

    return describe(error, root)


def _perform(job: Job, code: bytes) -> str:
    mode = job["mode"]
    if mode == "call":
        return _wire.dumps(_call(job, code), "result")
    if mode == "load":
        from toolcrib_runner.signatures import signatures

        return _wire.dumps_report(signatures(loading.load_entry(job, code), job["functions"]))
    if mode == "tests":
        from toolcrib_runner.testing.session import run_tests

        return _wire.dumps_report(run_tests(job))
    if mode == "preload":
        from toolcrib_runner.snapshot import preload

        return _wire.dumps_report(preload(job))
    if mode == "compile":
        from toolcrib_runner.bytecode import compile_trees

        compile_trees(job["roots"])
    elif mode == "warm":
        from toolcrib_runner.warming import rehearse

        rehearse(job)
    else:
        raise ValueError(f"Unknown mode {mode!r}.")
    return "null"


def _call(job: Job, code: bytes) -> object:
    name = job["function"]
    function = getattr(loading.load_entry(job, code), name, None)
    if not callable(function):
        message = f"{job['entry']} has no function named {name}."
        raise failure("EXECUTION_FAILED", message, f"Define {name} at the top level of that file.")
    args = job.get("args") or {}
    if getattr(getattr(function, "__code__", None), "co_posonlyargcount", 0):
        from toolcrib_runner.signatures import call_by_name

        return _settle(call_by_name(function, args))
    return _settle(function(**args))


def _settle(value: Any) -> Any:
    """Gives `value`, or what it ends in if it is a coroutine."""
    if type(value).__name__ == "coroutine":
        import asyncio

        return asyncio.run(value)
    return value


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            if stream is not None:
                stream.flush()
        except Exception:
            # The tool may have closed or replaced it, and that must not cost it its result.
            pass
