"""Open proposals and their feedback travel."""

import pytest
from harness.agent import Agent
from harness.specs import SAME, shout


@pytest.mark.anyio
async def test_a_teammate_reviews_what_my_agent_wrote(laptop, desktop):
    async with Agent(laptop, name="docs-bot") as agent:
        mine = await agent.propose(shout(rationale="Headings need it."))
        laptop.sync()
        desktop.sync()
        theirs = desktop.only()
        assert (theirs["digest"], theirs["rationale"]) == (mine["digest"], "Headings need it.")
        assert theirs["agent"] == "docs-bot, with laptop"

        desktop.run("request-changes", theirs["id"], "-m", "Call it on the class.")
        desktop.sync()
        laptop.sync()
        answer = await agent.use("get_proposal", {"id": mine["id"]})
        assert answer["state"] == "changes_requested"
        said = answer["feedback"][-1]
        assert (said["author"], said["message"]) == ("team:desktop", "Call it on the class.")

        await agent.propose(shout(SAME))
        laptop.sync()
        desktop.sync()
        assert (desktop.only()["id"], desktop.only()["revision"]) == (theirs["id"], 2)
        desktop.run("approve", theirs["id"])
        desktop.sync()
        laptop.sync()
        assert (await agent.use("get_proposal", {"id": mine["id"]}))["state"] == "approved"
        assert (await agent.use("shout", {"text": "hey"}))["result"] == "HEY"
    assert (desktop.sync(), desktop.run("proposals")) == ({}, [])


def test_a_rejection_reaches_the_author_and_the_other_reviewers(laptop, desktop, join):
    third = join("third", desktop)
    laptop.draft("First.")
    for member in (laptop, desktop, third):
        member.sync()
    assert "unknown key" in third.only()["agent"]
    desktop.run("reject", desktop.only()["id"], "-m", "We have one.")
    for member in (desktop, laptop, third):
        member.sync()
        assert member.only("rejected")["feedback"][-1]["message"] == "We have one."


def test_an_author_who_gives_up_takes_it_out_of_every_queue(laptop, join):
    reviewer = join("reviewer")
    proposal = laptop.draft("First.")
    laptop.sync()
    reviewer.sync()
    laptop.run("reject", proposal["id"], "-m", "Not needed after all.")
    laptop.sync()
    assert "its author rejected" in reviewer.sync()["memos"]
    assert reviewer.run("proposals") == []


def test_an_unknown_key_decides_nothing(laptop, join):
    stranger = join("stranger")
    laptop.draft("First.")
    laptop.sync()
    stranger.sync()
    stranger.run("reject", stranger.only()["id"], "-m", "No.")
    stranger.sync()
    assert "not trusted" in laptop.sync()["memos"]
    assert laptop.only()["feedback"] == []


def test_a_teammates_proposal_does_not_replace_mine(laptop, desktop):
    laptop.draft("Theirs.")
    mine = desktop.draft("Mine.")
    laptop.sync()
    assert "waits until" in desktop.sync()["memos"]
    assert desktop.only()["digest"] == mine["digest"]
    desktop.run("reject", mine["id"], "-m", "Theirs is better.")
    desktop.sync()
    assert desktop.only()["digest"] == laptop.only()["digest"]


def test_a_team_can_require_that_the_approver_is_not_the_author(laptop, desktop):
    desktop.run("config", "set", "team_needs_second_person", "true")
    desktop.sync()
    proposal = laptop.draft("First.")
    laptop.sync()
    assert "not the author" in laptop.run("approve", proposal["id"], code=1)["error"]["message"]
    desktop.sync()
    desktop.run("approve", desktop.only()["id"])
    desktop.sync()
    laptop.sync()
    assert laptop.text() == "First."


def test_an_author_who_approves_before_hearing_of_the_rule_still_needs_a_second(laptop, desktop):
    laptop.write("First.")
    laptop.sync()
    desktop.run("config", "set", "team_needs_second_person", "true")
    assert "only its author, laptop," in desktop.sync()["memos"]
    assert desktop.text() is None
    desktop.run("approve", desktop.only()["id"])
    assert desktop.text() == "First."


def test_an_author_needs_no_second_person_to_go_back_to_what_one_approved(laptop, desktop):
    desktop.run("config", "set", "team_needs_second_person", "true")
    desktop.sync()
    for text in ("First.", "Second."):
        laptop.draft(text)
        laptop.sync()
        desktop.sync()
        desktop.run("approve", desktop.only()["id"])
        desktop.sync()
        laptop.sync()
    for words, expected in [
        (("rollback", "memos", "1.0.0"), "First."),
        (("disable", "memos"), None),
        (("enable", "memos"), "First."),
    ]:
        laptop.run(*words)
        laptop.sync()
        desktop.sync()
        assert (laptop.text(), desktop.text()) == (expected, expected)
    assert (laptop.sync(), desktop.sync()) == ({}, {})


@pytest.fixture
def rejected(laptop, desktop):
    """The desktop rejected the laptop's proposal 1, and both know."""
    laptop.draft("First.")
    laptop.sync()
    desktop.sync()
    desktop.run("reject", 1, "-m", "We have one.")
    desktop.sync()
    laptop.sync()


@pytest.mark.usefixtures("rejected")
@pytest.mark.parametrize("by_author", [True, False])
def test_a_reopening_travels_and_a_later_rejection_holds(laptop, desktop, by_author):
    one, other = (laptop, desktop) if by_author else (desktop, laptop)
    one.run("reopen", 1)
    one.sync()
    assert f"{one.name} reopened proposal 1" in other.sync()["memos"]
    assert one.only()["digest"] == other.only()["digest"]
    other.run("reject", 1, "-m", "Still no.")
    for member in (other, one, other):
        member.sync()
        assert member.only("rejected")["feedback"][-1]["message"] == "Still no."


@pytest.mark.usefixtures("rejected")
def test_a_reviewer_may_approve_what_they_rejected(laptop, desktop):
    desktop.run("reopen", 1)
    desktop.run("approve", 1)
    desktop.sync()
    laptop.sync()
    assert laptop.text() == "First."
