"""`approve ID` approves only what that person has seen."""

import pytest
from harness.served import Served
from harness.specs import DIFFERENT, SAME, edit, shout
from harness.window import Window


@pytest.fixture
def ann(crib):
    return crib.with_env(USER="ann")


@pytest.fixture
def agent(crib):
    return Served(crib)


def test_a_first_revision_and_ones_own_count_as_seen(ann, agent):
    assert ann.run("approve", agent.propose(shout())["id"])["state"] == "approved"
    ann.propose(shout(SAME))
    revised = ann.propose(shout(DIFFERENT))
    assert revised["revision"] == 2
    assert ann.run("approve", revised["id"])["state"] == "approved"


def test_a_revision_that_arrives_after_the_review_needs_another(crib, ann, agent):
    ann.run("review", agent.propose(shout())["id"])
    agent.propose(shout(DIFFERENT))
    error = ann.refusal("approve", 1)
    assert error["code"] == "DIGEST_MISMATCH"
    assert "review 1" in str(error)

    # None of these shows it to her.
    ann.run("proposals")
    crib.with_env(USER="bob").run("review", 1)
    ann.as_agent().run("review", 1)
    assert ann.refusal("approve", 1)["code"] == "DIGEST_MISMATCH"
    assert crib.run("list") == []

    ann.run("review", 1)
    assert ann.run("approve", 1)["revision"] == 2


def test_the_window_or_a_digest_stands_for_the_review(ann, agent):
    for spec in (shout(), shout(SAME), shout(DIFFERENT)):
        agent.propose(spec)
    window = Window(ann)
    window.ask("mark_seen", id=1, revision=2)
    assert ann.refusal("approve", 1)["code"] == "DIGEST_MISMATCH"
    window.ask("mark_seen", id=1, revision=3)
    ann.run("approve", 1)

    agent.propose(shout())
    newest = agent.propose(shout(SAME))
    assert ann.run("approve", newest["id"], "--digest", newest["digest"])["state"] == "approved"


def test_an_edit_that_her_own_command_finds_in_a_folder_is_not_hers(ann):
    ann.install(shout())
    source = ann.skills / "shout/implementation.py"
    edit(source, "text.upper()", SAME)
    (proposal,) = ann.run("proposals")
    ann.run("review", proposal["id"])
    edit(source, SAME, DIFFERENT)
    assert [each["revision"] for each in ann.run("proposals")] == [2]
    assert ann.refusal("approve", proposal["id"])["code"] == "DIGEST_MISMATCH"
