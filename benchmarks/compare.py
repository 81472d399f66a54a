"""Times the binary that TOOLCRIB_BIN names beside another build of it, in turns."""

import argparse
import contextlib
import dataclasses
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import slug_tool
import word_count
import writes
from client import Client
from library import Library
from loop import verdict
from options import Options, find_binary
from page import machine
from table import Row, markdown
from timing import medians

Build = tuple[Library, Client]


def trivial_call(builds: list[Build], options: Options) -> list[float]:
    sides = [(word_count.over_mcp(client, "count_words"), 25) for _, client in builds]
    return medians(sides, word_count.answer, options.rounds(30))


def verdicts(builds: list[Build], options: Options) -> tuple[list[float], list[float]]:
    """Each build's median for a first version, and for a new one."""
    first: list[list[float]] = [[] for _ in builds]
    second: list[list[float]] = [[] for _ in builds]
    for number in range(options.rounds(7)):
        name = f"slugify_{number}"
        for side, (library, client) in enumerate(builds):
            elapsed, proposal = verdict(client, slug_tool.spec(name))
            first[side].append(elapsed)
            library.run("approve", str(proposal["id"]))
            second[side].append(verdict(client, slug_tool.next_version(name))[0])
    return list(map(statistics.median, first)), list(map(statistics.median, second))


def measure(options: Options, other: Path, only_calls: bool) -> Iterator[Row]:
    with contextlib.ExitStack() as servers:
        builds = []
        for binary in (options.binary, str(other)):
            library = Library(dataclasses.replace(options, binary=binary))
            library.install(word_count.spec("count_words", "python"))
            builds.append((library, servers.enter_context(library.serve())))
        figures = {"A trivial Python call": trivial_call(builds, options)}
        if not only_calls:
            first, second = verdicts(builds, options)
            figures |= {"Proposal to verdict": first, "The same for a new version": second}
    for work, (own, theirs) in figures.items():
        yield Row(work, own, "ms", baseline=(other.name, theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the build to compare with")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--calls", action="store_true", help="leave out the verdicts")
    part.add_argument("--writes", action="store_true", help="time the writing of files instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="toolcrib-bench-") as scratch:
        options = Options(find_binary(), Path(scratch), quick=False, seed=1, faults_per_tool=0)
        other = arguments.other.resolve()
        if arguments.writes:
            theirs = dataclasses.replace(options, binary=str(other))
            rows = list(writes.compare(options, theirs, other.name))
        else:
            rows = list(measure(options, other, arguments.calls))
    print(f"{markdown(rows)}\n\n{machine()}")


if __name__ == "__main__":
    main()
