"""The `warm` job: does ahead of time what a call would otherwise wait for."""

import gc
import sys
from typing import Any

from toolcrib import _wire
from toolcrib_runner import jobs
from toolcrib_runner.bytecode import to_pyc

_MODULE = "toolcrib_rehearsal"
_PYC = to_pyc(
    b"""
import json, re

def rehearse(text, count=1):
    re.purge()
    words = re.findall(r"([a-z0-9]+|\\d*)\\s?", text.lower())
    return {"words": words, "count": count + 1, "share": count / 2}
""",
    f"/tool/{_MODULE}.py",
)


def rehearse(job: dict[str, Any]) -> None:
    """Makes a call to a built-in tool, so that the pages on the call path are already copied."""
    # What is here already is not for the end of a call to look through, or to close.
    gc.freeze()
    call = {
        "mode": "call",
        "rehearsal": True,
        "root": "/tool",
        "entry": f"{_MODULE}.py",
        "siblings": [f"{_MODULE}.py", "tool.yaml"],
        "env": job.get("env"),
        "function": "rehearse",
        "args": {"text": "Hello, World", "count": 2},
    }
    outcome = _wire.loads(jobs.run(_wire.dumps_report(call), _PYC))
    if "error" in outcome:
        raise RuntimeError(f"The rehearsal failed: {outcome['error']}")
    del sys.modules[_MODULE]
