"""Closes what a call left open, each writer before the file that it writes to.

The collector would take a cycle in any order, and so close a file under its `GzipFile`.
Only built-in modules are imported, since the tool's own may still shadow the others.
"""

from __future__ import annotations

import _io
import errno
import gc
import sys

from toolcrib_runner.loading import is_the_tools
from toolcrib_runner.shutdown import loses_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_Function: Any = type(lambda: None)
_Generator: Any = type(each for each in range(0))
# Through these, every object reaches every other.
_NOT_FOLLOWED = (type, type(sys), _Function)
_UNBUFFERED = (_io.BytesIO, _io.StringIO, _io.FileIO)

# Never released, so that no finalizer runs a second time.
_finalized: list[object] = []


def finalize(candidates: list[object]) -> list[Exception]:
    """Gives the errors that lost something."""
    _finalized.extend(candidates)
    steps = {id(each): step for each in candidates if (step := _step(each))}
    pending = [each for each in candidates if id(each) in steps]
    # The tool's own objects go first, since they may write to a file that they do not hold.
    own = [each for each in pending if _is_own(each)]
    others = sorted((each for each in pending if not _is_own(each)), key=_depth)
    errors = []
    for group in (own, others):
        for each in _holders_first(group):
            try:
                steps[id(each)](each)
            except Exception as error:
                if group is own or steps[id(each)] is _close_stream or loses_data(error):
                    errors.append(error)
    return errors


def _step(target: Any) -> Callable[[Any], object] | None:
    kind = type(target)
    if issubclass(kind, _io._IOBase):
        return None if kind in _UNBUFFERED else _close_stream
    if issubclass(kind, getattr(sys.modules.get("logging"), "Handler", ())):
        return _close_handler
    if kind is _Generator:
        return _close_generator if _is_own(target) and not target.gi_running else None
    finalizer = getattr(kind, "__del__", None)
    return finalizer if isinstance(finalizer, _Function) else None


def _close_stream(stream: Any) -> None:
    try:
        if stream.closed or not stream.writable():
            return
    except (ValueError, AttributeError):
        # It was detached from its buffer, or its constructor failed.
        return
    try:
        stream.close()
    except OSError as error:
        # Two files may share a descriptor, which only the first can close.
        if loses_data(error) and error.errno != errno.EBADF:
            if error.errno and error.filename is None:
                error.filename = getattr(stream, "name", None)
            raise


def _close_handler(handler: Any) -> None:
    try:
        handler.flush()
    finally:
        handler.close()


def _close_generator(generator: Any) -> None:
    generator.close()


def _is_own(target: Any) -> bool:
    if type(target) is _Generator:
        return is_the_tools(target.gi_code.co_filename)
    module = sys.modules.get(type(target).__module__)
    return is_the_tools(getattr(module, "__file__", None) or "")


def _depth(target: object) -> int:
    """Where to enter a cycle: a `GzipFile` and the buffer inside it hold each other."""
    kind = type(target)
    return 2 if issubclass(kind, _io._RawIOBase) else 1 if kind.__module__ == "_io" else 0


def _holders_first(roots: list[object]) -> list[object]:
    """Sorts `roots` topologically by what they refer to, and otherwise last to first."""
    wanted = set(map(id, roots))
    seen = set()
    order = []
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        each, explored = stack.pop()
        if explored:
            order.append(each)
        elif (key := id(each)) not in seen:
            seen.add(key)
            if key in wanted:
                stack.append((each, True))
            held = filter(gc.is_tracked, gc.get_referents(each))
            stack += [(one, False) for one in held if not issubclass(type(one), _NOT_FOLLOWED)]
    return order[::-1]
