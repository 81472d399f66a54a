"""An HTTP server on loopback, with routes that a test scripts and a record of what it was sent."""

import contextlib
import itertools
import json
import os
import random
import socket
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def _own_ports():
    """Below those that the system hands out, and shared with no other worker of pytest."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(20_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    # Another run of the tests on this machine starts elsewhere.
    start = random.randrange(len(ports))
    return [*ports[start:], *ports[:start]]


_PORTS = _own_ports()
_TURNS = itertools.cycle(_PORTS)


def free_port():
    """It stays free while its server starts or is down, and no earlier test has granted it."""
    for port in itertools.islice(_TURNS, len(_PORTS)):
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no port on loopback is free")


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Request:
    method: str
    path: str  # With its query.
    headers: Message
    body: bytes


@dataclass
class Reply:
    body: object = ""  # Bytes, text, or a value to send as JSON.
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        route = self.server.routes.get(self.path.partition("?")[0], Reply("no such route", 404))
        reply = route(request) if callable(route) else route
        self.send(reply if isinstance(reply, Reply) else Reply(reply))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def send(self, reply):
        body, kind = reply.body, "text/plain; charset=utf-8"
        if not isinstance(body, bytes | str):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for header in {"Content-Type": kind, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", free_port()), Handler)
        self.routes = {}
        self.requests = []
        self.port = self.server_address[1]
        self.host = f"127.0.0.1:{self.port}"  # As a `net` permission names it.

    def url(self, path):
        return f"http://{self.host}{path}"

    def route(self, path, body="", status=200, headers=None):
        """Scripts a path and gives its URL. `body` may be a function of the request."""
        self.routes[path] = body if callable(body) else Reply(body, status, headers or {})
        return self.url(path)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
