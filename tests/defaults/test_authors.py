"""A profile binds proposing, and one author's proposal is not another's to replace or read."""

import json

import pytest
from harness.served import Served
from harness.specs import DIFFERENT, SAME, shout, skill_page, tool, write_files
from harness.window import Window


@pytest.fixture
def first(crib):
    return Served(crib, name="first")


@pytest.fixture
def second(crib):
    return Served(crib, name="second")


def test_a_profile_forbids_proposing_what_it_forbids_calling(crib):
    crib.install(shout())
    files = {
        "SKILL.md": skill_page("rates"),
        "tool.yaml": "format: 1\nruntime: python\n",
        "rates.py": "RATE = 3\n",
    }
    crib.install(write_files(crib.project / "rates", files))
    crib.run("profile", "set", "guest", "--deny", "shout,rates,pay*")
    crib.run("profile", "set", "narrow", "--allow", "propose_tool,get_proposal,one")
    guest, narrow = (Served(crib, "--profile", name) for name in ("guest", "narrow"))
    one, two = tool("def one():\n    return 1"), tool("def two():\n    return 2")
    for agent, spec in [
        (guest, shout(SAME)),
        (guest, tool("def payslip():\n    return 1")),
        (guest, one | {"permissions": {"tools": ["shout"]}}),
        (guest, one | {"libraries": ["rates"]}),
        (narrow, two),
    ]:
        assert agent.error("propose_tool", spec)["code"] == "REFUSED", spec
    refused = crib.as_agent().refusal("--profile", "guest", "propose", "-", stdin=shout(SAME))
    assert refused["code"] == "REFUSED"
    assert crib.run("proposals", "--state", "all")[-1]["state"] == "approved"
    assert crib.run("proposals") == []
    assert narrow.propose(one)["state"] == guest.propose(two)["state"] == "pending"


def test_an_agent_does_not_replace_anothers_open_proposal(crib, first, second):
    filed = first.propose(shout())
    assert second.error("propose_tool", shout(SAME))["code"] == "WRONG_STATE"
    assert crib.as_agent().refusal("propose", "-", stdin=shout(SAME))["code"] == "WRONG_STATE"
    assert crib.run("review", 1)["digest"] == filed["digest"]
    assert first.propose(shout(DIFFERENT))["revision"] == 2
    crib.run("reject", 1, "-m", "No.")
    assert second.propose(shout(SAME))["id"] == 2


def test_anyone_writes_the_code_of_an_idea_that_a_person_wants(crib, first, second):
    idea = first.propose(shout() | {"code": None})
    assert second.error("propose_tool", shout())["code"] == "WRONG_STATE"
    crib.run("accept", idea["id"])
    assert second.propose(shout())["state"] == "pending"
    one = tool("def one():\n    return 1")
    crib.propose(one | {"code": None})
    assert second.propose(one)["state"] == "pending"


def test_a_person_who_replaces_a_revision_leaves_word_for_its_author(crib, first):
    first.propose(shout())
    crib.propose(shout(SAME))
    assert "conflict" in [note["kind"] for note in crib.run("review", 1)["feedback"]]
    assert "conflict" in [
        note["kind"] for note in first.call("get_proposal", {"id": 1})["feedback"]
    ]


def test_sending_the_same_spec_again_keeps_a_reviewers_edit(crib, first):
    filed = first.propose(shout())
    files = {"implementation.py": shout(SAME)["code"]}
    edited = Window(crib).ask("revise", id=1, digest=filed["digest"], files=files)
    again = first.propose(shout())
    assert (again["revision"], again["digest"]) == (2, edited["digest"])
    assert first.propose(shout(DIFFERENT))["revision"] == 3


def test_feedback_and_reasons_are_for_the_author_alone(crib, first, second):
    origin = {"rationale": "lilac why", "request": "lilac ask", "request_args": {"text": "lilac"}}
    first.propose(shout(**origin))
    crib.run("request-changes", 1, "-m", "lilac remark")
    own = json.dumps(first.call("get_proposal", {"id": 1}))
    assert "lilac remark" in own

    def others_see():
        shell = crib.as_agent()
        seen = [second.call("get_proposal", {"id": 1}), second.call("propose_tool", shout())]
        seen += [shell.run("review", 1), shell.raw("review", 1, "--code").stdout]
        seen += [shell.run("proposals", "--state", "all"), shell.run("history", "shout", code=None)]
        seen += [shell.run("show", "shout", code=None)]
        return [answer for answer in seen if "lilac" in json.dumps(answer).lower()]

    assert others_see() == []
    crib.run("reject", 1, "-m", "lilac verdict")
    assert others_see() == []
    crib.run("reopen", 1)
    crib.run("approve", 1)
    assert others_see() == []
