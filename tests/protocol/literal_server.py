"""An MCP server that says exactly what its script says, however odd that is.

The script is a JSON file, which is read again for each request. It has `pages` of tools by their
cursors, and `replies` by the names of tools. A reply is a whole message, with one character for
each byte and ID in place of the id. A tool with no reply answers with what it was sent.
"""

import json
import os
import sys
from pathlib import Path

FIRST_PAGE = "first"
ABOUT = {"name": "literal", "version": "1"}


def reply(path, request):
    """The bytes that answer a request, or None for a notification."""
    if "id" not in request or "method" not in request:
        return None
    script, params = json.loads(path.read_text()), request.get("params") or {}
    result = {}
    if request["method"] == "initialize":
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
        result["serverInfo"] = ABOUT
    if request["method"] == "tools/list":
        cursor = params.get("cursor")
        result = script["pages"][FIRST_PAGE if cursor is None else cursor]
    if request["method"] == "tools/call":
        if literal := script["replies"].get(params["name"]):
            return literal.replace("ID", json.dumps(request["id"])).encode("latin-1")
        facts = {"tool": params["name"], "arguments": params["arguments"]}
        if params["name"] == "environment":
            facts = dict(os.environ)
        result = {"content": [], "structuredContent": facts}
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode()


if __name__ == "__main__":
    for line in sys.stdin:
        if answer := reply(Path(sys.argv[1]), json.loads(line)):
            sys.stdout.buffer.write(answer + b"\n")
            sys.stdout.buffer.flush()
