"""Writes architecture decision records, numbered in the order of their making."""

import datetime
import re
from pathlib import Path
from typing import Any

from toolcrib import ToolError

FOLDER = Path("docs/decisions")
RECORD = re.compile(r"(\d{1,5})-.*\.md")
# The heading, and the first line under it unless that is the next heading.
STATUS = re.compile(r"^## Status[ \t]*(\r?\n)(?:\s*^[^#\s][^\r\n]*\r?\n?)?", re.MULTILINE)
LONGEST_SLUG = 50


def record_decision(
    title: str,
    context: str,
    decision: str,
    consequences: str = "",
    supersedes: int | None = None,
    date: str | None = None,
) -> dict[str, Any]:
    """Adds the next record, and gives its number and path."""
    records = _records()
    number = max(records, default=0) + 1
    path = FOLDER / f"{number:04}-{slug_of(title)}.md"
    status = "Accepted"
    updates = {}
    if supersedes is not None:
        if supersedes not in records:
            message = f"There is no record {supersedes}."
            raise ToolError("INVALID_INPUT", message, parameter="supersedes")
        earlier = records[supersedes]
        status += f"\n\nSupersedes [{supersedes}]({earlier.name})"
        updates[earlier] = _with_status(earlier, f"Superseded by [{number}]({path.name})")

    sections = {
        "Status": status,
        "Context": context,
        "Decision": decision,
        "Consequences": consequences,
    }
    parts = [f"# {number}. {' '.join(title.split())}", f"Date: {_day(date)}"]
    parts += [f"## {name}\n\n{text.strip()}" for name, text in sections.items() if text.strip()]
    FOLDER.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write("\n\n".join(parts) + "\n")
    for record, content in updates.items():
        record.write_bytes(content)
    return {"number": number, "path": path.as_posix()}


def slug_of(title: str) -> str:
    """The title as part of a file's name."""
    words = re.findall(r"[^\W_]+", title.lower())
    if not words:
        raise ToolError("INVALID_INPUT", "The title needs a word.", parameter="title")
    return "-".join(words)[:LONGEST_SLUG].rstrip("-")


def _records() -> dict[int, Path]:
    matches = ((RECORD.fullmatch(path.name), path) for path in sorted(FOLDER.glob("*.md")))
    return {int(match[1]): path for match, path in matches if match}


def _with_status(record: Path, status: str) -> bytes:
    text = record.read_bytes().decode("utf-8", "surrogateescape")
    found = STATUS.search(text)
    if not found:
        message = f"{record.name} has no '## Status' heading."
        raise ToolError("INVALID_INPUT", message, parameter="supersedes")
    section = found[1].join(["## Status", "", status, ""])
    return (text[: found.start()] + section + text[found.end() :]).encode(
        "utf-8", "surrogateescape"
    )


def _day(date: str | None) -> datetime.date:
    if date is None:
        return datetime.datetime.now(datetime.UTC).date()
    try:
        return datetime.date.fromisoformat(date)
    except ValueError:
        raise ToolError("INVALID_INPUT", "Write it as 2025-03-18.", parameter="date") from None
