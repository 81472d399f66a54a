"""How often search finds the right tool, how well gaps are told, and how fast a search is."""

import dataclasses
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

import fill_home
import toole
import verdicts
from library import Library
from options import Options
from scoring import Case, balanced_accuracy, best_threshold, calibration_error, recall
from search_baselines import BM25, COSINE, FUSION, SUM, baselines
from search_scores import MODEL, RERANKER, best, hits, library_of, set_uses, take_apart, use_models
from table import Goal, Row
from timing import WrongAnswer, expect, milliseconds_since
from toole import Request, ToolE

TOOLS = 10_000


def measured_recall(library: Library, requests: Sequence[Request], by: str = "meaning") -> float:
    with library.serve("--fixed-only") as client:
        answers = [hits(client, request.text, 5, by) for request in requests]
    return recall(([hit["name"] for hit in answer] for answer in answers), requests)


def teach(library: Library, requests: Sequence[Request]) -> None:
    """As an agent would: it searches, and calls the right tool if that is among the hits."""
    with library.serve("--fixed-only") as client:
        for request in requests:
            if request.tool in [hit["name"] for hit in hits(client, request.text, 10)]:
                call = {"name": request.tool, "arguments": {"text": "one two"}}
                expect(client.call("call_tool", call)["result"], 2, request.tool)
    library.run("index")


def finding(options: Options, data: ToolE) -> Iterator[Row]:
    library, requests = library_of(options, data.tools), data.held_out
    others = {
        name: (name, recall((best(own, 5) for own in scores), requests))
        for name, scores in baselines(data.tools, take_apart(library, requests)).items()
    }
    figure = measured_recall(library, requests)
    yield Row("Search: recall@5 on ToolE, from descriptions", figure, "%", Goal("at least", 85))
    for name in (COSINE, FUSION, SUM):
        yield Row("The same", figure, "%", baseline=others[name])
    use_models(library, "none")
    by_keyword = measured_recall(library, requests, "keyword")
    yield Row("Recall@5 with no model", by_keyword, "%", baseline=others[BM25])
    use_models(library, MODEL, RERANKER)
    yield Row("Recall@5 with reranking", measured_recall(library, requests), "%")
    use_models(library, MODEL)
    teach(library, data.tuning)
    work = "Recall@5 after learning from up to three requests a tool"
    yield Row(work, measured_recall(library, requests), "%")
    for model, by, how in ((MODEL, "meaning", ""), ("none", "keyword", ", and no model")):
        figures = []
        for asked, uses in toole.folds(requests, data.tuning + requests):
            set_uses(library, uses)
            use_models(library, model)
            figures.append(measured_recall(library, asked, by))
        goal = Goal("at least", 88) if model == MODEL else None
        yield Row(f"Recall@5 with four uses a tool{how}", statistics.mean(figures), "%", goal)


def chances_of_a_match(library: Library, requests: Sequence[Request], model: str) -> list[float]:
    use_models(library, model)
    with library.serve("--fixed-only") as client:
        reports = [client.call("detect_gap", {"request": request.text}) for request in requests]
    expect({own["note"] is None for own in reports}, {model != "none"}, "a model was used")
    return [1 - own["confidence"] if own["gap_detected"] else own["confidence"] for own in reports]


def gaps(options: Options, data: ToolE) -> Iterator[Row]:
    ours: dict[str, list[Case]] = defaultdict(list)
    tuning: dict[str, list[Case]] = defaultdict(list)
    held_out: dict[str, list[Case]] = defaultdict(list)
    for tools in data.halves(seed=0):
        library = library_of(options, tools)
        for requests, cases in ((data.tuning, tuning), (data.held_out, held_out)):
            has = [request.tool in tools for request in requests]
            for name, scores in baselines(tools, take_apart(library, requests)).items():
                cases[name] += zip(
                    (max(own.values(), default=0) for own in scores), has, strict=True
                )
        has = [request.tool in tools for request in data.held_out]
        for model in (MODEL, "none"):
            ours[model] += zip(chances_of_a_match(library, data.held_out, model), has, strict=True)

    def other(name: str) -> tuple[str, float]:
        return name, balanced_accuracy(held_out[name], best_threshold(tuning[name]))

    figure, by_keyword = (balanced_accuracy(ours[model], 0.5) for model in (MODEL, "none"))
    work = "Gaps: balanced accuracy, with half of ToolE's tools removed"
    yield Row(work, figure, "%", Goal("at least", 75))
    for name in (COSINE, FUSION, SUM):
        yield Row("The same", figure, "%", baseline=other(name))
    yield Row("Balanced accuracy with no model", by_keyword, "%", baseline=other(BM25))
    yield Row("Calibration error of `confidence`", calibration_error(ours[MODEL]), "%")
    yield Row("Calibration error with no model", calibration_error(ours["none"]), "%")


def p95(library: Library, queries: Sequence[str]) -> float:
    times = []
    with library.serve("--fixed-only") as client:
        if not hits(client, "sort the dates, while the model and the index load", 10):
            raise WrongAnswer("a search of the large library found nothing")
        for query in queries:
            started = time.perf_counter()
            hits(client, query, 10)
            times.append(milliseconds_since(started))
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def speed(options: Options, data: ToolE | None) -> Iterator[Row]:
    count, tools = options.rounds(TOOLS), data.tools if data else {}
    library = library_of(options, tools | dict(fill_home.made_up(count - len(tools))))
    short = [
        f"{verb} the {noun} in this report" for verb in fill_home.VERBS for noun in fill_home.NOUNS
    ]
    kinds = {"six-word requests": short[: options.rounds(len(short))]}
    if data:
        kinds["ToolE's requests"] = [request.text for request in data.held_out[::2]]
    for reranker, how, bound in (("", "", 25), (RERANKER, ", reranked", 150)):
        use_models(library, MODEL, reranker)
        for kind, queries in kinds.items():
            work = f"Search of {count:,} tools over MCP, p95: {kind}{how}"
            yield Row(work, p95(library, queries), "ms", Goal("under", bound))


def measure(options: Options) -> Iterator[Row]:
    data = toole.load()
    if data is None:
        print(f"search: recall and gaps are skipped; {toole.MISSING}", file=sys.stderr)
    else:
        if options.quick:
            data = dataclasses.replace(data, tuning=data.tuning[::20], held_out=data.held_out[::20])
        yield from finding(options, data)
        yield from gaps(options, data)
        if not options.quick:
            yield from verdicts.on_toole(options, data)
    yield from verdicts.on_starter_pack(options)
    yield from speed(options, data)
