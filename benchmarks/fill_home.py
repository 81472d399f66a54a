"""Fills a new library with many tools and proposals, for benchmarks.

One tool and one proposal go through the real checks. The rest are copies of their records under
other names.
"""

import argparse
import hashlib
import json
import os
import random
import re
import sqlite3
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

VERBS = [
    "count",
    "parse",
    "merge",
    "sort",
    "format",
    "check",
    "convert",
    "extract",
    "rank",
    "split",
]
NOUNS = [
    "invoices",
    "logs",
    "dates",
    "tables",
    "links",
    "prices",
    "names",
    "tags",
    "paths",
    "notes",
]
SEED = {
    "description": "SEED_DESCRIPTION, which each copy replaces.",
    "parameters": {"text": {"type": "string", "required": True, "description": "The text."}},
    "returns": {"type": "integer"},
    "examples": [{"args": {"text": "one two"}, "result": 2}],
}


def digest_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(
        b"".join(len(part).to_bytes(8, "big") + part for part in parts)
    ).hexdigest()


def insert(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> int:
    sql = f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return db.execute(sql, list(row.values())).lastrowid or 0


def copy(
    db: sqlite3.Connection, seed: str, name: str, description: str, *edits: tuple[str, str]
) -> None:
    """Each edit is a text in the seed's Python files, and what replaces it."""
    # Records hold the description in JSON. Files hold it as plain YAML, which takes few marks.
    in_json, in_yaml = (
        json.dumps(description)[1:-1],
        " ".join(re.findall(r"\w[\w,.]*", description)),
    )

    def renamed(text: str, description: str = in_json) -> str:
        text = text.replace(seed, name).replace(seed.replace("_", "-"), name.replace("_", "-"))
        return text.replace(str(SEED["description"]), description)

    def rows(sql: str, *values: object) -> list[dict[str, Any]]:
        found = map(dict, db.execute(sql, values))
        return [
            {k: renamed(v) if isinstance(v, str) else v for k, v in row.items()} for row in found
        ]

    skill = seed.replace("_", "-")
    [proposal] = rows("SELECT * FROM proposals WHERE skill = ?", skill)
    [revision] = rows("SELECT * FROM revisions WHERE proposal = ?", proposal.pop("id"))
    sql = """SELECT path, bytes FROM bundle_files JOIN blobs ON digest = blob
        WHERE bundle = ? ORDER BY path"""
    files = {
        row["path"]: renamed(row["bytes"].decode(), in_yaml).encode()
        for row in rows(sql, revision["digest"])
    }
    for old, new in edits:
        for path in filter(lambda path: path.endswith(".py"), files):
            files[path] = files[path].replace(old.encode(), new.encode())
    digest = digest_of(part for path, data in files.items() for part in (path.encode(), data))
    for path, data in files.items():
        blob = hashlib.sha256(data).hexdigest()
        insert(db, "blobs", {"digest": blob, "bytes": data})
        insert(db, "bundle_files", {"bundle": digest, "path": path, "blob": blob})
    own = {"proposal": insert(db, "proposals", proposal), "digest": digest}
    insert(db, "revisions", revision | own | {"unfinished": 0})
    for version in rows("SELECT * FROM versions WHERE skill = ?", skill):
        insert(db, "versions", version | own)
    for tool in rows("SELECT * FROM tools WHERE skill = ?", skill):
        insert(db, "tools", tool)


def seed_spec(name: str) -> dict[str, Any]:
    return {**SEED, "name": name, "code": f"def {name}(text):\n    return len(text.split())\n"}


def made_up(count: int) -> Iterator[tuple[str, str]]:
    """Names with descriptions, the same ones each time."""
    chance = random.Random(1)
    for number in range(count):
        verb, noun, other = chance.choice(VERBS), chance.choice(NOUNS), chance.choice(NOUNS)
        description = f"{verb.title()} the {noun} in a text, grouped by their {other}."
        yield f"{verb}_{noun}_{number}", description


def fill(binary: str, home: Path, tools: int, proposals: int) -> None:
    def toolcrib(*words: str, stdin: str = "") -> Any:
        command = [binary, "--home", str(home), "--json", *words]
        return json.loads(
            subprocess.run(
                command, input=stdin, text=True, stdout=subprocess.PIPE, check=True
            ).stdout
        )

    def propose(name: str) -> str:
        return str(toolcrib("propose", "-", stdin=json.dumps(seed_spec(name)))["id"])

    toolcrib("approve", propose("seed_tool"))
    toolcrib("review", propose("seed_proposal"))
    seeds = ["seed_tool"] * (tools - 1) + ["seed_proposal"] * (proposals - 1)
    with sqlite3.connect(home / "library.db") as db:
        db.row_factory = sqlite3.Row
        for seed, (name, description) in zip(seeds, made_up(len(seeds)), strict=True):
            copy(db, seed, name, description)
    db.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--tools", type=int, default=10_000)
    parser.add_argument("--proposals", type=int, default=500)
    options = parser.parse_args()
    fill(os.environ.get("TOOLCRIB_BIN", "toolcrib"), options.home, options.tools, options.proposals)


if __name__ == "__main__":
    main()
