"""A real client at work, whose model makes the calls that it is told to."""

import itertools
import json
import queue
import subprocess

from clients.dialects import Call
from harness.loopback import Reply
from harness.specs import write_files
from harness.waiting import until


def event(fields):
    name = f"event: {fields['type']}\n" if "type" in fields else ""
    return f"{name}data: {json.dumps(fields)}\n\n"


class Conversation:
    def __init__(self, crib, server, client, dialect):
        self.dialect, self.log = dialect, crib.root / "client.log"
        self._turns, self._calls, self._ids = queue.Queue(), queue.Queue(), itertools.count(1)
        server.route(dialect.route, self._answer)
        write_files(crib.user, dialect.files(server.url(""), str(crib.project)))
        crib.run("connect", client)
        # Whatever the server needs has to come from the entry that `connect` wrote.
        variables = {name: crib.env[name] for name in ("HOME", "PATH")}
        variables |= {"TMPDIR": str(crib.root), "LANG": "C.UTF-8", "SHELL": "/bin/bash"}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                dialect.command,
                env=variables | dialect.variables(server.url("")),
                cwd=crib.project,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._next_turn()

    def _answer(self, request):
        body, call = json.loads(request.body), None
        if self.dialect.is_turn(body):
            self._turns.put(body)
            call = self._calls.get()
        events = "".join(map(event, self.dialect.stream(call)))
        return Reply(events, headers={"Content-Type": "text/event-stream"})

    def _next_turn(self):
        until(lambda: not self._turns.empty() or self.process.poll() is not None, 180)
        assert not self._turns.empty(), f"the client ended:\n{self.log.read_text()[-3000:]}"
        return self._turns.get()

    def call(self, tool, **args):
        """What the model is shown of the answer, as JSON without its backslashes."""
        call = Call(f"call_{next(self._ids)}", tool, args)
        self._calls.put(call)
        return json.dumps(self.dialect.shown(self._next_turn(), call)).replace("\\", "")

    def end(self):
        self._calls.put(None)
        assert self.process.wait(60) == 0, self.log.read_text()[-3000:]
