"""Over MCP, a held call gives WAITING, and its own caller can follow it or join it."""

import pytest
from control.calls import held, newest_run, posted
from control.scripts import script
from harness.agent import MODES, Agent
from harness.served import Served
from harness.waiting import until
from protocol.clients import NEWEST, Caller, listen


@pytest.fixture
def payment(crib, server):
    """The arguments of a call that will be held."""
    crib.env["TOOLCRIB_WAITING_AFTER_S"] = "0.3"
    crib.run("ask", "python", "on")
    return script("python", ("post", server.route("/pay", "paid"), "10"))[1]


def waiting_run(result):
    assert result["error"]["code"] == "WAITING", result
    assert "get_run" in str(result["error"])
    return result["error"]["details"]["run"]


def allow(crib):
    [waiting] = held(crib)
    crib.run("allow", waiting["id"])


def outcome(ask):
    """The first result that is not WAITING."""
    return until(lambda: "WAITING" not in str((result := ask())["error"]) and result)


@pytest.mark.anyio
@pytest.mark.parametrize("mode", MODES)
async def test_the_agent_is_told_to_wait_and_follows_with_get_run(crib, server, payment, mode):
    async with Agent(crib, mode) as agent:
        run = waiting_run(await agent.use("python", payment, fails=True))
        assert [(each["run"], each["caller"]) for each in held(crib)] == [(run, "agent:test-agent")]
        again = await agent.use("get_run", {"id": run, "wait_s": 0.1}, fails=True)
        assert waiting_run(again) == run
        allow(crib)
        for _ in range(2):
            assert (await agent.use("get_run", {"id": run, "wait_s": 60}))["result"] == "paid"
    assert posted(server) == ["10"]


def test_get_run_waits_for_the_answer_and_gives_a_denials_reason(crib, payment):
    served = Served(crib)
    run = waiting_run(served.call("python", payment))
    reply = served.begin("get_run", {"id": run, "wait_s": 90})
    crib.run("deny", held(crib)[0]["id"], "-m", "Too much.")
    error = served.finish(reply)["error"]
    assert error["code"] == "PERMISSION_DENIED" and "Too much." in error["message"]


def test_a_slow_call_that_is_not_held_is_simply_answered(crib, payment, pause):
    served = Served(crib)
    slow = served.begin(*script("python", pause.step))
    pause.reached()
    waiting_run(served.call("python", payment))
    pause.release()
    assert served.finish(slow)["status"] == "success"


def test_the_same_call_again_joins_and_does_not_act_twice(crib, server, payment):
    served = Served(crib)
    run = waiting_run(served.call("python", payment))
    assert waiting_run(served.call("python", payment)) == run
    assert waiting_run(served.call("call_tool", {"name": "python", "arguments": payment})) == run
    allow(crib)
    until(lambda: crib.run("runs", run)["state"] == "succeeded")

    # The agent has not heard of the outcome yet, so this is still the same call.
    assert served.answer("python", payment) == "paid"
    assert (posted(server), crib.run("held")) == (["10"], [])

    # Now it has, and means another payment.
    assert waiting_run(served.call("python", payment)) != run


def test_other_arguments_make_another_call(crib, payment):
    served = Served(crib)
    other = {"text": payment["text"].replace('"10"', '"20"')}
    runs = {waiting_run(served.call("python", args)) for args in (payment, other)}
    assert {each["run"] for each in held(crib, 2)} == runs and len(runs) == 2


def test_another_connection_can_neither_read_nor_join(crib, server, payment):
    own, other = Served(crib, name="same"), Served(crib, name="same")
    run = waiting_run(own.call("python", payment))
    assert other.error("get_run", {"id": run})["code"] != "WAITING"
    allow(crib)
    assert outcome(lambda: own.call("get_run", {"id": run}))["result"] == "paid"
    assert "paid" not in str(other.error("get_run", {"id": run}))
    assert waiting_run(other.call("python", payment)) != run


def test_a_persons_run_cannot_be_read(crib):
    crib.answer("python", {"text": "out.append('private')"})
    run = newest_run(crib, "python")["id"]
    assert "private" not in str(Served(crib).error("get_run", {"id": run}))


@pytest.mark.parametrize("revision", ["2025-11-25", NEWEST])
def test_over_http_a_run_belongs_to_its_token(crib, server, payment, revision):
    tokens = [crib.run("token", "add", name)["token"] for name in ("own", "other")]
    url = listen(crib)
    own, other = (Caller(url, revision, token) for token in tokens)
    run = waiting_run(own.call("python", **payment))
    assert other.call("get_run", id=run)["error"]["code"] != "WAITING"

    reconnected = Caller(url, revision, tokens[0])
    assert waiting_run(reconnected.call("python", **payment)) == run
    allow(crib)
    assert outcome(lambda: reconnected.call("get_run", id=run))["result"] == "paid"
    assert "paid" not in str(other.call("get_run", id=run))
    assert waiting_run(other.call("python", **payment)) != run
    assert posted(server) == ["10"]


def test_over_http_with_no_token_a_run_belongs_to_its_session(crib, payment):
    url = listen(crib)
    own, other = Caller(url, "2025-11-25"), Caller(url, "2025-11-25")
    run = waiting_run(own.call("python", **payment))
    assert waiting_run(own.call("get_run", id=run)) == run
    assert other.call("get_run", id=run)["error"]["code"] != "WAITING"
    assert waiting_run(other.call("python", **payment)) != run


@pytest.mark.parametrize("way", ["cancel", "disconnect"])
def test_a_call_that_its_agent_gives_up_no_longer_waits(crib, server, payment, way):
    if way == "cancel":
        del crib.env["TOOLCRIB_WAITING_AFTER_S"]
    served = Served(crib)
    reply = served.begin("python", payment)
    [waiting] = held(crib)
    if way == "cancel":
        served.notify("notifications/cancelled", requestId=reply.id)
    else:
        waiting_run(served.finish(reply))
        served.process.stdin.close()
    until(lambda: crib.run("held") == [])
    assert crib.refusal("allow", waiting["id"])["code"] == "WRONG_STATE"
    assert server.requests == []
