"""Calls that are under way, and short ways to read what became of them."""

import json
import threading

from harness.crib import PATIENCE
from harness.waiting import until


class Pause:
    """A step that keeps a tool at one point in its code: a GET that is answered on `release`."""

    def __init__(self, server):
        self._reached, self._released = threading.Event(), threading.Event()
        self.step = ("get", server.route("/pause", self._answer))

    def _answer(self, _):
        self._reached.set()
        self._released.wait(PATIENCE)
        return ""

    def reached(self):
        assert self._reached.wait(PATIENCE / 3), "the tool did not get that far"

    def release(self):
        self._released.set()


class Started:
    """A command in a process of its own."""

    def __init__(self, crib, *words):
        self.crib, self.process = crib, crib.start("--json", *words)

    def held(self):
        """The one call that waits for a person."""

        def probe():
            assert self.process.poll() is None, f"it did not wait: {self.result()}"
            return self.crib.run("held")

        [call] = until(probe)
        return call

    def allow(self, *options):
        """Allows the call that waits, and gives what that showed."""
        call = self.held()
        self.crib.run("allow", call["id"], *options)
        return call["effects"]

    def deny(self, reason="Not today."):
        self.crib.run("deny", self.held()["id"], "-m", reason)

    def result(self):
        return json.loads(self.process.communicate(timeout=PATIENCE / 3)[0])

    def kill(self):
        self.process.kill()
        self.process.wait()


def start(crib, name, args=None):
    return Started(crib, "call", name, "--args", json.dumps(args or {}))


def held(crib, count=1):
    """The calls that wait, once there are that many."""
    return until(lambda: len(calls := crib.run("held")) >= count and calls)


def dry_run(crib, name, args=None):
    return crib.run("call", name, "--dry-run", "--args", "-", stdin=args or {}, code=None)


def newest_run(crib, name, kind="call"):
    runs = (run for run in crib.run("runs") if (run["tool"], run["kind"]) == (name, kind))
    return crib.run("runs", next(runs)["id"])


def flattened(effects):
    """The effects, with what each called tool did in place of its call."""
    return [
        inner
        for effect in effects
        for inner in (flattened(effect["effects"]) if effect["kind"] == "call" else [effect])
    ]


def posted(server):
    """The body of each request that could change something."""
    return [request.body.decode() for request in server.requests if request.method != "GET"]


def audited(crib, action):
    return [entry for entry in crib.run("audit") if entry["action"] == action]
