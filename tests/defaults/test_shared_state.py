"""`toolcrib.state` loses no update, however many calls and processes share it."""

import pytest
from harness.served import Served
from harness.waiting import until
from runtimes.specs import spec

COUNTERS = {
    "python": """
        from toolcrib import state

        def subject(text):
            state["n"] = number = state.get("n", 0) + 1
            return number
    """,
    "javascript": """
        import { state } from 'toolcrib';

        export function subject() {
          const number = state.get('n', 0) + 1;
          state.set('n', number);
          return number;
        }
    """,
    "bash": """
        set -e
        number=$(($(toolcrib state get n 0) + 1))
        toolcrib state set n "$number"
        echo "$number"
    """,
}
# With "slow" it stays between its read and its write for as long as the test wants.
DAWDLER = """
    import os, time
    from toolcrib import http, state

    def subject(text):
        number = state.get("n", 0) + 1
        if text == "sl" + "ow" and os.path.exists("hold"):
            http.get("URL")
            while os.path.exists("hold"):
                time.sleep(0.02)
        state["n"] = number
        return number
"""


@pytest.mark.parametrize("language", COUNTERS)
def test_each_number_is_given_out_once(crib, language):
    crib.install(spec(language, COUNTERS[language], returns={"type": "integer"}))
    servers = [Served(crib), Served(crib)]
    calls = [(server, server.begin("subject")) for _ in range(15) for server in servers]
    results = [server.finish(reply) for server, reply in calls]
    numbers = sorted(result["result"] for result in results if not result["error"])
    # On a slow machine a call may wait too long, and is then told so.
    assert {result["error"]["code"] for result in results if result["error"]} <= {"STATE_CONFLICT"}
    assert numbers == list(range(1, len(numbers) + 1))
    assert len(numbers) > len(servers)
    assert crib.answer("subject") == len(numbers) + 1


@pytest.fixture
def dawdling(crib, server):
    """A server, and its call that has read and not yet written."""
    code = DAWDLER.replace("URL", server.route("/has-read"))
    crib.install(spec("python", code, permissions={"read": ["$PROJECT"], "net": [server.host]}))
    (crib.project / "hold").touch()
    served = Served(crib)
    reply = served.begin("subject", {"text": "slow"})
    until(lambda: server.requests)
    return served, reply


def test_a_write_over_a_value_that_changed_meanwhile_fails(crib, dawdling):
    server, reply = dawdling
    assert [crib.answer("subject"), crib.answer("subject")] == [1, 2]
    (crib.project / "hold").unlink()
    assert server.finish(reply)["error"]["code"] == "STATE_CONFLICT"
    assert server.answer("subject") == 3


def test_a_killed_reader_keeps_nobody_out(crib, dawdling):
    server, _ = dawdling
    server.process.kill()
    assert crib.answer("subject") == 1
