"""How often `detect_gap` is sure, and how often it is then right, in libraries of each size."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import toole
from library import Library
from options import Options
from search_scores import MODEL, library_of, set_uses
from table import Goal, Row
from timing import expect
from toole import Request, ToolE

SIZES = (5, 20, 100, 1000)
MOST_LIBRARIES = 20

# A verdict, and whether the library has the request's tool.
Outcome = tuple[str, bool]


def verdicts(library: Library, requests: Sequence[Request], model: str) -> list[str]:
    library.run("index")
    with library.serve("--fixed-only") as client:
        reports = [client.call("detect_gap", {"request": request.text}) for request in requests]
    expect({own["note"] is None for own in reports}, {model != "none"}, "a model was used")
    return [report["verdict"] for report in reports]


def rows(work: str, outcomes: Sequence[Outcome]) -> Iterator[Row]:
    right = [(verdict == "exists") == has for verdict, has in outcomes if verdict != "unsure"]
    yield Row(f"Sure verdicts: {work}", 100 * len(right) / len(outcomes), "%", Goal("at least", 60))
    if right:
        yield Row("Right among those", 100 * sum(right) / len(right), "%", Goal("at least", 95))


def at_size(options: Options, data: ToolE, size: int, model: str) -> Iterator[Row]:
    trials = [(data.held_out, {}), *toole.folds(data.held_out, data.tuning + data.held_out)]
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for tools, names in itertools.islice(data.libraries(size, seed=0), MOST_LIBRARIES):
        library = library_of(options, tools)
        library.run("config", "set", "search_model", model)
        for requests, uses in trials:
            set_uses(library, {name: own for name, own in uses.items() if name in tools})
            asked = [request for request in requests if request.tool in names]
            has = [request.tool in tools for request in asked]
            kind = "with four uses" if uses else "from descriptions"
            outcomes[kind] += zip(verdicts(library, asked, model), has, strict=True)
    how = ", by keyword" if model == "none" else ""
    for kind, own in outcomes.items():
        yield from rows(f"{size:,} tools, {kind}{how}", own)


def on_toole(options: Options, data: ToolE) -> Iterator[Row]:
    for size in SIZES:
        yield from at_size(options, data, size, MODEL)
    yield from at_size(options, data, 100, "none")


def on_starter_pack(options: Options) -> Iterator[Row]:
    lines = Path(__file__).with_name("pack_requests.tsv").read_text("utf-8").splitlines()
    requests = [Request(text, tool) for tool, text in (line.split("\t") for line in lines)]
    library = Library(options)
    library.run("pack", "install", "starter")
    for proposal in library.run("proposals"):
        library.run("approve", str(proposal["id"]))
    has = [request.tool != "none" for request in requests]
    found = verdicts(library, requests, MODEL)
    yield from rows("the starter pack", list(zip(found, has, strict=True)))
