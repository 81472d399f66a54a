"""Whether noting a request that no tool meets costs more as such requests pile up."""

import random
import string
import sys
from collections.abc import Iterator

from library import Library
from options import Options
from table import Goal, Row
from timing import expect, processor_seconds

GAPS = 2000


def nonsense(chance: random.Random) -> str:
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(8))


def measure(options: Options) -> Iterator[Row]:
    if sys.platform != "linux":
        return
    many = GAPS // 10 if options.quick else GAPS
    library, chance = Library(options), random.Random(options.seed)
    # A model's cost is the same for each request, and would hide the growth.
    library.run("config", "set", "search_model", "none")
    spent = []
    with library.serve() as client:
        client.call("search_tools", {"query": "anything, so that the start is over"})
        before = processor_seconds(client.server.pid)
        for count in (many // 10, many - many // 10):
            for _ in range(count):
                report = client.call("detect_gap", {"request": nonsense(chance)})
                expect(report["gap_detected"], True, "a gap")
            spent.append((processor_seconds(client.server.pid) - before) * 1000)
    # The library keeps only so many, but a request that had joined another would rank first.
    expect({gap["count"] for gap in library.run("gaps")}, {1}, "requests in each gap")
    work = f"Processor time for {many:,} distinct gaps"
    yield Row(work, spent[1], "ms", Goal("at most", 12), (f"The first {many // 10}", spent[0]))
