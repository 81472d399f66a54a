"""Commands killed at random moments. TOOLCRIB_KILLS says how many kills must land."""

import collections
import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness.crib import Crib
from harness.database import execute, rows
from harness.trees import tree
from reliability import reshuffle
from reliability.numbered import assert_whole, live_version, numbered

KILLS = int(os.environ.get("TOOLCRIB_KILLS", "21"))
RELEASED = Path(__file__).with_name("homes") / "format-3"


class Killer:
    def __init__(self, crib):
        self.crib = crib
        self.chance = random.Random(int(os.environ.get("TOOLCRIB_SEED", "1")))
        self.seconds = None
        self.tally = collections.Counter()

    def run(self, *words, once=lambda: True):
        """Whether the command finished. The first is left alone, to learn how long one takes.

        The moment is drawn from the time after `once` first holds.
        """
        command = [self.crib.binary, "--json", *map(str, words)]
        with subprocess.Popen(
            command, env=self.crib.env, stdout=subprocess.DEVNULL, start_new_session=True
        ) as process:
            while process.poll() is None and not once():
                time.sleep(0.0005)
            started = time.monotonic()
            try:
                process.wait(self.seconds and self.chance.uniform(0, self.seconds))
                self.seconds = time.monotonic() - started
            except subprocess.TimeoutExpired:
                # With the git that it started, as a power cut would.
                os.killpg(process.pid, signal.SIGKILL)
                self.seconds *= 1.05
        assert process.returncode in (0, -signal.SIGKILL)
        self.tally["killed" if process.returncode else "finished"] += 1
        return process.returncode == 0

    def note(self, applied):
        self.tally["applied" if applied else "not applied"] += 1


def proposing(crib, killer, number):
    spec = crib.project / "spec.json"
    spec.write_text(json.dumps(numbered(number)))
    before = assert_whole(crib)
    finished = killer.run("propose", spec)
    assert assert_whole(crib) == before
    queue = crib.run("proposals")
    waiting = [proposal for proposal in queue if proposal["state"] not in ("approved", "rejected")]
    assert [proposal["state"] for proposal in waiting] in (["pending"], [])
    assert waiting or not finished
    killer.note(waiting)
    for proposal in waiting:
        crib.run("approve", proposal["id"])
        assert crib.answer("which") == number


def approving(crib, killer, number):
    before, proposal = crib.answer("which"), crib.propose(numbered(number), code=0)
    finished = killer.run("approve", proposal["id"])
    now = assert_whole(crib)
    assert now == number or (now == before and not finished)
    killer.note(now == number)
    if now == before:
        crib.run("approve", proposal["id"], "--digest", proposal["digest"])


def rolling_back(crib, killer, number):
    if number == 1:
        crib.install(numbered(1))
    versions = [version for (version,) in rows(crib, "SELECT version FROM versions ORDER BY 1")]
    [target] = set(versions) - {live_version(crib)}
    finished = killer.run("rollback", "which", target)
    assert assert_whole(crib) == versions.index(live_version(crib))
    assert live_version(crib) == target or not finished
    assert crib.run("proposals", "--state", "pending") == []
    killer.note(live_version(crib) == target)


def syncing(crib, killer, number):
    """Odd turns kill the sender, and even ones the receiver."""
    if number == 1:
        crib.mate, remote = Crib(crib.root / "mate"), crib.root / "team.git"
        subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
        for one, other in ((crib, crib.mate), (crib.mate, crib)):
            one.run("team", "trust", "mate", other.raw("team", "key").stdout.strip())
        crib.run("sync", remote)
        crib.mate.run("sync", remote)
    sender, receiver = (crib, crib.mate) if number % 2 else (crib.mate, crib)
    before = receiver.answer("which")
    sender.install(numbered(number))
    if receiver is crib:
        sender.run("sync")
    finished = killer.run("sync")
    # The remote's own locks are its server's business, which a client's death does not leave.
    for lock in (crib.root / "team.git").rglob("*.lock"):
        lock.unlink()
    if sender is crib:
        receiver.run("sync")
    now = assert_whole(receiver)
    assert now == number or (now == before and not finished)
    killer.note(now == number)
    sender.run("sync")
    receiver.run("sync")
    assert assert_whole(crib) == crib.mate.answer("which") == number
    assert crib.run("proposals", "--state", "pending") == []


def migrating(crib, killer, number):
    shutil.rmtree(crib.home)
    shutil.copytree(RELEASED, crib.home)
    execute(crib, (RELEASED / "library.sql").read_text("utf-8"))
    tools = rows(crib, "SELECT * FROM tools")
    finished = killer.run("list")
    migrated = rows(crib, "PRAGMA user_version") != [(3,)]
    assert migrated or not finished
    killer.note(migrated)
    assert assert_whole(crib) == 2
    assert rows(crib, "PRAGMA user_version", "library.format-3.backup") == [(3,)]
    assert rows(crib, "SELECT * FROM tools", "library.format-3.backup") == tools


def applying(crib, killer, number):
    old, new = reshuffle.prepare(crib, number)
    words = ["--project", crib.project, "call", "reshuffle"]
    finished = killer.run(*words, once=reshuffle.change_watcher(crib))
    killer.note(recovered(crib, killer, old, new, finished))


def reverting(crib, killer, number):
    old, new = reshuffle.prepare(crib, number)
    crib.answer("reshuffle")
    [(run,)] = rows(crib, "SELECT max(id) FROM runs")
    finished = killer.run("revert", run, once=reshuffle.change_watcher(crib))
    is_reverted = recovered(crib, killer, new, old, finished)
    killer.note(is_reverted)
    assert crib.run("runs", run)["revert"] == ("reverted" if is_reverted else "available")
    audited = rows(crib, "SELECT count(*) FROM audit WHERE action = 'revert'")
    assert audited == [(number - 1 + is_reverted,)]
    if not is_reverted:
        crib.run("revert", run)
        assert tree(crib.project) == old


def recovered(crib, killer, before, after, finished):
    """Whether the next command leaves the folder as `after`. Otherwise it must be as `before`."""
    killer.tally["mixed until recovery"] += tree(crib.project) not in (before, after)
    crib.run("audit", "--verify")
    now = tree(crib.project)
    assert now == (after if finished or now == after else before)
    return now == after


WORKS = [proposing, approving, rolling_back, syncing, migrating, applying, reverting]


@pytest.mark.parametrize("work", WORKS)
def test_nothing_acknowledged_is_lost_and_nothing_is_half_applied(crib, work):
    crib.run("config", "set", "proposals_per_minute", "10000")
    crib.install(numbered(0))
    killer, number = Killer(crib), 0
    while killer.tally["killed"] < KILLS / len(WORKS):
        number += 1
        work(crib, killer, number)
    print(f"\n{work.__name__}: {dict(killer.tally)}")
