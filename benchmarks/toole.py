"""ToolE, by the authors of MetaTool: tools, and requests that each name their right tool."""

import json
import os
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import fill_home

MISSING = (
    "set TOOLCRIB_BENCH_DATA to a folder that holds toole/tools.json, toole/dev.jsonl and "
    "bfcl/functions.jsonl"
)
TUNING_PER_TOOL = 3
SIZES = (5, 10, 20, 50, 100, 300, 1000)

# Descriptions by name.
Tools = dict[str, str]
# Requests that a tool is indexed by, by its name.
Uses = dict[str, list[str]]


@dataclass(frozen=True)
class Request:
    text: str
    tool: str


@dataclass(frozen=True)
class ToolE:
    tools: Tools
    tuning: list[Request]
    held_out: list[Request]
    # Tools to fill a library with: the Berkeley Function Calling Leaderboard's, then made-up ones.
    padding: Tools

    def halves(self, seed: int) -> tuple[Tools, Tools]:
        """Two libraries. Each request has its tool in one, and is a gap in the other."""
        tools = list(self.tools.items())
        random.Random(seed).shuffle(tools)
        return dict(tools[::2]), dict(tools[1::2])

    def libraries(self, size: int, seed: int) -> Iterator[tuple[Tools, set[str]]]:
        """Libraries that share out the tools, each with the names of the tools to ask it for.

        It has half of those. One of over 100 tools is half of ToolE and padding.
        """
        names = list(self.tools)
        random.Random(f"{seed} {size}").shuffle(names)
        count = min(size, len(names) // 2)
        padding = dict(list(self.padding.items())[: size - count])
        groups = [names[at : at + count] for at in range(0, len(names) - count + 1, count)]
        for own, absent in zip(groups, groups[1:] + groups[:1], strict=True):
            yield {name: self.tools[name] for name in own} | padding, {*own, *absent}


def folds(
    asked: Sequence[Request], known: Sequence[Request]
) -> Iterator[tuple[list[Request], Uses]]:
    """One request for each tool at a time, with the other `known` ones as the tools' uses."""
    by_tool: dict[str, list[Request]] = {}
    for request in asked:
        by_tool.setdefault(request.tool, []).append(request)
    for requests in zip(*by_tool.values(), strict=True):
        left_out = {request.text for request in requests}
        uses: Uses = {}
        for request in known:
            if request.text not in left_out:
                uses.setdefault(request.tool, []).append(request.text)
        yield list(requests), uses


def tool_name(name: str) -> str:
    """`PDF&URLTool` as `pdf_urltool`, and `WebRewind` as `web_rewind`."""
    return "_".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def load_padding(data: Path, taken: Tools) -> Tools:
    rows = map(json.loads, (data / "bfcl" / "functions.jsonl").read_bytes().splitlines())
    functions = {tool_name(row["name"]): row["description"] for row in rows}
    usable = {
        name: description
        for name, description in functions.items()
        if name not in taken and name[:1].isalpha() and len(name) <= 48
    }
    return usable | dict(fill_home.made_up(max(SIZES)))


def load() -> ToolE | None:
    """None if no data was named. Each tool's first requests are for tuning, and the rest not."""
    if not (data := os.environ.get("TOOLCRIB_BENCH_DATA")):
        return None
    folder = Path(data) / "toole"
    listed = json.loads((folder / "tools.json").read_text("utf-8"))
    tools = {tool_name(tool["name"]): tool["description"] for tool in listed}
    toole = ToolE(tools, [], [], load_padding(Path(data), tools))
    seen = Counter[str]()
    for row in map(json.loads, (folder / "dev.jsonl").read_bytes().splitlines()):
        request = Request(row["query"], tool_name(row["tool"]))
        seen[request.tool] += 1
        (toole.tuning if seen[request.tool] <= TUNING_PER_TOOL else toole.held_out).append(request)
    return toole
