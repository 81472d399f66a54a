"""`toolcrib serve`, with a client that costs next to nothing and can have many requests open."""

import itertools
import json
import threading
from concurrent.futures import Future

from harness.crib import PATIENCE


class Served:
    def __init__(self, crib, *options, name="plain"):
        self.process = crib.start("serve", *options)
        self._ids = itertools.count(1)
        self._open = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()
        client = {"name": name, "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.notify("notifications/initialized")

    def _listen(self):
        try:
            for message in map(json.loads, self.process.stdout):
                if "method" not in message:
                    self._open.pop(message["id"]).set_result(message)
        except ValueError:
            # The test is over, and has closed the stream.
            pass
        for reply in list(self._open.values()):
            reply.set_exception(AssertionError("the server ended before it answered"))

    def _write(self, **message):
        with self._writing:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def notify(self, method, **params):
        self._write(method=method, params=params)

    def send(self, method, **params):
        """The reply to come, with its request's `id`."""
        reply = Future()
        reply.id = next(self._ids)
        self._open[reply.id] = reply
        self._write(id=reply.id, method=method, params=params)
        return reply

    def ask(self, method, **params):
        return self.send(method, **params).result(PATIENCE / 3)

    def begin(self, name, args=None):
        """Starts a call, for `finish`."""
        return self.send("tools/call", name=name, arguments=args or {})

    def finish(self, reply):
        return reply.result(PATIENCE / 3)["result"]["structuredContent"]

    def call(self, name, args=None):
        return self.finish(self.begin(name, args))

    def answer(self, name, args=None):
        """What a call that must succeed returns."""
        result = self.call(name, args)
        assert result["status"] == "success", result
        return result["result"]

    def error(self, name, args=None):
        """The error of a call that must fail."""
        result = self.call(name, args)
        assert result.get("error"), result
        return result["error"]

    def propose(self, spec):
        """The proposal, once its checks are over."""
        proposal = self.call("propose_tool", spec)
        assert "state" in proposal, proposal
        while proposal["state"] == "checking":
            proposal = self.call("get_proposal", {"id": proposal["id"], "wait_s": 0.2})
        return proposal
