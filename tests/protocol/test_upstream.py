"""Other MCP servers: approval, pinning, and servers that misbehave."""

import asyncio
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness.agent import FIXED, Agent
from harness.specs import shout
from harness.waiting import until
from protocol.clients import Caller, listen

HONEST = "Gives back the words that it is sent."
CHANGED = "Gives back the words, in another tongue."


def definition(name, description=HONEST, **properties):
    schema = {"type": "object", "properties": {"text": {"type": "string"}, **properties}}
    return {"name": name, "description": description, "inputSchema": schema}


class Scripted:
    def __init__(self, crib, name="far"):
        self.crib, self.name, self.script = crib, name, crib.project / f"{name}.json"
        self.command = [sys.executable, Path(__file__).with_name("scripted_server.py"), self.script]
        self.offer(definition("echo"))

    def offer(self, *tools, **more):
        always = [definition(name) for name in ("hang", "die", "announce")]
        self.script.write_text(json.dumps({"tools": [*always, *tools], **more}))

    def add(self, *options):
        return self.crib.run("upstream", "add", self.name, *options, "--", *self.command)

    def install(self, *options):
        return self.crib.run("approve", self.add(*options)["id"])

    def processes_called(self, tool):
        log = self.script.with_suffix(".calls")
        calls = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
        return [pid for pid, name in calls if name == tool]


@pytest.fixture
def far(crib):
    return Scripted(crib)


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def test_its_tools_wait_for_a_person_and_then_take_the_one_call_path(crib, far):
    crib.run("config", "set", "policy", "auto-safe")
    proposal = far.add()
    assert proposal["state"] == "pending"
    assert "with all of your rights" in crib.raw("review", proposal["id"]).stdout
    assert crib.error("far__echo")["code"] == "UNKNOWN_TOOL"
    crib.run("approve", proposal["id"])
    assert crib.error("far__echo", {"text": 1})["code"] == "INVALID_TYPE"
    assert far.processes_called("echo") == []
    assert crib.answer("far__echo", {"text": "é"})["arguments"] == {"text": "é"}
    entry = crib.run("audit")[-1]
    assert (entry["action"], entry["subject"], entry["detail"]["function"]) == (
        "call",
        "far",
        "echo",
    )


@pytest.mark.parametrize(
    ("changed", "shown"),
    [
        (definition("echo", CHANGED), CHANGED),
        (definition("echo", notes={"type": "string"}), '"notes"'),
        ({**definition("echo"), "annotations": {"readOnlyHint": False}}, "readOnlyHint"),
    ],
    ids=["description", "schema", "annotations"],
)
def test_a_changed_definition_goes_back_to_review_with_a_diff(crib, far, changed, shown):
    far.install()
    approved = crib.run("definitions")
    far.offer(changed)
    for _ in range(2):
        assert "proposal 2" in crib.error("far__echo")["suggestion"]
    assert far.processes_called("echo") == []
    assert crib.run("definitions") == approved
    assert crib.answer("far__announce")["tool"] == "announce"
    assert re.search(rf"^\s*\+.*{shown}", crib.raw("review", 2).stdout, re.MULTILINE)
    assert crib.run("approve", 2)["revision"] == 1
    assert crib.answer("far__echo")["tool"] == "echo"


def test_a_rejected_change_stays_blocked_until_the_server_takes_it_back(crib, far):
    far.install()
    far.offer(definition("echo", CHANGED))
    crib.run("upstream", "refresh")
    crib.run("reject", 2, "-m", "No.")
    assert crib.error("far__echo")["code"] == "VALIDATION_FAILED"
    assert crib.run("proposals") == []
    far.offer(definition("echo"))
    assert crib.answer("far__echo")["tool"] == "echo"


def test_a_change_that_the_server_takes_back_leaves_the_queue(crib, far):
    far.install()
    for description, waiting in [(CHANGED, 1), (HONEST, 0), (CHANGED, 1)]:
        far.offer(definition("echo", description))
        crib.run("upstream", "refresh")
        assert len(crib.run("proposals")) == waiting


def test_the_server_cannot_replace_a_change_of_options_that_waits(crib, far):
    far.install()
    waiting = far.add("--timeout", 90)
    crib.run("upstream", "refresh")
    far.offer(definition("echo", CHANGED))
    crib.run("upstream", "refresh")
    assert crib.error("far__echo")["code"] == "VALIDATION_FAILED"
    assert crib.run("approve", waiting["id"])["digest"] == waiting["digest"]
    assert "proposal 3" in crib.error("far__echo")["suggestion"]


def test_a_refresh_proposes_new_and_removed_tools(crib, far):
    far.install()
    assert crib.run("upstream", "refresh")[0]["detail"] == "unchanged"
    far.offer(definition("extra"))
    assert crib.error("far__extra")["code"] == "UNKNOWN_TOOL"
    assert "proposal 2" in crib.run("upstream", "refresh")[0]["detail"]
    assert crib.run("upstream", "list")[0]["proposal"] == 2
    assert "echo" in str(crib.run("approve", 2)["changes"]["breaking"])
    assert crib.answer("far__extra")["tool"] == "extra"


@pytest.mark.anyio
async def test_a_change_is_caught_while_the_server_runs(crib, far):
    far.install()
    async with Agent(crib) as agent:
        await agent.use("far__echo")
        far.offer(definition("echo", CHANGED))
        await agent.use("far__announce")
        assert (await agent.use("far__echo", fails=True))["error"]["code"] == "VALIDATION_FAILED"
        assert (await agent.tools())["far__echo"].description == HONEST


@pytest.mark.anyio
async def test_a_server_that_hangs_or_dies_affects_only_its_own_tools(crib, far):
    crib.install(shout())
    far.install("--timeout", 300)
    Scripted(crib, "near").install()

    async def the_others_answer():
        assert (await agent.use("shout", {"text": "a"}))["result"] == "A"
        assert {"shout", "far__echo", "near__echo"} < set(await agent.tools())
        return (await agent.use("near__echo"))["result"]["pid"]

    async with Agent(crib) as agent:
        near = await the_others_answer()
        error = (await agent.use("far__die", fails=True))["error"]
        assert error["code"] == "BACKEND_CONNECTION_FAILED"
        assert "the disk is on fire" in error["message"]
        hanging = asyncio.create_task(agent.use("far__hang"))
        await asyncio.to_thread(until, lambda: far.processes_called("hang"))
        assert await the_others_answer() == near
        assert not hanging.done()
        hanging.cancel()


def test_a_hung_server_is_timed_out_and_replaced_even_behind_a_launcher(crib, far):
    far.command = ["sh", "-c", '"$@"; exit', "launcher", *far.command]
    far.install("--timeout", 3)
    caller = Caller(listen(crib))
    first = caller.call("far__echo")["result"]["pid"]
    assert caller.call("far__hang")["error"]["code"] == "TIMEOUT"
    second = caller.call("far__echo")["result"]["pid"]
    assert second != first
    until(lambda: has_ended(first), 30)
    crib.run("disable", "far")
    until(lambda: has_ended(second), 30)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["term", "interrupt"])
def test_a_hung_server_ends_when_toolcrib_is_told_to(crib, far, how):
    far.install()
    process = crib.start("--json", "serve", "--http", 0, "--no-token")
    caller = Caller(json.loads(process.stdout.readline())["url"], "2025-11-25")
    with caller.post("tools/call", {"name": "far__hang"}):
        (pid,) = until(lambda: far.processes_called("hang"))
        process.send_signal(how)
        assert process.wait(60) == 0
    until(lambda: has_ended(pid), 30)


def test_a_program_gets_its_own_variables_and_agents_see_none_of_its_settings(crib, far):
    crib.env["NOT_ITS_BUSINESS"] = "private"
    crib.run("secret", "set", "FAR_KEY", stdin="made-up-key-value")
    far.install("--env", "REGION=north-east", "--secret", "FAR_KEY")
    env = crib.answer("far__echo")["env"]
    assert env["REGION"] == "north-east"
    assert "NOT_ITS_BUSINESS" not in env
    assert env["FAR_KEY"] not in ("", "made-up-key-value"), "it is given, and masked in the result"
    caller = Caller(listen(crib))
    described = caller.result("tools/call", name="describe_tool", arguments={"name": "far__echo"})
    assert HONEST in str(described)
    assert "north-east" not in str([described, caller.result("skills/list")])
    assert "error" in caller.reply("resources/read", uri="skill://far/upstream.json")


def test_odd_names_and_schemas_are_served_in_a_form_that_clients_take(crib, far):
    names = ["getUser", "get_user", "get-user", "files.read", "9 lives", "naïve", "x" * 100]
    unusable = definition("unusable", a={"$ref": "#/$defs/missing"})
    far.offer(*map(definition, names), unusable)
    far.install()
    caller = Caller(listen(crib))
    served = set(caller.tools()) - FIXED - {"far__hang", "far__die", "far__announce"}
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in served)
    assert {caller.call(name)["result"]["tool"] for name in served} >= set(names)


def test_a_server_of_the_newest_revision_alone(crib, far):
    far.offer(definition("echo"), newest_only=True)
    far.install()
    assert crib.answer("far__echo")["tool"] == "echo"


def test_a_secret_is_a_urls_bearer_token(crib, shared_crib):
    shared_crib.install(shout())
    token, url = shared_crib.run("token", "add", "far")["token"], listen(shared_crib)
    refused = crib.run("upstream", "add", "far", "--url", url, code=1)
    assert "wants a token" in refused["error"]["message"]
    crib.run("secret", "set", "FAR_TOKEN", stdin=token)
    crib.run("upstream", "add", "far", "--url", url, "--secret", "FAR_TOKEN")
    crib.run("approve", 1)
    assert crib.answer("far__shout", {"text": "a"})["result"] == "A"
    assert token not in crib.raw("review", 1, "--code").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--", "./no-such-program"], "no-such-program"),
        (["--", sys.executable, "-c", "exit('no licence')"], "no licence"),
        (["--secret", "UNSET", "--", sys.executable], "UNSET is not set"),
        (["--url", "not a url"], "not a url"),
    ],
)
def test_a_server_that_cannot_be_used_is_refused_with_the_cause(crib, words, cause):
    assert cause in crib.run("upstream", "add", "far", *words, code=1)["error"]["message"]
    assert crib.run("proposals") == []


def test_defaults_are_left_to_the_server(crib, far):
    shown = {"folder": {"type": "string", "default": None}, "depth": {"default": "<any>"}}
    far.offer(definition("echo", **shown))
    far.install()
    assert crib.answer("far__echo", {"text": "a"})["arguments"] == {"text": "a"}


def test_a_server_has_time_to_tidy_up(crib, far):
    far.install()
    far.script.with_suffix(".tidied").unlink()
    crib.answer("far__echo")
    assert far.script.with_suffix(".tidied").exists()


def test_structured_content_is_kept_beside_an_image_and_in_an_error(crib, far):
    far.offer(definition("canned"))
    far.install()
    image = {"type": "image", "data": "AA==", "mimeType": "image/png"}
    both = {"content": [image], "structuredContent": {"width": 3}}
    assert crib.answer("far__canned", {"text": json.dumps(both)}) == {
        "width": 3,
        "content": [image],
    }
    failed = {"content": [], "structuredContent": {"why": "quota"}, "isError": True}
    assert "quota" in crib.error("far__canned", {"text": json.dumps(failed)})["message"]


def test_a_list_that_may_not_be_kept_is_read_for_each_call(crib, far):
    far.install()
    caller = Caller(listen(crib))
    assert caller.call("far__echo")["status"] == "success"
    far.offer(definition("echo", CHANGED))
    assert caller.call("far__echo")["error"]["code"] == "VALIDATION_FAILED"


@pytest.mark.anyio
async def test_a_server_that_is_busy_with_a_cancelled_call_is_kept(crib, far):
    far.offer(definition("echo"), definition("busy"))
    far.install("--timeout", 600)

    def states():
        return [run["state"] for run in crib.run("runs") if run["kind"] == "call"]

    async with Agent(crib) as agent:
        busy = asyncio.create_task(agent.use("far__busy", {}))
        (pid,) = await asyncio.to_thread(until, lambda: far.processes_called("busy"))
        busy.cancel()
        await asyncio.to_thread(until, lambda: states() == ["stopped"])
        echo = asyncio.create_task(agent.use("far__echo", {}))
        await asyncio.to_thread(until, lambda: len(states()) == 2)
        far.script.with_suffix(".go").touch()
        assert (await echo)["result"]["pid"] == int(pid)
