"""The whole loop, from an agent's proposal to its call, and from an edit to a rollback."""

import pytest
from harness.agent import MODES, Agent
from harness.evidence import check
from harness.specs import edit, shout
from harness.waiting import until
from harness.window import Window

TESTS = "from implementation import shout\n\ndef test_empty():\n    assert shout('') == ''\n"


@pytest.mark.anyio
@pytest.mark.parametrize("mode", MODES)
async def test_propose_approve_call_edit_and_roll_back(crib, mode):
    async def answer():
        result = await agent.use("shout", {"text": " hi "})
        return result["result"], result["tool_version"]

    window = Window(crib)
    async with Agent(crib, mode) as agent:
        proposal = await agent.propose(shout(tests=TESTS))
        assert proposal["state"] == "pending"
        assert check(proposal, "examples")["status"] == "passed"
        assert check(proposal, "tests")["status"] == "passed"
        assert "shout" not in await agent.tools()

        (waiting,) = window.pending()
        assert (waiting["id"], waiting["agent"]) == (proposal["id"], "test-agent")
        async with agent.told_of_a_change():
            window.ask("approve", id=waiting["id"], digest=waiting["digest"])
        assert (await agent.tools())["shout"].input_schema["required"] == ["text"]
        assert await answer() == (" HI ", "1.0.0")

        edit(crib.skills / "shout/implementation.py", "text.upper()", "text.strip().upper()")
        (edited,) = until(window.pending)
        assert await answer() == (" HI ", "1.0.0")

        async with agent.told_of_a_change():
            crib.run("approve", edited["id"])
        assert await answer() == ("HI", "1.0.1")

        async with agent.told_of_a_change():
            crib.run("rollback", "shout", "1.0.0")
        assert await answer() == (" HI ", "1.0.0")

        async with agent.told_of_a_change():
            crib.run("disable", "shout")
        assert "shout" not in await agent.tools()
    assert crib.run("proposals") == []


def test_the_demo_runs_the_loop_and_leaves_the_library_alone(crib):
    done = crib.raw("demo")
    assert done.returncode == 0, done.stderr
    assert "hello-toolcrib" in done.stdout
    assert "unbroken" in done.stdout
    assert crib.run("proposals", "--state", "all") == []
    assert crib.run("list") == []


def test_the_demo_can_fill_the_queue(crib):
    queue = crib.run("demo", "--keep")
    assert {proposal["state"] for proposal in queue} == {"pending", "failed"}
    for reason in ("new_permissions", "changed_answers", "changed_effects", "finding_count"):
        assert any(proposal[reason] for proposal in queue), reason
