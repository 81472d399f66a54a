"""Does at the end of a call what CPython does at exit, so that no write stays in a buffer.

Neither runtime lets the interpreter exit. Both call `gc.freeze()` before a job, so the collector
lists only the objects that the call made and still holds: a few dozen, for a small one.
"""

from __future__ import annotations

import atexit
import gc
import sys

from toolcrib_runner.environment import SANDBOXED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Asking these for a finalizer would cost a small call more than the rest of this module.
_PLAIN = frozenset((dict, list, tuple, set, type, type(sys), type(lambda: None)))

# The errors that Python could raise to nobody, and that mean lost work.
_lost: list[BaseException] = []
_exiting = False


def run(*, exit_functions: bool) -> None:
    """Raises the first error that lost something, once all else has been closed."""
    global _exiting
    if exit_functions:
        _join_threads()
        if atexit._ncallbacks():
            # That one hides a failure to write. `finalizers` closes the handlers in its place.
            if close_handlers := getattr(sys.modules.get("logging"), "shutdown", None):
                atexit.unregister(close_handlers)
            _exiting = True
            atexit._run_exitfuncs()
            _exiting = False

    objects = gc.get_objects()
    kinds = set(map(type, objects)) - _PLAIN
    if kinds := set(filter(_may_hold_output, kinds)):
        from toolcrib_runner.finalizers import finalize

        _lost.extend(finalize([each for each in objects if type(each) in kinds]))
    if _lost:
        raise _lost[0]


def _may_hold_output(kind: type) -> bool:
    """Every stream has a finalizer, and every handler of `logging` can emit."""
    return hasattr(kind, "__del__") or hasattr(kind, "emit")


def _join_threads() -> None:
    # This also drains the pools of `concurrent.futures`, whose workers `atexit` would wait for.
    if not SANDBOXED and (join := getattr(sys.modules.get("threading"), "_shutdown", None)):
        join()


def loses_data(error: BaseException) -> bool:
    """A pipe whose reader has left is not a file that someone expects to find."""
    return isinstance(error, OSError) and not isinstance(error, ConnectionError)


def _note_unraisable(event: Any) -> None:
    """Hears of a failed exit function, and of a file that was dropped and could not be flushed."""
    error = event.exc_value
    if isinstance(error, Exception) and (_exiting or loses_data(error)):
        _lost.append(error)
    sys.__unraisablehook__(event)


sys.unraisablehook = _note_unraisable
