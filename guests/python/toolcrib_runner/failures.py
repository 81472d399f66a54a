"""Turns an exception that a tool did not handle into the protocol's error object."""

from collections.abc import Iterator
from itertools import takewhile

from toolcrib import ToolError, _host
from toolcrib_runner import tracebacks, unavailable

_MAX_MESSAGE = 4_000
_TEXT_FIELDS = ("code", "message", "parameter", "expected_type", "allowed_range", "suggestion")


def describe(error: BaseException, root: str) -> dict[str, object]:
    if isinstance(error, MemoryError):
        _release_locals(error)
    fields = _classify(error, root)
    fields["message"] = tracebacks.shorten(str(fields["message"]), _MAX_MESSAGE)
    fields.setdefault("raised", False)
    if place := tracebacks.locate(error, root):
        fields["file"], fields["line"] = place
        try:
            fields["traceback"] = tracebacks.render(error, root)
        except Exception:
            # Memory may still be short, and the code matters more than the traceback.
            pass
    return fields


def _headline(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _classify(error: BaseException, root: str) -> dict[str, object]:
    if isinstance(error, ToolError):
        return _own_fields(error)
    if isinstance(error, MemoryError):
        hint = "Work on the data in pieces, or raise limits.memory_mb."
        return _fields("OUT_OF_MEMORY", "The tool ran out of memory.", hint)
    if isinstance(error, RecursionError):
        message = f"RecursionError: the tool recursed too deeply ({error})."
        return _fields("EXECUTION_FAILED", message, "Check the base case, or use a loop.")
    if isinstance(error, SystemExit):
        message = f"The tool called sys.exit({error.code!r}) and gave no result."
        return _fields("EXECUTION_FAILED", message, "Return a value, or raise toolcrib.ToolError.")

    causes = list(_causes(error))
    if refusals := [cause for cause in causes if isinstance(cause, PermissionError)]:
        # The host's own says which permission is missing.
        hosts = (cause for cause in refusals if isinstance(cause, ToolError))
        return _own_fields(refusal) if (refusal := next(hosts, None)) else _denial(refusals[0])
    # These are what a failure is commonly wrapped in. Any other error is news of its own, unless a
    # library raised it in place of one that the tool never saw.
    if not isinstance(error, ImportError | OSError | NotImplementedError | BaseExceptionGroup):
        unseen = takewhile(lambda cause: not tracebacks.locate(cause, root), causes[1:])
        # An import that a library tried and did without is not why it failed.
        causes[1:] = [cause for cause in unseen if not isinstance(cause, ImportError)]
    for cause in causes:
        if isinstance(cause, ToolError):
            return _own_fields(cause)
    for cause in causes:
        if explanation := unavailable.explain(cause):
            return _fields("EXECUTION_FAILED", *explanation)
    return {"code": "EXECUTION_FAILED", "message": _headline(error)}


def _fields(code: str, message: str, suggestion: str) -> dict[str, object]:
    return {"code": code, "message": message, "suggestion": suggestion}


def _own_fields(error: ToolError) -> dict[str, object]:
    # A subclass may have skipped ToolError's constructor.
    fields: dict[str, object] = {"code": "EXECUTION_FAILED", "message": _headline(error)}
    for name in _TEXT_FIELDS:
        if (value := getattr(error, name, None)) is not None:
            fields[name] = str(getattr(value, "value", value))
    if (details := getattr(error, "details", None)) is not None:
        try:
            fields["details"] = _host.checked(details, "details")
        except Exception as problem:
            fields["details"] = str(problem)
    fields["raised"] = bool(error.raised)
    return fields


def _denial(error: PermissionError) -> dict[str, object]:
    hint = "List the folder under permissions.read or permissions.write."
    fields = _fields("PERMISSION_DENIED", _headline(error), hint)
    if isinstance(error.filename, str):
        fields["details"] = {"path": error.filename}
    return fields


def _causes(error: BaseException) -> Iterator[BaseException]:
    """Yields `error` and all that led to it, outermost first."""
    pending = [error]
    seen = set()
    while pending:
        each = pending.pop(0)
        if id(each) not in seen:
            seen.add(id(each))
            yield each
            pending += [link for link in (each.__cause__, each.__context__) if link is not None]
            if isinstance(each, BaseExceptionGroup):
                pending += each.exceptions


def _release_locals(error: BaseException) -> None:
    """Frees what the failed frames hold, to leave room for the report."""
    entry = error.__traceback__
    while entry is not None:
        try:
            entry.tb_frame.clear()
        except RuntimeError:
            # The runner's own frame is still executing.
            pass
        entry = entry.tb_next
