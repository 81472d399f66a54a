"""What a client's model reads of an answer."""

import base64
import json

# These give their model `structuredContent` in place of the text.
SHOWING_STRUCTURED = ["claude-code", "codex-mcp-client"]
IMAGE = {"type": "image", "mimeType": "image/png", "data": base64.b64encode(b"pixels").decode()}


def reply(served, name, args=None):
    return served.ask("tools/call", name=name, arguments=args or {})["result"]


def text(answer):
    return "".join(block["text"] for block in answer["content"] if block["type"] == "text")


def size(answer):
    return len(text(answer).encode())


def read(served, name, args=None):
    return json.loads(text(reply(served, name, args)))


def listed(served):
    return {tool["name"]: tool for tool in served.ask("tools/list")["result"]["tools"]}
