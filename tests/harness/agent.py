"""An agent: the official MCP client, on the standard streams of `toolcrib serve`."""

import asyncio
import contextlib
import sys

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import Implementation

from harness.crib import PATIENCE

# With the `initialize` handshake, and the revision that has none.
MODES = ["legacy", "2026-07-28"]

# The tools that every server lists.
FIXED = {
    "search_tools",
    "describe_tool",
    "call_tool",
    "detect_gap",
    "run_code",
    "propose_tool",
    "get_proposal",
    "get_run",
    "rate_tool",
}


class Agent:
    def __init__(self, crib, mode="legacy", name="test-agent", **options):
        self.mode = mode
        self._changes = asyncio.Queue()
        server = StdioServerParameters(
            command=str(crib.binary), args=["serve"], env=crib.env, cwd=crib.project
        )
        self.client = Client(
            stdio_client(server, sys.__stderr__),
            mode=mode,
            client_info=Implementation(name=name, version="1"),
            message_handler=self._hear,
            read_timeout_seconds=PATIENCE,
            cache=None,
            **options,
        )

    async def _hear(self, message):
        if getattr(message, "method", None) == "notifications/tools/list_changed":
            self._changes.put_nowait(message)

    async def __aenter__(self):
        await self.client.__aenter__()
        return self

    async def __aexit__(self, *_):
        # Handing the client a test's exception would wrap it in groups.
        await self.client.__aexit__(None, None, None)

    @contextlib.asynccontextmanager
    async def told_of_a_change(self):
        """Fails unless the server says that its list changed, because of what the block does."""
        if self.mode == "legacy":
            while not self._changes.empty():
                self._changes.get_nowait()
            yield
            await asyncio.wait_for(self._changes.get(), PATIENCE / 3)
        else:
            async with self.client.listen(tools_list_changed=True) as changes:
                yield
                await asyncio.wait_for(anext(changes), PATIENCE / 3)

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def use(self, tool, arguments=None, *, fails=False, **options):
        """The structured answer. `fails` is what `isError` has to be."""
        answer = await self.client.call_tool(tool, arguments or {}, **options)
        assert bool(answer.is_error) == fails, answer
        return answer.structured_content

    async def propose(self, spec):
        """The proposal, once its checks are over."""
        proposal = await self.use("propose_tool", spec)
        while proposal["state"] == "checking":
            proposal = await self.use("get_proposal", {"id": proposal["id"], "wait_s": 0.2})
        return proposal
