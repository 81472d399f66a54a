"""Calls that write many small files or a large one: their time and their peak memory."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from client import Client
from library import Library, Spec
from options import Options
from table import Goal, Row
from timing import expect, milliseconds_since

CODE = """\
def NAME(count, kilobytes, letter):
    block = letter.encode() * 1000 * min(kilobytes, 1000)
    for number in range(count):
        with open(f"{number}.txt", "wb") as file:
            for _ in range(max(1, kilobytes // 1000)):
                file.write(block)
    return count
"""
RUNTIMES = ("python", "native-python")


@dataclass(frozen=True)
class Load:
    name: str
    count: int
    kilobytes: int

    def args(self, letter: str) -> dict[str, object]:
        return {"count": self.count, "kilobytes": self.kilobytes, "letter": letter}


SMALL = Load("1,000 files of 1 KB", 1000, 1)
MEDIUM = Load("a file of 10 MB", 1, 10_000)
LARGE = Load("a file of 100 MB", 1, 100_000)


def tool_name(runtime: str) -> str:
    return f"write_{runtime.replace('-', '_')}"


def spec(runtime: str) -> Spec:
    number = {"type": "integer", "required": True, "description": "How many."}
    return {
        "name": tool_name(runtime),
        "description": "Write some files that are filled with one letter.",
        "implementation": runtime,
        "parameters": {
            "count": number | {"enum": [1, SMALL.count]},
            "kilobytes": number | {"minimum": 1},
            "letter": {"type": "string", "enum": ["a", "b"], "required": True},
        },
        "permissions": {"write": ["$PROJECT"], "native": runtime != "python"},
        "limits": {"timeout_s": 300},
        "code": CODE.replace("NAME", tool_name(runtime)),
    }


class Writer:
    """One build's library, with the tool in each runtime and a project for it to write."""

    def __init__(self, options: Options) -> None:
        self.library = Library(options)
        self.project = Path(tempfile.mkdtemp(prefix="project-", dir=options.scratch))
        for runtime in RUNTIMES:
            self.library.install(spec(runtime))

    def empty(self) -> None:
        shutil.rmtree(self.project)
        self.project.mkdir()

    def check(self, load: Load, letter: str) -> None:
        sizes = [path.stat().st_size for path in self.project.iterdir()]
        expect(sizes, [load.kilobytes * 1000] * load.count, "the files' sizes")
        with (self.project / "0.txt").open() as file:
            expect(file.read(1), letter, "the first file's letter")

    def milliseconds(self, client: Client, runtime: str, load: Load, letter: str) -> float:
        # Or one build would wait for the disk to take what the other wrote.
        os.sync()
        started = time.perf_counter()
        client.call(tool_name(runtime), load.args(letter))
        elapsed = milliseconds_since(started)
        self.check(load, letter)
        return elapsed

    def peak_megabytes(self, runtime: str, load: Load) -> float:
        """The larger peak of two `toolcrib call`s: one makes the files, one writes over them."""
        self.empty()
        peaks = []
        for letter in "ab":
            words = ("--project", str(self.project), "call", tool_name(runtime))
            command = self.library.command(*words, json.dumps(load.args(letter)))
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss)
            self.check(load, letter)
        return max(peaks) / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def times(
    builds: Sequence[tuple[Writer, Client]], runtime: str, load: Load, rounds: int
) -> list[tuple[float, float]]:
    """Each build's medians for making the files, and for writing over them."""
    samples: list[list[list[float]]] = [[] for _ in builds]
    for _ in range(rounds + 1):
        for (writer, client), own in zip(builds, samples, strict=True):
            writer.empty()
            own.append([writer.milliseconds(client, runtime, load, letter) for letter in "ab"])
    return [
        (statistics.median(new for new, _ in own[1:]), statistics.median(old for _, old in own[1:]))
        for own in samples
    ]


def compare(own: Options, other: Options, baseline: str) -> Iterator[Row]:
    writers = [Writer(own), Writer(other)]
    with ExitStack() as servers:
        builds = [
            (writer, servers.enter_context(writer.library.serve("--project", str(writer.project))))
            for writer in writers
        ]
        for runtime in RUNTIMES:
            for load in (SMALL, LARGE):
                ours, theirs = times(builds, runtime, load, own.rounds(7))
                for verb, figure, base in zip(("Making", "Rewriting"), ours, theirs, strict=True):
                    work = f"{verb} {load.name}, in `{runtime}`"
                    yield Row(work, figure, "ms", Goal("at most", 1.5), (baseline, base))
    for runtime in RUNTIMES:
        for load in (SMALL, MEDIUM, LARGE):
            figure, base = (writer.peak_megabytes(runtime, load) for writer in writers)
            work = f"Peak memory for {load.name}, in `{runtime}`"
            yield Row(work, figure, "MB", baseline=(baseline, base))
