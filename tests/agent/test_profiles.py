"""A profile's lists, prompts, own tools and rules."""

import json
import shutil
import sys

import pytest
from agent.conversation import dispatch, perform, settle
from agent.streaming_model import call
from harness.agent import FIXED, Agent
from harness.crib import Crib
from harness.specs import shout, tool

HEY = {"text": "hey"}
UPSTREAM = """
from mcp.server import MCPServer
server = MCPServer("shout")

@server.tool(structured_output=False)
def shout(text: str) -> str:
    "Turn a piece of text into capital letters, somewhere else."
    return "from upstream"

server.run()
"""


def give_own_shout(crib, profile):
    """Puts a `shout` into the profile's folder, and gives the proposal that this makes."""
    elsewhere = Crib(crib.root / "elsewhere")
    elsewhere.install(shout("text.upper() + '!'", examples=[]))
    crib.run("profile", "set", profile)
    shutil.copytree(elsewhere.skills / "shout", crib.home / "profiles" / profile / "skills/shout")
    (proposal,) = crib.run("proposals", "--state", "pending")
    return proposal["id"]


def test_allow_and_deny_decide_what_is_offered_found_and_called(crib, model):
    crib.install(shout())
    crib.install(tool("def show_time():\n    return 'noon'"))
    crib.run("profile", "set", "clerk", "--allow", "sho*", "--deny", "shout,propose_tool")
    allowed, found, *refused = perform(
        crib,
        model,
        call("show_time"),
        call("search_tools", query="capital letters"),
        call("shout", HEY),
        call("call_tool", name="shout", arguments=HEY),
        call("wait"),
        call("propose_tool", shout()),
        profile="clerk",
    )
    assert allowed == "noon" and "shout" not in json.dumps(found)
    assert [each["error"]["code"] for each in refused] == ["PERMISSION_DENIED"] * 4
    fixed = FIXED - {"propose_tool", "get_run", "run_code"}
    assert set(model.offered(0)) == fixed | {"response", "show_time"}
    assert dispatch(crib, "shout", HEY)["result"] == "HEY"


def test_its_own_tool_is_reviewed_and_hides_the_librarys(crib, model):
    crib.install(shout())
    proposal = give_own_shout(crib, "loud")
    assert dispatch(crib, "shout", HEY, "loud")["result"] == "HEY"
    crib.run("approve", proposal)
    assert perform(crib, model, call("shout", HEY), profile="loud") == ["HEY!"]
    assert dispatch(crib, "shout", HEY)["result"] == "HEY"
    assert "in place of the library's" in model.offered(0)["shout"]["description"]
    assert [each["hides"] for each in crib.run("profile", "list")] == [[], ["shout"]]


def test_an_upstream_servers_tool_comes_before_the_profiles_own(crib):
    crib.run("approve", give_own_shout(crib, "loud"))
    program = crib.root / "upstream.py"
    program.write_text(UPSTREAM)
    crib.run("upstream", "add", "shout", "--", sys.executable, program)
    for proposal in crib.run("proposals", "--state", "pending"):
        crib.run("approve", proposal["id"])
    assert "from upstream" in json.dumps(dispatch(crib, "shout", HEY, "loud")["result"])
    loud = crib.run("profile", "list")[1]
    assert (loud["hides"], loud["hidden"]) == ([], ["shout"])


def test_its_prompt_stands_for_the_description_however_the_file_was_saved(crib, model):
    crib.install(shout())
    crib.run("profile", "set", "terse")
    text = "prompts:\r\n  shout: Only for emergencies, café included.\r\n"
    (crib.home / "profiles/terse/profile.yaml").write_bytes(text.encode("utf-8-sig"))
    settle(crib, agent_tool_calling="text")
    perform(crib, model, profile="terse")
    assert "## shout\n\nOnly for emergencies, café included." in model.system(0)


def test_a_missing_or_broken_profile_allows_nothing(crib):
    crib.install(shout())
    assert "no profile absent" in dispatch(crib, "shout", HEY, "absent")["error"]["message"]
    crib.run("profile", "set", "typo")
    (crib.home / "profiles/typo/profile.yaml").write_text("denny: [shout]\n")
    assert "denny" in dispatch(crib, "shout", HEY, "typo")["error"]["message"]
    assert "denny" in crib.run("profile", "list")[1]["problem"]


def test_a_change_of_behaviour_is_reviewed_and_versioned(crib, model):
    def adjust(rule):
        (asked,) = perform(crib, model, call("behaviour_adjustment", adjustments=rule))
        assert asked["state"] == "pending" and rule not in model.system(-1)
        return crib.run("approve", asked["proposal"])

    settle(crib, policy="auto-safe")
    first = adjust("Answer in French.")
    adjust("Be brief.")
    perform(crib, model)
    assert "Answer in French.\n\nBe brief." in model.system(-1)
    crib.run("rollback", first["tool"], first["version"])
    perform(crib, model)
    assert "Answer in French." in model.system(-1) and "Be brief." not in model.system(-1)


@pytest.mark.anyio
async def test_built_in_tools_are_served_over_mcp_only_by_profile(crib):
    code = {"runtime": "python", "code": "x = 6"}
    async with Agent(crib) as agent:
        assert set(await agent.tools()) == FIXED
        await agent.use("call_tool", {"name": "code_execution_tool", "arguments": code}, fails=True)
        async with agent.told_of_a_change():
            crib.run("profile", "set", "default", "--serve", "code_execution_tool")
        assert set(await agent.tools()) == FIXED | {"code_execution_tool"}
        await agent.use("code_execution_tool", code)
        kept = await agent.use("code_execution_tool", code | {"code": "x * 7"})
        assert kept["result"]["output"] == "42\n"


def test_names_may_have_spaces_around_them_and_one_that_no_tool_has_is_pointed_out(crib):
    crib.install(shout())
    names = "wait, shout, scheduler, rate_tool, memory_*, delete_scheduled_task"
    assert crib.raw("profile", "set", "calm", "--deny", names).stderr.splitlines() == [
        "No tool is named memory_*.",
        "No tool is named delete_scheduled_task. Did you mean scheduler__delete_scheduled_task?",
    ]
    assert dispatch(crib, "shout", HEY, "calm")["error"]["code"] == "PERMISSION_DENIED"


def test_what_a_profile_forbids_is_not_rated_or_read_about_unless_the_agent_proposed_it(crib):
    crib.install(shout())
    crib.run("profile", "set", "calm", "--allow", "wait")
    for name, args in [("rate_tool", {"name": "shout", "rating": 1}), ("get_proposal", {"id": 1})]:
        assert "does not allow shout" in dispatch(crib, name, args, "calm")["error"]["message"]
        assert dispatch(crib, name, args)["status"] == "success"
    crib.run("profile", "set", "calm", "--allow", "one")
    own = dispatch(crib, "propose_tool", tool("def one():\n    return 1"), "calm")["result"]
    crib.run("profile", "set", "calm", "--allow", "wait")
    assert dispatch(crib, "get_proposal", {"id": own["id"]}, "calm")["result"]["tool"] == "one"
