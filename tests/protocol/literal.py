"""The literal server as an upstream server, on the standard streams or on HTTP."""

import json
import sys

from harness.loopback import Reply
from protocol import literal_server
from protocol.literal_server import FIRST_PAGE

TRANSPORTS = ["stdio", "json", "sse"]


def tool(name, **fields):
    plain = {"description": "Answers with what it was sent.", "inputSchema": {"type": "object"}}
    return {"name": name, **plain, **fields}


def taking(name, **properties):
    return tool(name, inputSchema={"type": "object", "properties": properties})


def text(words):
    return {"type": "text", "text": words}


def message(result):
    """A reply whose result is a value, or a text that is put in as it is."""
    written = result if isinstance(result, str) else json.dumps(result)
    return f'{{"jsonrpc": "2.0", "id": ID, "result": {written}}}'


class Literal:
    """It is added under the name `far`."""

    def __init__(self, crib, server, transport):
        self.crib, self.transport, self.script = crib, transport, crib.root / "literal.json"
        self.url = server.route("/mcp", self.answer)
        self.offer(tool("echo"))

    def answer(self, request):
        if request.method != "POST":
            return Reply(status=405)
        body = literal_server.reply(self.script, json.loads(request.body))
        if body is None:
            return Reply(status=202)
        if self.transport == "sse":
            events = b": a comment\n\nevent: message\ndata: " + body + b"\n\n"
            return Reply(events, headers={"Content-Type": "text/event-stream"})
        return Reply(body, headers={"Content-Type": "application/json"})

    def offer_pages(self, pages, replies=None):
        self.script.write_text(json.dumps({"pages": pages, "replies": replies or {}}))

    def offer(self, *tools):
        self.offer_pages({FIRST_PAGE: {"tools": tools}})

    def offer_replies(self, **replies):
        """A tool for each reply, and `echo`."""
        self.offer_pages({FIRST_PAGE: {"tools": [*map(tool, ["echo", *replies])]}}, replies)

    def add(self, *options, code=0):
        how = ["--url", self.url]
        if self.transport == "stdio":
            how = ["--", sys.executable, literal_server.__file__, self.script]
        return self.crib.run("upstream", "add", "far", *options, *how, code=code)

    def install(self, *options):
        return self.crib.run("approve", self.add(*options)["id"])

    def served(self):
        (listed,) = self.crib.run("upstream", "list")
        return {name.removeprefix("far__") for name in listed["tools"]}
