"""A call that ran is in the audit, whatever happens to its process or to the database."""

import pytest
from harness.database import rows, write_lock
from harness.served import Served
from harness.waiting import until
from runtimes.specs import spec

# It leaves a mark for each call, and then stays for as long as there is a file named "hold".
MARKER = """
    import os, time

    def subject(text):
        open(f"ran-{text}", "w").close()
        while os.path.exists("hold"):
            time.sleep(0.02)
        return text
"""


@pytest.fixture
def crib(crib):
    crib.install(spec("python", MARKER, permissions={"write": ["$PROJECT"]}))
    return crib


def calls(crib):
    return [entry for entry in crib.run("audit") if entry["action"] == "call"]


def count(crib):
    """With no command that could take up what another process left."""
    return rows(crib, "SELECT count(*) FROM audit WHERE action = 'call'")[0][0]


@pytest.mark.parametrize("heir", ["command", "server"])
def test_a_call_whose_process_is_killed_is_entered_once(crib, heir):
    server = Served(crib, name="doomed")
    server.answer("subject", {"text": "whole"})
    (crib.project / "hold").touch()
    server.begin("subject", {"text": "cut"})
    until((crib.project / "ran-cut").exists)
    # While it lives, the call is not taken for an interrupted one.
    assert "INTERRUPTED" not in str(calls(crib))
    server.process.kill()
    server.process.wait()

    if heir == "server":
        Served(crib)
        until(lambda: count(crib) == 2)
    whole, cut = calls(crib)
    assert (whole["detail"]["status"], cut["detail"]["status"]) == ("success", "error")
    assert (cut["actor"], cut["subject"]) == ("agent:doomed", "subject")
    assert cut["detail"]["error"] == "INTERRUPTED"
    assert calls(crib) == [whole, cut]
    assert crib.run("audit", "--verify")["ok"]


def test_a_killed_command_is_entered_too(crib):
    (crib.project / "hold").touch()
    process = crib.start("call", "subject", '{"text": "cut"}')
    until((crib.project / "ran-cut").exists)
    process.kill()
    process.wait()
    assert [entry["detail"]["error"] for entry in calls(crib)] == ["INTERRUPTED"]


@pytest.mark.parametrize("ending", ["lives", "is killed", "is closed"])
def test_under_a_write_lock_a_server_answers_and_records_later(crib, ending):
    server = Served(crib)
    with write_lock(crib):
        # More than it has threads, in case each of these should hold one while it waits.
        writers = [server.begin("rate_tool", {"name": "subject", "rating": 5}) for _ in range(16)]
        replies = [server.begin("subject", {"text": str(number)}) for number in range(12)]
        assert [server.finish(reply)["result"] for reply in replies] == list(map(str, range(12)))
        assert server.ask("ping")["result"] == {}
        assert server.ask("tools/list")["result"]["tools"]
        assert not all(reply.done() for reply in writers)
        assert count(crib) == 0
        if ending == "is killed":
            server.process.kill()
            server.process.wait()
        elif ending == "is closed":
            server.process.stdin.close()
    until(lambda: len(calls(crib)) >= 12)
    assert len(calls(crib)) == 12
    assert crib.run("audit", "--verify")["ok"]
