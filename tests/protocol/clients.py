"""Clients of `toolcrib serve --http`: the official one, and requests made by hand."""

import json
import time

import httpx2
import requests
from harness.agent import Agent
from harness.crib import PATIENCE
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

NEWEST = "2026-07-28"
WITH_SESSIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
CLIENT = {"name": "by-hand", "version": "1"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


def listen(crib, *options, address=0):
    """Starts a server, and gives its URL. It is open, unless the library has a token."""
    access = [] if crib.run("token", "list") else ["--no-token"]
    return announcement(crib, address, *access, *options)["url"]


def announcement(crib, address=0, *options):
    """Starts a server, and gives the line that it prints."""
    process = crib.start("--json", "serve", "--http", address, *options)
    return json.loads(process.stdout.readline())


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


class HttpAgent(Agent):
    def __init__(self, crib, url, mode="legacy", token=None, **options):
        super().__init__(crib, mode)
        self._web = httpx2.AsyncClient(headers=bearer(token), timeout=PATIENCE, trust_env=False)
        self.client = Client(
            streamable_http_client(url, http_client=self._web),
            mode=mode,
            client_info=Implementation(name="test-agent", version="1"),
            message_handler=self._hear,
            read_timeout_seconds=PATIENCE,
            cache=None,
            **options,
        )

    async def __aexit__(self, *_):
        await super().__aexit__()
        await self._web.aclose()


def messages(response):
    """Each message of a response as it arrives, whether that is JSON or a stream of events."""
    if "event-stream" not in response.headers["Content-Type"]:
        yield response.json()
        return
    deadline = time.monotonic() + PATIENCE / 3
    for line in response.iter_lines(chunk_size=None):
        assert time.monotonic() < deadline, "the stream is kept alive, and the message never came"
        if line.startswith(b"data:") and line[5:].strip():
            yield json.loads(line[5:])


class Caller:
    """Speaks one revision, and leaves the HTTP in view."""

    def __init__(self, url, revision=NEWEST, token=None):
        self.url, self.revision = url, revision
        self.headers = {**ACCEPT, **bearer(token)}
        if revision != NEWEST:
            hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": CLIENT}
            response = self.post("initialize", hello)
            assert next(messages(response))["result"]["protocolVersion"] == revision
            self.headers["Mcp-Session-Id"] = response.headers["Mcp-Session-Id"]
            self.send("POST", json={"jsonrpc": "2.0", "method": "notifications/initialized"})
        # The header came with that revision.
        if revision >= "2025-06-18":
            self.headers["MCP-Protocol-Version"] = revision

    def send(self, verb, headers=None, **body):
        headers = {**self.headers, **(headers or {})}
        return requests.request(
            verb, self.url, headers=headers, stream=True, timeout=PATIENCE / 3, **body
        )

    def post(self, method, params=None, headers=None):
        params, headers = dict(params or {}), dict(headers or {})
        if self.revision == NEWEST:
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": NEWEST,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": CLIENT,
                **params.get("_meta", {}),
            }
            headers["Mcp-Method"] = method
            if name := params.get("name") or params.get("uri"):
                headers["Mcp-Name"] = name
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.send("POST", headers, json=message)

    def status(self, headers=None):
        with self.post("tools/list", headers=headers) as response:
            return response.status_code

    def reply(self, method, **params):
        return list(messages(self.post(method, params)))[-1]

    def result(self, method, **params):
        reply = self.reply(method, **params)
        assert "result" in reply, reply
        return reply["result"]

    def call(self, name, **arguments):
        return self.result("tools/call", name=name, arguments=arguments)["structuredContent"]

    def tools(self):
        return {tool["name"]: tool for tool in self.result("tools/list")["tools"]}
