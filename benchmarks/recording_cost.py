"""What recording adds to a call that makes one request, to a server on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from client import Client
from library import Library, Spec
from options import Options
from table import Goal, Row
from timing import Side, expect, medians

CODE = """\
import toolcrib


def NAME(number):
    return toolcrib.http.get(f"ADDRESS/tickets/{number}").json()["number"]
"""
TICKET_TEXT = "The export drops its last row. " * 64


class Tickets(BaseHTTPRequestHandler):
    """Answers with 2 KB of JSON at once, so that no wait hides the cost of recording it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Buffered, so that the headers and the body leave together.
    wbufsize = -1

    def do_GET(self) -> None:
        number = int(self.path.rpartition("/")[2])
        body = json.dumps({"number": number, "text": TICKET_TEXT}).encode()
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def ticket_server() -> Iterator[str]:
    """Gives its host and port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Tickets) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def spec(name: str, host: str) -> Spec:
    fixture = {"url": f"http://{host}/tickets/1", "body": {"number": 1}}
    return {
        "name": name,
        "description": "Fetch a ticket from the tracker, and give its number.",
        "parameters": {"number": {"type": "integer", "required": True, "description": "Which."}},
        "permissions": {"net": [host]},
        "code": CODE.replace("NAME", name).replace("ADDRESS", f"http://{host}"),
        "examples": [{"args": {"number": 1}, "http": [fixture], "result": 1}],
    }


def over_mcp(client: Client, name: str) -> Side:
    return lambda turn: client.call(name, {"number": turn})["result"]


def measure(options: Options) -> Iterator[Row]:
    """Two copies of one tool take turns in one server. Only one of them is recorded."""
    library = Library(options)
    is_recorded = {"fetch_recorded": True, "fetch_unrecorded": False}
    with ticket_server() as host:
        for name in is_recorded:
            library.install(spec(name, host))
        library.run("recording", "fetch_unrecorded", "off")
        with library.serve() as client:
            sides = [(over_mcp(client, name), 25) for name in is_recorded]
            on, off = medians(sides, lambda turn: turn, options.rounds(60))
            for side, _ in sides:
                side(0)
    newest = [library.run("runs", str(run["id"])) for run in library.run("runs")[: len(sides)]]
    kept = {run["function"]: run["has_recording"] for run in newest}
    expect(kept, is_recorded, "which calls have a recording")
    work = "A recorded call that makes one request, on loopback"
    yield Row(work, on, "ms", Goal("under", 1.1), ("Recording off", off))
