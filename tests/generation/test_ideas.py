"""A spec with no code goes back to its author with a scaffold, and a person may weigh in."""

import asyncio

import pytest
from generation.initials import (
    CODE,
    EXAMPLES,
    REQUEST,
    WRONG_CODE,
    code_answer,
    examples_answer,
    idea,
)
from harness.agent import Agent
from harness.evidence import failures


@pytest.mark.parametrize("runtime", ["python", "javascript", "bash", "hybrid", "workflow"])
def test_a_scaffold_never_passes_for_a_tool(crib, runtime):
    proposal = crib.propose(idea(implementation=runtime, code="auto-generate"), code=0)
    assert proposal["state"] == "needs_code"
    assert crib.run("approve", proposal["id"], code=1)["error"]["code"] == "WRONG_STATE"
    again = crib.propose(idea(implementation=runtime, code=proposal["scaffold"]["code"]), code=1)
    assert (again["id"], again["state"]) == (proposal["id"], "failed")
    assert crib.error("initials", {"name": "a"})["code"] == "UNKNOWN_TOOL"


def test_it_lists_only_what_is_missing(crib):
    parameters = {"name": {"type": "string", "required": True}, "dots": {"type": "boolean"}}
    bare = crib.propose(idea(parameters=parameters))["scaffold"]
    assert "def initials(name: str, dots: bool | None = None):" in bare["code"]
    expected = ["`code`", "parameter name", "parameter dots", "`returns`", "`examples`"]
    assert all(word in line for word, line in zip(expected, bare["missing"], strict=True))
    full = crib.propose(idea(returns={"type": "string"}, examples=EXAMPLES))["scaffold"]
    assert full["missing"] == bare["missing"][:1]


def test_a_refused_idea_stays_refused(crib):
    proposal = crib.propose(idea())
    crib.run("reject", proposal["id"], "-m", "Too small for a tool.")
    again = crib.propose(idea(), code=1)
    assert again["state"] == "rejected"
    assert again["feedback"][-1]["message"] == "Too small for a tool."
    assert crib.run("accept", proposal["id"], code=1)["error"]["code"] == "WRONG_STATE"
    assert crib.run("proposals") == []


def test_create_with_nothing_to_write_it_files_an_idea(crib):
    proposal = crib.run("create", REQUEST)
    assert (proposal["state"], proposal["request"]) == ("needs_code", REQUEST)
    assert [gap["proposal"] for gap in crib.run("gaps")] == [proposal["id"]]
    assert crib.run("create", "?!", code=1)["error"]["code"] == "INVALID_INPUT"


async def heard_while_waiting(agent, crib, proposal, *words):
    """What an agent's wait ends with, when a person gives this command during it."""
    waiting = asyncio.create_task(agent.use("get_proposal", {"id": proposal["id"], "wait_s": 120}))
    # A later request that is answered shows that the wait has reached the server.
    await agent.use("get_proposal", {"id": proposal["id"]})
    await asyncio.to_thread(crib.run, words[0], proposal["id"], *words[1:])
    return await waiting


@pytest.mark.anyio
async def test_an_agent_goes_from_a_gap_to_its_answer(crib):
    async with Agent(crib) as agent:
        assert (await agent.use("detect_gap", {"request": REQUEST}))["gap_detected"]
        spec = idea(request=REQUEST, request_args={"name": "rye bread"}, examples=EXAMPLES)
        proposal = await agent.propose(spec)
        assert proposal["state"] == "needs_code" and "scaffold" in proposal["next_step"]

        failed = await agent.propose(spec | {"code": WRONG_CODE})
        assert failed["state"] == "failed"
        assert all(part in failures(failed) for part in ("green tea", '"GT"', '"gt"'))
        assert (await agent.propose(spec | {"code": CODE}))["state"] == "pending"

        crib.run("review", proposal["id"])
        heard = await heard_while_waiting(agent, crib, proposal, "approve")
        assert (heard["state"], heard["revision"]) == ("approved", 3)
        assert "carry on" in heard["next_step"]
        assert (await agent.use(heard["tool"], heard["request_args"]))["result"] == "RB"
        assert not (await agent.use("detect_gap", {"request": REQUEST}))["gap_detected"]


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("decision", "state", "kind"),
    [("accept", "needs_code", "idea_accepted"), ("reject", "rejected", "rejected")],
)
async def test_an_agent_can_wait_for_the_word_on_its_idea(crib, decision, state, kind):
    async with Agent(crib) as agent:
        proposal = await agent.propose(idea())
        heard = await heard_while_waiting(agent, crib, proposal, decision, "-m", "Because.")
        assert heard["state"] == state
        assert [(one["kind"], one["message"]) for one in heard["feedback"]] == [(kind, "Because.")]


@pytest.mark.anyio
async def test_only_a_person_has_the_model_write_an_idea(crib, model):
    async with Agent(crib) as agent:
        proposal = await agent.propose(idea())
    assert (proposal["state"], model.asked) == ("needs_code", [])
    model.will_say(examples_answer(), code_answer())
    written = crib.run("generate", proposal["id"])
    assert (written["state"], written["agent"]) == ("pending", proposal["agent"])
    assert crib.run("generate", proposal["id"], code=1)["error"]["code"] == "WRONG_STATE"
