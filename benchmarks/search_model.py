"""The ranking of crates/search over arrays, so that other weights can be tried without a build."""

import contextlib
import functools
import hashlib
import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from options import Options
from search_scores import IGNORED, MODEL, library_of, set_uses, use_models
from toole import Tools, Uses

Array = NDArray[np.float64]
Vectors = dict[str, Array]


@dataclass(frozen=True)
class Weights:
    keyword: float
    description: float
    uses_offset: float
    nearest_margin: float


def card_text(name: str, description: str) -> str:
    return f"{name.replace('_', ' ')}: {description}"


def embed(options: Options, texts: Iterable[str]) -> Vectors:
    """The product's own vectors: it indexes the texts as the learned requests of one tool."""
    library, wanted = library_of(options, {"holder": "Holds the texts."}), sorted(set(texts))
    set_uses(library, {"holder": wanted})
    use_models(library, MODEL)
    with contextlib.closing(sqlite3.connect(library.home / "library.db")) as db:
        stored = dict(db.execute("SELECT text, vector FROM embeddings"))
    # The index trims each text before it embeds it.
    keys = {text: hashlib.sha256(text.strip().encode()).hexdigest() for text in wanted}
    return {text: np.frombuffer(stored[key], "<f4").astype(float) for text, key in keys.items()}


@functools.cache
def terms(text: str) -> list[str]:
    """SQLite's stemmer is an earlier version of the product's, and differs in a few words."""
    words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in IGNORED]
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = porter)")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(texts, instance)")
        db.execute("INSERT INTO texts VALUES (?)", [" ".join(words)])
        return [term for (term,) in db.execute("SELECT term FROM stems")]


def keyword_scores(documents: Sequence[list[str]], queries: Sequence[str]) -> Array:
    """BM25, scaled so that a word which only one document has is worth about 1."""

    def rarity(holders: int) -> float:
        return math.log(1 + (len(documents) - holders + 0.5) / (holders + 0.5))

    postings: dict[str, dict[int, int]] = defaultdict(dict)
    for at, document in enumerate(documents):
        for term, count in Counter(document).items():
            postings[term][at] = count
    lengths = np.array([len(document) for document in documents])
    damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())
    scores = np.zeros((len(queries), len(documents)))
    for row, query in zip(scores, queries, strict=True):
        for term in sorted(set(terms(query)) & postings.keys()):
            holders, counts = list(postings[term]), np.array(list(postings[term].values()))
            weight = rarity(len(holders)) / rarity(1)
            row[holders] += weight * counts * 2.2 / (counts + damping[holders])
    return scores


class Comparison:
    """Requests against a library. Each array has a row for a request and a column for a tool."""

    def __init__(self, vectors: Vectors, tools: Tools, uses: Uses, queries: Sequence[str]) -> None:
        texts = [[card_text(name, text), *uses.get(name, [])] for name, text in tools.items()]
        stacks = [np.array([vectors[text] for text in own]) for own in texts]
        self._queries = np.array([vectors[query] for query in queries])
        self._descriptions = np.array([stack[0] for stack in stacks])
        self._summed_uses = np.array([stack[1:].sum(axis=0) for stack in stacks])
        self._nearest = np.array([(self._queries @ stack.T).max(axis=1) for stack in stacks]).T
        self.use_counts = np.array([len(own) - 1 for own in texts])
        documents = [[term for text in own for term in terms(text)] for own in texts]
        self.by_keyword = keyword_scores(documents, queries)

    def by_meaning(self, weights: Weights) -> Array:
        centroids = weights.description * self._descriptions + self._summed_uses
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
        share = self.use_counts / (self.use_counts + weights.description)
        overall = self._queries @ centroids.T - weights.uses_offset * share
        meaning = np.maximum(overall, self._nearest - weights.nearest_margin)
        scores: Array = meaning + weights.keyword * self.by_keyword
        return scores
