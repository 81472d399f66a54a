"""Runs one script of a skill, with the arguments and the input that it is given."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import toolcrib

HERE = Path(__file__).parent
SCRIPT = json.loads((HERE / "script.json").read_text("utf-8"))
PATH = HERE / "skill" / SCRIPT["path"]


def in_this_process(args: list[str], stdin: str) -> tuple[int, str, str]:
    """So that its requests go through the host, under the tool's permissions."""
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
    sys.argv, sys.stdin = [str(PATH), *args], io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8")
    sys.path[:0] = [str(PATH.parent), str(HERE / "skill")]
    code = 0
    with contextlib.redirect_stdout(streams[0]), contextlib.redirect_stderr(streams[1]):
        try:
            toolcrib.run_main(PATH)
        except SystemExit as ending:
            code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
            if isinstance(ending.code, str):
                print(ending.code, file=sys.stderr)
    stdout, stderr = (stream.buffer.getvalue().decode(errors="replace") for stream in streams)
    return code, stdout, stderr


def perform(args: list[str], stdin: str) -> dict[str, Any]:
    if SCRIPT["program"] == "python":
        code, stdout, stderr = in_this_process(args, stdin)
    else:
        line = [SCRIPT["program"], str(PATH), *args]
        done = subprocess.run(line, input=stdin, capture_output=True, text=True)
        code, stdout, stderr = done.returncode, done.stdout, done.stderr
    answer = {"stdout": stdout, "stderr": stderr, "exit_code": code}
    if code != 0:
        message = f"{SCRIPT['path']} exited with {code}: {(stderr or stdout).strip()[-500:]}"
        raise toolcrib.ToolError("EXECUTION_FAILED", message.rstrip(": "), details=answer)
    return answer
