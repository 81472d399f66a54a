"""Search's answers, taken apart into what meaning and what keywords gave to each score."""

import contextlib
import math
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from client import Client
from library import Library
from options import Options
from timing import WrongAnswer
from toole import Request, Tools, Uses

SOURCES = Path(__file__).resolve().parent.parent / "crates" / "search" / "src"
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MOST_HITS = 100

# By the tool's name.
Scores = dict[str, float]


def constant(file: str, name: str) -> str:
    """Read from the source, so that no second copy can fall behind."""
    found = re.search(rf"const {name}: [^=]+=([^;]+);", (SOURCES / file).read_text("utf-8"))
    if found is None:
        raise WrongAnswer(f"{file} has no constant {name}")
    return found[1]


KEYWORD_WEIGHT = float(constant("ranking.rs", "KEYWORD_WEIGHT"))
IGNORED = frozenset(re.findall(r"\w+", constant("keywords.rs", "IGNORED")))


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower())) - IGNORED


def best(scores: Scores, count: int) -> list[str]:
    return sorted(scores, key=lambda name: (-scores[name], name))[:count]


@dataclass(frozen=True)
class Parts:
    """One request's scores. Tools that were not among its hits are left out."""

    request: Request
    cosine: Scores
    keyword: Scores

    def joined(self, keyword_weight: float) -> Scores:
        pairs = self.cosine.items()
        return {name: own + keyword_weight * self.keyword.get(name, 0) for name, own in pairs}


def library_of(options: Options, tools: Tools) -> Library:
    library = Library(options)
    library.stock(tools.items())
    return library


def set_uses(library: Library, uses: Uses) -> None:
    """Stores them as learned requests, which search treats as it does a proposal's `use_cases`."""
    rows = [(name.replace("_", "-"), text) for name, texts in uses.items() for text in texts]
    with contextlib.closing(sqlite3.connect(library.home / "library.db")) as db, db:
        db.execute("DELETE FROM lessons")
        db.executemany("INSERT OR IGNORE INTO lessons (skill, request) VALUES (?, ?)", rows)


def use_models(library: Library, model: str, reranker: str = "") -> None:
    library.run("config", "set", "search_model", model)
    library.run("config", "set", "rerank_model", reranker)
    library.run("index")


def hits(client: Client, query: str, limit: int, by: str = "meaning") -> list[Any]:
    answer = client.call("search_tools", {"query": query, "limit": limit})
    found: list[Any] = answer["tools"]
    if any(hit["matched_by"] != by for hit in found) or (by == "meaning" and answer["note"]):
        raise WrongAnswer(f"the search did not go by {by}: {answer['note']}")
    return found


def take_apart(library: Library, requests: Sequence[Request]) -> list[Parts]:
    """Searches with no model and with one, and undoes the squashing of the scores into 0 to 1."""

    def shown(model: str, by: str) -> list[Scores]:
        use_models(library, model)
        with library.serve("--fixed-only") as client:
            answers = (hits(client, request.text, MOST_HITS, by) for request in requests)
            # A request that is a tool's very name gives it 1, which has no inverse.
            return [{hit["name"]: min(hit["score"], 0.999) for hit in own} for own in answers]

    parts = []
    both = zip(requests, shown("none", "keyword"), shown(MODEL, "meaning"), strict=True)
    for request, by_keyword, by_meaning in both:
        keyword = {name: score / (1 - score) for name, score in by_keyword.items()}
        cosine = {
            name: math.atanh(score) - KEYWORD_WEIGHT * keyword.get(name, 0)
            for name, score in by_meaning.items()
        }
        parts.append(Parts(request, cosine, keyword))
    return parts
