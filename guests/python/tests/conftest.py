"""A scripted host that runs jobs through the native entry point."""

import json
import subprocess
import sys
import textwrap
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

GUEST = Path(__file__).parent.parent
ENTRY = GUEST / "toolcrib_native.py"


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Host:
    def __init__(self, folder):
        self.root = folder / "tool"
        self.scratch = folder / "scratch"
        self.root.mkdir()
        self.scratch.mkdir()
        # For each op, its reply, or a function from the request to its reply.
        self.replies = {}
        self.requests = []
        self.logs = ""

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")

    def run(self, mode, **fields):
        job = {
            "mode": mode,
            "root": str(self.root),
            "entry": "implementation.py",
            "env": {"TMPDIR": str(self.scratch)},
            "cwd": str(self.scratch),
            **fields,
        }
        logs = self.root.parent / "logs"
        command = [sys.executable, "-I", ENTRY]
        pipe = subprocess.PIPE
        with (
            logs.open("wb") as stderr,
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=stderr) as process,
        ):
            outcome = self.converse(process, job)
        self.logs = logs.read_text(encoding="utf-8")
        assert outcome is not None, self.logs
        return outcome

    def converse(self, process, message):
        while True:
            process.stdin.write(json.dumps(message).encode() + b"\n")
            process.stdin.flush()
            line = process.stdout.readline().decode() or '{"outcome": null}'
            received = json.loads(line, parse_constant=refuse_constant)
            if "outcome" in received:
                return received["outcome"]
            request = received["request"]
            self.requests.append(request)
            reply = self.replies.get(request["op"], {"ok": None})
            message = reply(request) if callable(reply) else reply

    def call(self, source, **fields):
        self.write({"implementation.py": source})
        return self.run("call", function="tool", **fields)

    def body(self, statements, **fields):
        """Calls a tool whose body is `statements`, which start on line 3."""
        lines = textwrap.indent(textwrap.dedent(statements).lstrip("\n"), "    ")
        return self.call(f"import toolcrib\ndef tool():\n{lines}", **fields)

    def tests(self, source, **fields):
        self.write({"implementation.py": "def double(n):\n    return n * 2\n", "tests.py": source})
        return self.run("tests", files=["tests.py"], **fields)["ok"]


class Streams:
    """The host's side of sockets. `server` takes what a stream was sent, and gives the reply."""

    def __init__(self, host):
        self.http = True
        self.server = None
        # For each stream: its address, whether it has TLS, and all that it was sent.
        self.opened = []
        self.unanswered = {}
        self.unread = {}
        for op in ("open", "tls", "send", "receive", "poll"):
            host.replies[f"socket_{op}"] = getattr(self, op)

    def open(self, request):
        number = len(self.opened)
        self.opened.append({"address": (request["host"], request["port"]), "tls": [], "sent": b""})
        self.unanswered[number] = b""
        self.unread[number] = b"" if self.http else self.server(b"") or b""
        return {"ok": {"id": number, "http": self.http}}

    def tls(self, request):
        self.opened[request["id"]]["tls"].append(request)
        return {"ok": {"version": "TLSv1.3", "certificate": None}}

    def send(self, request):
        self.opened[request["id"]]["sent"] += b64decode(request["data"])
        self.unanswered[request["id"]] += b64decode(request["data"])
        return {"ok": None}

    def ready(self, number):
        sent = self.unanswered[number]
        if sent and not self.unread[number] and (reply := self.server(sent)):
            self.unanswered[number], self.unread[number] = b"", reply
        return self.unread[number]

    def receive(self, request):
        reply = self.ready(request["id"])
        if isinstance(reply, dict):
            return {"error": reply}
        self.unread[request["id"]] = b""
        return {"ok": b64encode(reply).decode() or None}

    def poll(self, request):
        return {"ok": list(filter(self.ready, request["ids"]))}


@pytest.fixture
def streams(host):
    return Streams(host)


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)
