"""Runs each piece of code that it is sent in one namespace, as a notebook does."""

import ast
import asyncio
import io
import sys
import traceback

import toolcrib


class Console(io.TextIOBase):
    def write(self, text: str) -> int:
        toolcrib.call("session", {"output": text})
        return len(text)

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        return str(toolcrib.call("session", {"state": "waits_for_input"})["input"]) + "\n"


def run(code: str, names: dict[str, object]) -> None:
    """Shows the value of a last expression."""
    body = ast.parse(code, "<session>").body
    last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
    for tree, mode in (ast.Module(body, []), "exec"), (ast.Interactive(last), "single"):
        if pending := eval(compile(tree, "<session>", mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names):
            asyncio.run(pending)


def farewell(code: object) -> str:
    """Python prints whatever is given to `sys.exit` in place of a status, and takes that as 1."""
    if code is None or isinstance(code, int):
        return f"[exit status {code:d}]\n" if code else ""
    return f"{code}\n[exit status 1]\n"


def session() -> None:
    names: dict[str, object] = {"__name__": "__main__"}
    sys.stdin = sys.stdout = sys.stderr = console = Console()
    while True:
        try:
            run(toolcrib.call("session", {"state": "ready"})["code"], names)
        except SystemExit as ending:
            console.write(farewell(ending.code))
            return
        except BaseException as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = [frame for frame in report.stack if frame.filename == "<session>"]
            console.write("".join(report.format()))
