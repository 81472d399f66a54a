"""Serving over MCP: a trivial call, the start, and what an idle server takes."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import word_count
from client import Client
from fill_home import fill
from library import Library
from many_clients import under_load
from options import Options
from sdk import SDK, sdk_command
from table import Goal, Row
from timing import expect, medians, milliseconds_since, processor_seconds, timed

TOOLS = 200
SLOW_CALLS = 8
DOZE = {
    "name": "doze",
    "description": "Wait for some minutes if asked to, as a slow tool would.",
    "parameters": {"long": {"type": "boolean", "description": "Whether to wait."}},
    "code": "import time\ndef doze(long=False):\n    time.sleep(200 * long)\n    return long\n",
    "limits": {"timeout_s": 300},
}


def trivial_call(options: Options, library: Library) -> Iterator[Row]:
    command = sdk_command(options, [word_count.spec("count_words", "python")])
    with library.serve() as toolcrib, Client(command) as sdk:
        sides = [
            (word_count.over_mcp(toolcrib, "count_words"), 25),
            (word_count.over_mcp(sdk, "count_words"), 25),
            (word_count.python_process(), 2),
        ]
        rounds = options.rounds(30)
        ours, official, process = medians(sides, word_count.answer, rounds)
        [usage] = library.run("stats")
        expect(usage["calls"], (rounds + 1) * 25, "calls recorded")
        rates = [[under_load([side], 0.4)[0] for side, _ in sides[:2]] for _ in range(5)]
    work = "A trivial Python call: sandboxed, validated, recorded"
    yield Row(work, ours, "ms", Goal("at most", 1), (f"{SDK}, no sandbox", official))
    yield Row("The same call", ours, "ms", Goal("at most", 0.1), ("A Python process", process))
    our_rate, official_rate = map(statistics.median, zip(*rates, strict=True))
    yield Row("The same call, without a pause", our_rate, "calls/s", None, (SDK, official_rate))


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6


def own_megabytes(pid: int) -> list[float]:
    """What is resident and no mapped file, which only Linux tells."""
    status = Path(f"/proc/{pid}/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return [int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("RssAnon")]


def start_and_rest(command: Sequence[str], names: set[str]) -> list[float]:
    """Milliseconds to the list of tools; idle megabytes then, and after a call."""
    started = time.perf_counter()
    with Client(command) as client:
        listed = client.request("tools/list", {})["tools"]
        elapsed = milliseconds_since(started)
        expect(len(names & {tool["name"] for tool in listed}), TOOLS, "tools listed")
        time.sleep(0.3)
        unused = resident_megabytes(client.server.pid)
        timed(word_count.over_mcp(client, min(names)), 0, word_count.answer(0))
        time.sleep(0.1)
        pid = client.server.pid
        return [elapsed, unused, resident_megabytes(pid), *own_megabytes(pid)]


def start(options: Options) -> Iterator[Row]:
    library = Library(options)
    fill(options.binary, library.home, TOOLS, proposals=1)
    # A pending proposal would give the server checks to finish.
    for proposal in library.run("proposals", "--state", "pending"):
        library.run("reject", str(proposal["id"]), "-m", "Not wanted here.")
    our_names = {tool["name"].replace("-", "_") for tool in library.run("list")}
    sdk_names = {f"count_words_{number}" for number in range(TOOLS)}
    command = sdk_command(options, (word_count.spec(name, "python") for name in sdk_names))
    sides = [(library.command("serve"), our_names), (command, sdk_names)]
    rounds = [[start_and_rest(*side) for side in sides] for _ in range(options.rounds(3))]
    works = [
        (f"Start to a list of {TOOLS} tools", 0.1),
        ("Resident memory, idle after that list", 0.5),
        ("Resident memory, idle after a call", 0.5),
        ("The same, without mapped files", 0.5),
    ]
    for index, (work, bound) in enumerate(works[: len(rounds[0][0])]):
        ours, sdk = (statistics.median(own[side][index] for own in rounds) for side in (0, 1))
        yield Row(work, ours, "MB" if index else "ms", Goal("at most", bound), (SDK, sdk))


def beside_others(options: Options, library: Library) -> Iterator[Row]:
    """A call under a profile with rules but no hooks, and a call beside a tool that waits."""
    profile = library.home / "profiles" / "narrow" / "profile.yaml"
    profile.parent.mkdir(parents=True)
    profile.write_text("allow: ['count_*', doze]\ndeny: ['*_unsafe']\n")
    library.install(DOZE)
    with ExitStack() as stack:
        flags: list[list[str]] = [[], ["--profile", "narrow"], []]
        plain, narrow, busy = (stack.enter_context(library.serve(*own)) for own in flags)
        for _ in range(SLOW_CALLS):
            busy.send("tools/call", {"name": "doze", "arguments": {"long": True}})
        sides = [(word_count.over_mcp(one, "count_words"), 10) for one in (plain, narrow, busy)]
        alone, ruled, beside = medians(sides, word_count.answer, options.rounds(150))
    work = "A trivial call under a profile, with no hooks"
    yield Row(work, ruled, "ms", Goal("under", 1.05), ("No profile", alone))
    yield Row(
        f"A trivial call while {SLOW_CALLS} slow ones run", beside, "ms", None, ("Alone", alone)
    )


def idle(options: Options, library: Library) -> Iterator[Row]:
    with library.serve() as client:
        timed(word_count.over_mcp(client, "count_words"), 0, word_count.answer(0))
        # Until the threads that the start needed have ended.
        time.sleep(options.rounds(15))
        before, seconds = processor_seconds(client.server.pid), options.rounds(10)
        time.sleep(seconds)
        used = processor_seconds(client.server.pid) - before
    yield Row("Share of one core that an idle `serve` uses", used / seconds * 100, "%")


def measure(options: Options) -> Iterator[Row]:
    library = Library(options)
    library.install(word_count.spec("count_words", "python"))
    yield from trivial_call(options, library)
    yield from start(options)
    yield from beside_others(options, library)
    if sys.platform == "linux":
        yield from idle(options, library)
