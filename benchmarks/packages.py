"""Calls of tools that import packages, beside the same code kept warm by the official SDK."""

import json
import sys
from collections.abc import Iterator

import real_tools
from client import Client
from library import Library
from options import Options
from real_tools import RealTool
from recording_cost import ticket_server
from sdk import SDK, sdk_command
from table import Goal, Row
from timing import Side, medians
from word_count import output_of

# Enough that whatever a server made ready during the other side's turns is soon used up.
TURNS = 30


def back_to_back(options: Options, tool: RealTool, bound: float) -> Iterator[Row]:
    library = Library(options)
    library.install(tool.spec)
    with library.serve() as toolcrib, Client(sdk_command(options, [tool.spec])) as sdk:
        sides = [(tool.on_toolcrib(toolcrib), TURNS), (tool.on_sdk(sdk), TURNS)]
        ours, official = medians(sides, tool.answer, 1 if options.quick else 10)
    yield Row(tool.work, ours, "ms", Goal("at most", bound), (f"{SDK}, warm", official))


def from_a_shell(options: Options, tool: RealTool) -> Iterator[Row]:
    library = Library(options)
    library.install(tool.spec)
    name = tool.spec["name"]
    script = f"{tool.spec['code']}\nimport json\nprint(json.dumps({name}(**json.loads(input()))))"

    def command(turn: int) -> object:
        arguments = json.dumps(tool.arguments(turn))
        return library.run("call", name, "--args", "-", stdin=arguments)["result"]

    def process(turn: int) -> object:
        return output_of([sys.executable, "-c", script], json.dumps(tool.arguments(turn)))

    sides: list[tuple[Side, int]] = [(command, 2), (process, 2)]
    ours, theirs = medians(sides, tool.answer, options.rounds(10))
    yield Row(f"{tool.work}, by `toolcrib call`", ours, "ms", None, ("A Python process", theirs))


def template(options: Options) -> Iterator[Row]:
    yield from back_to_back(options, real_tools.template(), 3)
    yield from from_a_shell(options, real_tools.template())


def request(options: Options) -> Iterator[Row]:
    with ticket_server() as host:
        yield from back_to_back(options, real_tools.request(host), 3)


def links(options: Options) -> Iterator[Row]:
    return back_to_back(options, real_tools.links(), 3)


def groups(options: Options) -> Iterator[Row]:
    return back_to_back(options, real_tools.groups(), 5)
