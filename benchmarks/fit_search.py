"""Fits the constants of crates/search/src/ranking.rs on ToolE's tuning requests, and prints them.

The binary that TOOLCRIB_BIN names makes the vectors. Each tuning request is asked with the other
two of its tool as that tool's uses.
"""

import argparse
import itertools
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import toole
from options import Options, find_binary
from scoring import Case, sure_verdicts
from search_model import Array, Comparison, Vectors, Weights, card_text, embed, terms
from toole import Request, ToolE, Uses

KEYWORD_WEIGHTS = [hundredths / 100 for hundredths in range(16)]
DESCRIPTION_WEIGHTS = (1, 2, 3, 4, 6)
USES_OFFSETS = (0, 0.05, 0.1, 0.15, 0.2)
# Not fitted: ToolE never repeats a request, which is what the margin is for.
NEAREST_MARGIN = 0.3
# Seed 0 is the benchmark's.
SEEDS = (1, 2)
RIGHT_WHEN_SURE = 95


def trials(data: ToolE) -> Iterator[tuple[list[Request], Uses, bool]]:
    """Requests where no tool has uses, where some have, and where all have, which is flagged."""
    for seed in SEEDS:
        chance = random.Random(seed)
        for requests, uses in toole.folds(data.tuning, data.tuning):
            some = {name: own[: chance.choice((0, 0, 1, 2))] for name, own in uses.items()}
            yield from ((requests, {}, False), (requests, some, False), (requests, uses, True))


def best_weights(
    data: ToolE, vectors: Vectors, candidates: Iterable[Weights], *, with_uses: bool
) -> Weights:
    """By the mean reciprocal rank, which is less jumpy than recall."""
    merit, names = dict.fromkeys(candidates, 0.0), list(data.tools)
    for requests, uses, _ in trials(data):
        if bool(uses) != with_uses:
            continue
        comparison = Comparison(vectors, data.tools, uses, [own.text for own in requests])
        right = np.array([[names.index(request.tool)] for request in requests])
        for weights in merit:
            scores = comparison.by_meaning(weights)
            ranks = (scores >= np.take_along_axis(scores, right, 1)).sum(axis=1)
            merit[weights] += float((1 / ranks).mean())
    return max(merit, key=merit.__getitem__)


def fit_weights(data: ToolE, vectors: Vectors) -> Weights:
    """The keyword weight on descriptions alone, and then the weights of uses."""
    plain = (Weights(weight, 1, 0, NEAREST_MARGIN) for weight in KEYWORD_WEIGHTS)
    keyword = best_weights(data, vectors, plain, with_uses=False).keyword
    pairs = itertools.product(DESCRIPTION_WEIGHTS, USES_OFFSETS)
    candidates = (Weights(keyword, *pair, NEAREST_MARGIN) for pair in pairs)
    return best_weights(data, vectors, candidates, with_uses=True)


def best_and_background(scores: Array) -> tuple[float, float]:
    """The background is the mean of the third to the tenth score, with 0 for any that is absent."""
    ordered = np.sort(scores.clip(min=0))[::-1]
    return float(ordered[0]), float(ordered[2:10].sum() / 8)


def terms_by_meaning(scores: Array) -> list[float]:
    best, background = best_and_background(scores)
    return [best, min(background, 0.45), 1]


def terms_by_keyword(scores: Array, request: str) -> list[float]:
    best, background = best_and_background(scores)
    count = max(len(set(terms(request))), 1)
    return [min(best, 4), min(best / count**0.5, 2), min(background, 2), 1]


def chances(rows: Array, factors: Array) -> Array:
    found: Array = 1 / (1 + np.exp(-rows @ factors))
    return found


def logistic_regression(rows: Array, has: Array) -> Array:
    """Newton's method, which with so few factors settles in a few steps."""
    factors = np.zeros(rows.shape[1])
    for _ in range(12):
        p = chances(rows, factors)
        factors += np.linalg.solve((rows.T * p * (1 - p)) @ rows, rows.T @ (has - p))
    return factors


def sure_from(cases: list[Case]) -> float:
    """The lowest confidence from which enough verdicts are right."""
    levels = (hundredths / 100 for hundredths in range(50, 100))
    return next(at for at in levels if sure_verdicts(cases, at)[1] >= RIGHT_WHEN_SURE)


def fit_likelihood(data: ToolE, vectors: Vectors, weights: Weights) -> None:
    by_meaning: list[list[float]] = []
    by_keyword: list[list[float]] = []
    has, has_uses = [], []
    for seed, (requests, uses, all_have) in enumerate(trials(data), 1):
        for size in toole.SIZES:
            for tools, names in data.libraries(size, seed):
                asked = [request for request in requests if request.tool in names]
                comparison = Comparison(vectors, tools, uses, [own.text for own in asked])
                by_meaning += map(terms_by_meaning, comparison.by_meaning(weights))
                by_keyword += map(terms_by_keyword, comparison.by_keyword, (r.text for r in asked))
                has += [request.tool in tools for request in asked]
                has_uses += [all_have] * len(asked)
    for title, names_of_terms, rows in (
        ("by meaning", ["score", "background"], by_meaning),
        ("by keyword", ["min(score, 4)", "min(score / sqrt(terms), 2)", "background"], by_keyword),
    ):
        factors = logistic_regression(np.array(rows), np.array(has, float)).round(2)
        products = (f"{a:+.2f} * {name}" for a, name in zip(factors, names_of_terms, strict=False))
        print(f"odds {title} =", *products, f"{factors[-1]:+.2f}")
        all_cases = zip(chances(np.array(rows), factors).tolist(), has, strict=True)
        cases = list(itertools.compress(all_cases, has_uses))
        threshold = sure_from(cases)
        sure, right = sure_verdicts(cases, threshold)
        print(f"  sure from a confidence of {threshold}")
        print(f"  where tools have uses, {sure:.1f}% are sure, and {right:.1f}% of those right")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    data = toole.load() or sys.exit(f"Nothing to fit on: {toole.MISSING}.")
    cards = itertools.starmap(card_text, (data.tools | data.padding).items())
    with tempfile.TemporaryDirectory(prefix="toolcrib-fit-") as scratch:
        options = Options(find_binary(), Path(scratch), quick=False, seed=0, faults_per_tool=0)
        vectors = embed(options, [*cards, *(request.text for request in data.tuning)])
    weights = fit_weights(data, vectors)
    print(weights, flush=True)
    fit_likelihood(data, vectors, weights)


if __name__ == "__main__":
    main()
