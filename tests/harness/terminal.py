"""A person at a terminal."""

import os
import pty
import select
import subprocess

from harness.crib import PATIENCE

QUESTION = "y/N"


def converse(crib, *words, typing=()):
    """The exit status and all that was shown. `typing` has a line for each question."""
    ours, theirs = pty.openpty()
    command = [crib.binary, *map(str, words)]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    shown, answers, asked = b"", list(typing), 0
    with subprocess.Popen(command, env=crib.env, cwd=crib.project, **streams) as process:
        os.close(theirs)
        try:
            while chunk := _read(ours):
                shown += chunk
                if shown.count(QUESTION.encode()) > asked:
                    assert answers, f"an unexpected question: {shown.decode()}"
                    os.write(ours, answers.pop(0).encode())
                    asked += 1
            assert not answers, f"it did not ask: {shown.decode()}"
            return process.wait(PATIENCE / 3), shown.decode()
        finally:
            process.kill()
            os.close(ours)


def _read(descriptor):
    assert select.select([descriptor], [], [], PATIENCE / 3)[0], "the command shows nothing more"
    try:
        return os.read(descriptor, 4096)
    except OSError:
        # Linux's way to say that the other side is closed.
        return b""
