"""Measures of rankings and verdicts, each in percent."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence

from toole import Request

# A score or a chance, and whether the library has the request's tool.
Case = tuple[float, bool]


def recall(rankings: Iterable[Sequence[str]], requests: Iterable[Request]) -> float:
    """How often the right tool is among the first five."""
    pairs = zip(rankings, requests, strict=True)
    return 100 * statistics.mean(request.tool in ranking[:5] for ranking, request in pairs)


def balanced_accuracy(cases: Sequence[Case], threshold: float) -> float:
    """The mean of the shares of gaps and of matches that are told rightly."""
    return 100 * statistics.mean(
        statistics.mean((score > threshold) == has for score, has in cases if has == side)
        for side in (False, True)
    )


def best_threshold(cases: Sequence[Case]) -> float:
    scores = [score for score, _ in cases]
    return max(statistics.quantiles(scores, n=100), key=lambda at: balanced_accuracy(cases, at))


def calibration_error(cases: Sequence[Case]) -> float:
    """How far the chances are from what happened, in ten bins that count by their size."""
    bins: dict[int, float] = defaultdict(float)
    for chance, has in cases:
        bins[min(int(10 * chance), 9)] += chance - has
    return 100 * sum(map(abs, bins.values())) / len(cases)


def sure_verdicts(cases: Sequence[Case], confidence: float) -> tuple[float, float]:
    """The share of verdicts that have this confidence, and the share of those that are right."""
    right = [(p > 0.5) == has for p, has in cases if max(p, 1 - p) >= confidence]
    return 100 * len(right) / len(cases), 100 * sum(right) / max(len(right), 1)
