"""A call that ran is in the audit, whatever happens to its process or to the database."""

import pytest
from harness.database import rows, write_lock
from harness.served import Served
from harness.waiting import until
from runtimes.specs import spec

# While there is a file named "hold", it tells the server that it has begun, and stays.
MARKER = """
    import os, time, toolcrib

    def subject(text):
        if os.path.exists("hold"):
            toolcrib.http.get("URL")
        while os.path.exists("hold"):
            time.sleep(0.02)
        return text
"""


@pytest.fixture
def crib(crib, server):
    code = MARKER.replace("URL", server.route("/begun"))
    crib.install(spec("python", code, permissions={"read": ["$PROJECT"], "net": [server.host]}))
    return crib


def calls(crib):
    return [entry for entry in crib.run("audit") if entry["action"] == "call"]


def count(crib):
    """With no command that could take up what another process left."""
    return rows(crib, "SELECT count(*) FROM audit WHERE action = 'call'")[0][0]


@pytest.mark.parametrize("heir", ["command", "server"])
def test_a_call_whose_process_is_killed_is_entered_once(crib, server, heir):
    served = Served(crib, name="doomed")
    served.answer("subject", {"text": "whole"})
    (crib.project / "hold").touch()
    served.begin("subject", {"text": "cut"})
    until(lambda: server.requests)
    # While it lives, the call is not taken for an interrupted one.
    assert "INTERRUPTED" not in str(calls(crib))
    served.process.kill()
    served.process.wait()

    if heir == "server":
        Served(crib)
        until(lambda: count(crib) == 2)
    whole, cut = calls(crib)
    assert (whole["detail"]["status"], cut["detail"]["status"]) == ("success", "error")
    assert (cut["actor"], cut["subject"]) == ("agent:doomed", "subject")
    assert cut["detail"]["error"] == "INTERRUPTED"
    assert calls(crib) == [whole, cut]
    assert crib.run("audit", "--verify")["ok"]


def test_a_killed_command_is_entered_too(crib, server):
    (crib.project / "hold").touch()
    process = crib.start("call", "subject", '{"text": "cut"}')
    until(lambda: server.requests)
    process.kill()
    process.wait()
    assert [entry["detail"]["error"] for entry in calls(crib)] == ["INTERRUPTED"]


@pytest.mark.parametrize("ending", ["lives", "is killed", "is closed"])
def test_under_a_write_lock_a_server_answers_and_records_later(crib, ending):
    served = Served(crib)
    with write_lock(crib):
        # More than it has threads, in case each of these should hold one while it waits.
        writers = [served.begin("rate_tool", {"name": "subject", "rating": 5}) for _ in range(16)]
        replies = [served.begin("subject", {"text": str(number)}) for number in range(12)]
        assert [served.finish(reply)["result"] for reply in replies] == list(map(str, range(12)))
        assert served.ask("ping")["result"] == {}
        assert served.ask("tools/list")["result"]["tools"]
        assert not all(reply.done() for reply in writers)
        assert count(crib) == 0
        if ending == "is killed":
            served.process.kill()
            served.process.wait()
        elif ending == "is closed":
            served.process.stdin.close()
    until(lambda: len(calls(crib)) >= 12)
    assert len(calls(crib)) == 12
    assert crib.run("audit", "--verify")["ok"]
