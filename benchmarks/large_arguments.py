"""The memory that one call with 18 MB of JSON rows takes, and how much of it stays held."""

import json
import statistics
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from client import Client
from footprint import held_megabytes, peak_megabytes
from library import Library
from options import Options
from real_tools import CITIES, spec
from sdk import SDK, sdk_command
from table import Goal, Row
from timing import timed

MEGABYTES = 18
SETTLE_SECONDS = 3
AMOUNT = 25
CODE = """\
def add_amounts(rows: list[dict]) -> int:
    return sum(row["amount"] for row in rows)
"""
Rows = list[dict[str, object]]


def make_rows() -> Rows:
    def row(number: int) -> dict[str, object]:
        city = CITIES[number % len(CITIES)]
        return {"id": 100_000 + number, "item": f"item-{number:06}", "city": city, "amount": AMOUNT}

    return [row(number) for number in range(MEGABYTES * 10**6 // len(f"{json.dumps(row(0))}, "))]


class Figures(NamedTuple):
    before: float
    peak: float
    held: float
    milliseconds: float


def one_call(command: Sequence[str], rows: Rows) -> Figures:
    with Client(command) as client:

        def add_first(count: int) -> object:
            return client.call("add_amounts", {"rows": rows[:count]})["result"]

        pid = client.server.pid
        timed(add_first, 2, 2 * AMOUNT)
        before = held_megabytes(pid)
        elapsed = timed(add_first, len(rows), len(rows) * AMOUNT)
        time.sleep(SETTLE_SECONDS)
        return Figures(before, peak_megabytes(pid), held_megabytes(pid), elapsed)


def median_of(rounds: Sequence[Figures]) -> Figures:
    return Figures(*map(statistics.median, zip(*rounds, strict=True)))


def measure(options: Options) -> Iterator[Row]:
    tool = spec("add_amounts", CODE, {"rows": "array"})
    library = Library(options)
    library.install(tool)
    rows = make_rows()
    commands = (library.command("serve"), sdk_command(options, [tool]))
    rounds = [[one_call(own, rows) for own in commands] for _ in range(1 if options.quick else 3)]
    ours, sdk = map(median_of, zip(*rounds, strict=True))
    work = f"Peak memory of a call with {MEGABYTES} MB of JSON rows"
    yield Row(work, ours.peak, "MB", Goal("at most", 2), (SDK, sdk.peak))
    yield Row("The time of that call", ours.milliseconds, "ms", None, (SDK, sdk.milliseconds))
    work = f"Memory held {SETTLE_SECONDS} s after that call"
    yield Row(work, ours.held, "MB", Goal("at most", 2), (SDK, sdk.held))
    yield Row("The same", ours.held, "MB", None, ("Before the call", ours.before))
