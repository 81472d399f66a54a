"""The baseline: the official Python SDK, serving a function from each file that it is given."""

import functools
import runpy
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from mcp.server import MCPServer


def as_async(function: Callable[..., object]) -> Callable[..., Awaitable[object]]:
    """The SDK hands a plain function to a thread, so this is its faster form."""

    @functools.wraps(function)
    async def tool(**arguments: object) -> object:
        return function(**arguments)

    return tool


if __name__ == "__main__":
    server = MCPServer("baseline", log_level="ERROR")
    for path in map(Path, sys.argv[1:]):
        server.add_tool(as_async(runpy.run_path(str(path))[path.stem]))
    server.run()
