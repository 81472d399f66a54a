"""From the proposal of a tool that imports `requests` to its verdict, with the wheels cached."""

import statistics
from collections.abc import Iterator

from library import Library, Spec
from loop import verdict
from options import Options
from real_tools import request_spec
from recording_cost import ticket_server
from table import Goal, Row


def without_packages(name: str, host: str) -> Spec:
    spec = request_spec(name, host)
    code = spec["code"].replace("import requests", "import toolcrib")
    return spec | {"code": code.replace("requests.", "toolcrib.http."), "dependencies": []}


def measure(options: Options) -> Iterator[Row]:
    rounds = []
    with ticket_server() as host:
        Library(options).propose(request_spec("fill_the_cache", host))
        for number in range(options.rounds(7)):
            # A new library and server each time, so that only the cache is warm.
            with Library(options).serve() as client:
                plain, _ = verdict(client, without_packages(f"fetch_plainly_{number}", host))
            with Library(options).serve() as client:
                importing, _ = verdict(client, request_spec(f"fetch_ticket_{number}", host))
            rounds.append((importing, plain))
    importing, plain = map(statistics.median, zip(*rounds, strict=True))
    work = "Proposal to verdict, with `requests` and five examples"
    yield Row(work, importing, "ms", Goal("under", 1000))
    yield Row("The same", importing, "ms", None, ("The tool without packages", plain))
