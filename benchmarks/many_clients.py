"""Eight clients that never pause, on eight of Toolcrib's servers and on eight of the SDK's."""

import statistics
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import word_count
from client import Client
from library import Library
from options import Options
from sdk import sdk_command
from table import Goal, Row
from timing import Side, timed

CLIENTS = 8
SECONDS = 2


def under_load(sides: Sequence[Side], seconds: float) -> tuple[float, list[float]]:
    """Calls a second of all sides together, and the milliseconds of each call."""
    started = time.perf_counter()

    def keep_calling(side: Side) -> list[float]:
        times: list[float] = []
        while time.perf_counter() - started < seconds:
            times.append(timed(side, len(times), word_count.answer(len(times))))
        return times

    with ThreadPoolExecutor(len(sides)) as pool:
        times = [elapsed for own in pool.map(keep_calling, sides) for elapsed in own]
    return len(times) / (time.perf_counter() - started), times


def rate_and_p99(rounds: Sequence[tuple[float, list[float]]]) -> tuple[float, float]:
    times = [elapsed for _, own in rounds for elapsed in own]
    return statistics.median(rate for rate, _ in rounds), statistics.quantiles(times, n=100)[-1]


def measure(options: Options) -> Iterator[Row]:
    spec = word_count.spec("count_words", "python")
    library = Library(options)
    library.install(spec)
    with ExitStack() as stack:
        groups = []
        for command in (library.command("serve"), sdk_command(options, [spec])):
            clients = [stack.enter_context(Client(command)) for _ in range(CLIENTS)]
            groups.append([word_count.over_mcp(client, "count_words") for client in clients])
        rounds = [
            [under_load(sides, SECONDS) for sides in groups] for _ in range(options.rounds(5) + 1)
        ]
    # The first round only warms the servers up.
    ours, official = map(rate_and_p99, zip(*rounds[1:], strict=True))
    baseline = f"{CLIENTS} servers on the official SDK"
    work = f"Calls from {CLIENTS} clients, each with its own `serve`"
    yield Row(work, ours[0], "calls/s", Goal("at least", 1), (baseline, official[0]))
    yield Row("The p99 of those calls", ours[1], "ms", Goal("at most", 1), (baseline, official[1]))
