"""No way of calling a marked tool goes round the asking, and no agent can answer."""

import json

import pytest
from agent.conversation import settle
from agent.streaming_model import StreamingModel, call, respond
from control.calls import Started, held, newest_run, posted, start
from control.scripts import code, script, scripted
from control.upstream import add_upstream
from harness.served import Served
from harness.specs import shout
from harness.trees import tree
from harness.waiting import until
from harness.window import Window


@pytest.fixture(params=["request", "file"])
def act(request, crib, server):
    """A step that changes something, which must not have happened when the test ends."""
    crib.run("ask", "python", "on")
    yield (
        ("post", server.route("/pay"), "10") if request.param == "request" else ("write", "a", "x")
    )
    assert (server.requests, tree(crib.project)) == ([], {})


def deny(crib):
    [waiting] = held(crib)
    crib.run("deny", waiting["id"], "-m", "Not that way.")


def assert_denied(result):
    assert result["error"]["code"] == "PERMISSION_DENIED", result
    assert "Not that way." in result["error"]["message"]


@pytest.mark.parametrize("runtime", ["javascript", "bash", "native", "workflow"], indirect=True)
def test_through_another_tool_or_a_workflow(crib, runtime, act):
    step = act if runtime == "workflow" else ("call", *script("python", act))
    outer = start(crib, *script(runtime, step))
    outer.deny("Not that way.")
    assert_denied(outer.result())


def test_through_a_tool_that_the_marked_one_calls(crib, act):
    outer = start(crib, *script("python", ("catch", "call", *script("bash", act))))
    outer.deny("Not that way.")
    assert_denied(outer.result())


def test_through_an_undo_step(crib, act):
    args = {"then": code("javascript", ("fail",)), "undo": code("python", act)}
    outer = start(crib, "workflow", args)
    outer.deny()
    assert outer.result()["status"] == "error"


def test_through_call_tool(crib, act):
    served = Served(crib)
    reply = served.begin("call_tool", {"name": "python", "arguments": script("python", act)[1]})
    deny(crib)
    assert_denied(served.finish(reply))


def test_through_a_hook(crib, act):
    hook = scripted("python", "before", permissions={"tools": ["python"]}, parameters={})
    hook["code"] = f"import toolcrib\ndef before():\n    toolcrib.call{script('python', act)}\n"
    crib.install(hook)
    crib.install(shout())
    crib.run("profile", "set", "hooked", "--before", "before")
    outer = Started(crib, "--profile", "hooked", "call", "shout", '{"text": "a"}')
    outer.deny()
    assert outer.result()["status"] == "error"


def test_through_a_scheduled_task_of_the_agent(crib, act):
    with StreamingModel("openai") as model:
        settle(crib, **model.settings)
        model.will_say(call(*script("python", act)), respond("Gave up."))
        crib.answer("scheduler:create_scheduled_task", {"name": "Pay", "prompt": "Pay the bill."})
        task = start(crib, "scheduler:run_task", {"id": 1})
        task.deny("Not that way.")
        task.result()
        assert "Not that way." in model.told(1)


def test_through_running_an_earlier_call_again(crib, server):
    crib.answer(*script("python", ("post", server.route("/pay"), "10")))
    crib.run("ask", "python", "on")
    again = Window(crib).ask("rerun", id=newest_run(crib, "python")["id"])
    deny(crib)
    assert_denied(until(lambda: crib.run("runs", again)["result"]))
    assert posted(server) == ["10"]


def test_a_marked_upstream_tool_asks_before_the_call(crib):
    far = add_upstream(crib)
    crib.run("ask", "far", "on")
    direct = start(crib, "far__act", {"text": "ten"})
    assert "ten" in str(direct.held()["effects"])
    assert far.processes_called("act") == []
    direct.allow()
    assert direct.result()["result"]["arguments"] == {"text": "ten"}

    outer = start(crib, *script("python", ("call", "far__act", {})))
    outer.deny("Not that way.")
    assert_denied(outer.result())
    assert len(far.processes_called("act")) == 1


def test_a_marked_tool_asks_before_it_calls_upstream(crib):
    far = add_upstream(crib)
    crib.run("ask", "python", "on")
    text = "toolcrib.call('far__look'); toolcrib.call('far__act')"
    outer = start(crib, "python", {"text": text})
    outer.deny("Not that way.")
    assert_denied(outer.result())
    assert (len(far.processes_called("look")), far.processes_called("act")) == (1, [])


def test_no_agent_can_answer_or_take_the_mark_off(crib, act):
    served, shell = Served(crib), crib.as_agent()
    outer = Started(shell, "call", "python", json.dumps(script("python", act)[1]))
    [waiting] = held(crib)
    assert waiting["caller"] == "agent:helper"
    for words in (["allow", waiting["id"]], ["ask", "python", "off"], ["held"]):
        assert shell.refusal(*words)["code"] == "REFUSED"
    for name in ("allow", "allow_call", "set_ask"):
        asked = {"name": name, "arguments": {"id": waiting["id"]}}
        assert served.error("call_tool", asked)["code"] == "UNKNOWN_TOOL"
    deny(crib)
    assert_denied(outer.result())
