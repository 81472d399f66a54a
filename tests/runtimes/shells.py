"""Runs the same snippets in the sandboxed shell and in the real one, and compares them."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness.crib import PATIENCE
from harness.specs import write_files
from runtimes.specs import spec

# Each `sh` has a new interpreter, so one call runs many scripts and none sees another.
RUNNER = """
    import toolcrib

    def run_one(script, folder):
        try:
            done = toolcrib.sh(script, cwd=folder)
        except Exception as error:
            return {"status": None, "stdout": "", "stderr": str(error)}
        return {"status": done.code, "stdout": done.stdout, "stderr": done.stderr}

    def run_scripts(jobs):
        return [run_one(*job) for job in jobs]
"""


@dataclass
class Snippet:
    script: str
    may_be_refused: bool = False


@dataclass
class Outcome:
    status: int | None  # None if the shell itself gave an error.
    stdout: str
    stderr: str

    def is_refusal_of(self, real):
        return self.status not in (0, real.status) and bool(self.stderr.strip())

    def __str__(self):
        return f"{self.status} {self.stdout[:600]!r} {self.stderr[:200]!r}"


def require_programs(*names):
    """Skips the test without GNU's tools and these programs. In CI that fails it."""
    missing = [name for name in ("bash", "tac", "numfmt", *names) if not shutil.which(name)]
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not installed: {missing}")


def read_snippets(path):
    snippets = []
    for line in path.read_text().splitlines():
        if line.startswith("> "):
            snippets[-1].script += "\n" + line[2:]
        elif line and not line.startswith("#"):
            snippets.append(Snippet(line.removeprefix("? "), line.startswith("? ")))
    return snippets


def install_shell(crib, **permissions):
    """The library, with a tool that runs scripts in the zone that the real shell is given."""
    fields = {
        "parameters": {"jobs": {"type": "array", "required": True}},
        "permissions": {"write": ["$PROJECT"], **permissions},
        "limits": {"timeout_s": PATIENCE, "memory_mb": 512},
    }
    crib.install(spec("hybrid", RUNNER, "run_scripts", **fields))
    return crib.with_env(TZ="UTC")


def run_in_sandbox(shell, scripts, folders):
    jobs = [[script, str(folder)] for script, folder in zip(scripts, folders, strict=True)]
    result = shell.call("run_scripts", {"jobs": jobs})
    assert result["status"] != "error", result["error"]
    return [Outcome(**outcome) for outcome in result["result"]]


def run_for_real(script, folder):
    done = subprocess.run(
        ["bash", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8", "TZ": "UTC"},
        timeout=PATIENCE,
    )
    stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    return Outcome(done.returncode, stdout, stderr)


def new_folder(parent, files):
    return write_files(Path(tempfile.mkdtemp(dir=parent)), files)


def fault(snippet, got, real):
    """What is wrong with the sandbox's outcome, or None."""
    is_same = (got.status, got.stdout) == (real.status, real.stdout)

    if is_same or (got.is_refusal_of(real) and snippet.may_be_refused):
        return None
    kind = "refused" if got.is_refusal_of(real) else "WRONG"
    return f"{kind}: {snippet.script}\n  sandbox: {got}\n  real:    {real}"


def assert_same_answers(shell, snippets, files, share_folder=False):
    """Each snippet starts in a folder that holds `files`, which is its own unless shared."""

    def folders(parent):
        if share_folder:
            return [new_folder(parent, files)] * len(snippets)
        return [new_folder(parent, files) for _ in snippets]

    scripts = [snippet.script for snippet in snippets]
    got = run_in_sandbox(shell, scripts, folders(shell.project))
    real = map(run_for_real, scripts, folders(shell.root))
    if faults := list(filter(None, map(fault, snippets, got, real))):
        pytest.fail("\n".join(faults), pytrace=False)
